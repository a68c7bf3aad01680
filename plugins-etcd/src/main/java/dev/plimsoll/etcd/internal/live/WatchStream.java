package dev.plimsoll.etcd.internal.live;

import dev.plimsoll.etcd.wire.KeyChange;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The changes that a watch delivers, in order and without a gap. It ends with its connection. */
interface WatchStream {
  /**
   * The changes in one of etcd's messages.
   *
   * @param isFragment whether the last revision may continue in the next batch
   */
  record Batch(List<KeyChange> changes, boolean isFragment) {}

  /**
   * Returns the next batch, or nothing if none comes in time.
   *
   * @throws dev.plimsoll.spi.PlimsollException once the watch has ended, for whatever reason
   */
  Optional<Batch> next(Duration timeout);
}
