package dev.plimsoll.core.internal.guard;

import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Subscription;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Guards a plugin's indexes and listeners, which core calls from threads of its own, and counts its
 * reads.
 *
 * @param source equal for listers that have the same status
 */
record GuardedLister(Guard guard, Lister lister, Reads owner, Object source) implements Lister {
  private Lister read() {
    owner.unlessOthers().add(source, lister::status);
    return lister;
  }

  @Override
  public <K> List<KubeObject> by(Index<K> index, K key) {
    return read().by(guarded(index), key);
  }

  @Override
  public <K> int count(Index<K> index, K key) {
    return read().count(guarded(index), key);
  }

  @Override
  public <K> boolean has(Index<K> index, K key) {
    return read().has(guarded(index), key);
  }

  /** The SPI's own indexes are built once for all plugins, which wrapping would undo. */
  private <K> Index<K> guarded(Index<K> index) {
    return index.getClass().getNestHost() == Index.class ? index : new GuardedIndex<>(guard, index);
  }

  @Override
  public Subscription listen(Listener listener) {
    owner.add(source, lister::status);
    return lister.listen(new GuardedListener(guard, listener));
  }

  @Override
  public Lister start() {
    lister.start();
    return this;
  }

  @Override
  public SourceStatus status() {
    return read().status();
  }

  @Override
  public Optional<KubeObject> get(String namespace, String name) {
    return read().get(namespace, name);
  }

  @Override
  public List<KubeObject> all() {
    return read().all();
  }

  @Override
  public List<KubeObject> inNamespace(String namespace) {
    return read().inNamespace(namespace);
  }

  @Override
  public List<KubeObject> select(String namespace, LabelSelector selector) {
    return read().select(namespace, selector);
  }

  /** Equal to another if the index is, so that a lister builds it once. */
  private record GuardedIndex<K>(Guard guard, Index<K> index) implements Index<K> {
    @Override
    public Collection<K> keys(KubeObject object) {
      return guard.call(
          "index an object",
          () -> {
            try {
              // Copying to a set tries each key's hashCode here, and not in the lister's table.
              return Set.copyOf(index.keys(object));
            } catch (MalformedException e) {
              return Set.of();
            }
          });
    }
  }

  private record GuardedListener(Guard guard, Listener listener) implements Listener {
    private static final String HEARING = "hear of a change";

    @Override
    public void created(KubeObject object) {
      guard.runOrWarn(HEARING, () -> listener.created(object));
    }

    @Override
    public void updated(KubeObject before, KubeObject after) {
      guard.runOrWarn(HEARING, () -> listener.updated(before, after));
    }

    @Override
    public void deleted(KubeObject object) {
      guard.runOrWarn(HEARING, () -> listener.deleted(object));
    }

    @Override
    public void fellBehind() {
      guard.runOrWarn(HEARING, listener::fellBehind);
    }
  }
}
