package dev.plimsoll.spi.storage;

import dev.plimsoll.spi.PlimsollException;
import java.util.List;

/** One store, from which a provider reports. The host starts it once and closes it once. */
public interface StorageSource extends AutoCloseable {
  /** Returns how keys map to resources. By default a key's first segment is its resource. */
  default KeyLayout layout() {
    return KeyLayout.byFirstSegment();
  }

  /**
   * Starts reporting, on a thread of its own unless it is quick. Readers have no picture until the
   * source calls {@link StorageSink#caughtUp} or {@link Reload#commit}.
   *
   * @throws PlimsollException if it cannot start; it is closed all the same
   */
  void start(StorageSink sink);

  /** Returns what an operator should do about a store in this state. Does no I/O. */
  default List<Advice> advise(long revision, Usage totals, StoreFacts facts) {
    return List.of();
  }

  /** Stops reporting, and returns once its threads and connections are gone. */
  @Override
  default void close() {}
}
