package dev.plimsoll.spi.storage;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import java.util.Optional;
import java.util.function.Function;

/** One way to learn what a key-value store holds, such as from a live etcd or from its file. */
public interface StorageStatsProvider {
  /** Returns the name that {@code storage.provider} picks it by, and that its status carries. */
  String name();

  /**
   * Returns the source that the settings describe, or nothing if they describe none of this kind.
   * Does no I/O.
   *
   * @throws PlimsollException if the settings contradict each other
   */
  Optional<StorageSource> source(Settings settings);

  /**
   * Returns its rank among providers that are configured at once. Unless {@code storage.provider}
   * names one, the highest is used, and a tie is refused.
   */
  default int priority() {
    return 0;
  }

  /** Returns a provider of priority 0 whose {@link #source} is the function. */
  static StorageStatsProvider of(String name, Function<Settings, Optional<StorageSource>> source) {
    return of(name, 0, source);
  }

  /** Returns a provider whose {@link #source} is the function. */
  static StorageStatsProvider of(
      String name, int priority, Function<Settings, Optional<StorageSource>> source) {
    record Plain(String name, int priority, Function<Settings, Optional<StorageSource>> factory)
        implements StorageStatsProvider {
      @Override
      public Optional<StorageSource> source(Settings settings) {
        return factory.apply(settings);
      }
    }
    return new Plain(name, priority, source);
  }
}
