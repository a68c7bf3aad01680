package dev.plimsoll.core.internal.guard;

import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.storage.Advice;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.StorageSource;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.StoredValue;
import dev.plimsoll.spi.storage.Usage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A storage source whose layout and advice can fail without the figures being lost. */
record GuardedStorageSource(Guard guard, StorageSource source) implements StorageSource {
  private static final KeyPlace UNPLACED = KeyPlace.outsideApi("layout failed");

  @Override
  public ClusterRef cluster() {
    return guard.call("name its cluster", source::cluster);
  }

  @Override
  public Optional<ListerSource> objects() {
    return guard
        .call("make a lister source", source::objects)
        .map(made -> new GuardedListerSource(guard, made));
  }

  @Override
  public KeyLayout layout() {
    KeyLayout layout = guard.call("give its key layout", source::layout);
    boolean kubernetes = guard.call("give its key layout", layout::isKubernetes);
    return new KeyLayout() {
      @Override
      public KeyPlace place(byte[] key) {
        try {
          return guard.call("place a key", () -> layout.place(key));
        } catch (PlimsollException e) {
          guard.warn("some keys are counted as " + UNPLACED, e);
          return UNPLACED;
        }
      }

      @Override
      public boolean isKubernetes() {
        return kubernetes;
      }
    };
  }

  @Override
  public void start(StorageSink sink) {
    guard.run("start", () -> source.start(new GuardedSink(guard, sink)));
  }

  @Override
  public List<Advice> advise(long revision, Usage totals, StoreFacts facts) {
    try {
      return guard.call("give advice", () -> List.copyOf(source.advise(revision, totals, facts)));
    } catch (PlimsollException e) {
      return List.of(Advice.of(Reason.PLUGIN_FAILED, e.getMessage(), List.of()));
    }
  }

  @Override
  public Map<String, PlimsollException> readValues(
      Predicate<KeyPlace> wanted, Projection fields, Consumer<StoredValue> visitor) {
    return guard.call(
        "read its values", () -> Map.copyOf(source.readValues(wanted, fields, visitor)));
  }

  @Override
  public void close() {
    guard.runOrWarn("close its storage source", source::close);
  }
}
