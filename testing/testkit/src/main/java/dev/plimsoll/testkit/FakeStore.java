package dev.plimsoll.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.storage.Reload;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.StorageSource;
import dev.plimsoll.spi.storage.StorageStatsProvider;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A key-value store in memory, as a plugin that needs no settings. A change has reached every host
 * that follows the store by the time that the method returns. Thread-safe.
 */
public final class FakeStore implements Plugin {
  private record Entry(int valueBytes, long revision) {}

  private final Object lock = new Object();
  private final Map<String, Entry> entries = new TreeMap<>();
  private final Map<StorageSource, StorageSink> sinks = new LinkedHashMap<>();
  private long revision = 1;
  private @Nullable PlimsollException failure;

  /** Creates an empty store, in which a key's first segment is its resource. */
  public FakeStore() {}

  /** Writes a value of this size. */
  public void put(String key, int valueBytes) {
    synchronized (lock) {
      if (valueBytes < 0) {
        throw new IllegalArgumentException("negative size: " + valueBytes);
      }
      entries.put(key, new Entry(valueBytes, ++revision));
      tell(sink -> sink.put(key, valueBytes, revision));
    }
  }

  /** Deletes a key, if it is there. */
  public void delete(String key) {
    synchronized (lock) {
      if (entries.remove(key) != null) {
        revision++;
        tell(sink -> sink.delete(key, revision));
      }
    }
  }

  /** Makes the store unreadable. It can still be changed, but hosts do not hear of that. */
  public void fail(PlimsollException cause) {
    synchronized (lock) {
      failure = requireNonNull(cause);
      sinks.values().forEach(this::list);
    }
  }

  /** Makes the store readable again, and has every host list it afresh. */
  public void recover() {
    synchronized (lock) {
      failure = null;
      sinks.values().forEach(this::list);
    }
  }

  @Override
  public String name() {
    return "fake-store";
  }

  @Override
  public List<StorageStatsProvider> storageStats() {
    return List.of(StorageStatsProvider.of(name(), settings -> Optional.of(new Source())));
  }

  private void tell(Consumer<StorageSink> change) {
    if (failure == null) {
      sinks.values().forEach(change.andThen(sink -> sink.caughtUp(revision)));
    }
  }

  private void list(StorageSink sink) {
    if (failure != null) {
      sink.failed(failure);
      return;
    }
    Reload reload = sink.reload();
    entries.forEach(
        (key, entry) -> reload.put(key.getBytes(UTF_8), entry.valueBytes, entry.revision));
    reload.commit(revision);
  }

  private final class Source implements StorageSource {
    @Override
    public void start(StorageSink sink) {
      synchronized (lock) {
        sinks.put(this, sink);
        list(sink);
      }
    }

    @Override
    public void close() {
      synchronized (lock) {
        sinks.remove(this);
      }
    }
  }
}
