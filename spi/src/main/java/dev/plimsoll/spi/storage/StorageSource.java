package dev.plimsoll.spi.storage;

import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Projection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** One store, from which a provider reports. The host starts it once and closes it once. */
public interface StorageSource extends AutoCloseable {
  /** Returns which cluster it reads. This is called for each result, and sends no request. */
  default ClusterRef cluster() {
    return ClusterRef.UNKNOWN;
  }

  /**
   * Returns a new source of the objects in this same store, if they can be listed. The host closes
   * it. Does no I/O.
   */
  default Optional<ListerSource> objects() {
    return Optional.empty();
  }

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

  /**
   * Reads the values that the store holds now, afresh, and passes on each whose place is wanted.
   * Any thread may call this once the source has started. The visitor is called from one thread at
   * a time, and not after this returns.
   *
   * @param fields what to decode of each value
   * @return for each resource whose values were left out, why, such as that it was denied
   * @throws PlimsollException if the values cannot be read, which by default they cannot
   */
  default Map<String, PlimsollException> readValues(
      Predicate<KeyPlace> wanted, Projection fields, Consumer<StoredValue> visitor) {
    throw new PlimsollException(
        PlimsollException.Code.INVALID_INPUT, "this source of storage knows sizes, but no values");
  }

  /** Stops reporting, and returns once its threads and connections are gone. */
  @Override
  default void close() {}
}
