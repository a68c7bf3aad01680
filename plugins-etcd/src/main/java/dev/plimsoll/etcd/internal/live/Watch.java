package dev.plimsoll.etcd.internal.live;

import dev.plimsoll.etcd.wire.KeyChange;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.storage.ChangeBatch;
import dev.plimsoll.spi.storage.StorageSink;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Follows every key from a position, which moves only with changes that have been applied.
 *
 * <p>Every revision of etcd changes some key, so the ledger is current exactly when it has reached
 * the cluster's revision. A heartbeat asks for that revision, and so also notices a frozen member
 * or a lost quorum.
 */
final class Watch {
  /** Why a watch cannot go on, so that the keys must be listed again. */
  enum End {
    COMPACTED,
    MESSAGE_TOO_LARGE,
    /** kine spends some revisions on rows of its own, which no watch reports. */
    REVISION_NOT_REPORTED
  }

  private final Connection etcd;
  private final WatchPosition position;
  private final StorageSink sink;
  private final Duration heartbeat;
  private final List<KeyChange> pending = new ArrayList<>();

  /** The cluster's revision at the last heartbeat. */
  private long target;

  private boolean behind = true;

  Watch(Connection etcd, WatchPosition position, StorageSink sink, Duration heartbeat) {
    this.etcd = etcd;
    this.position = position;
    this.sink = sink;
    this.heartbeat = heartbeat;
  }

  /**
   * Follows until a new list is needed. Changes at or below the position are ignored.
   *
   * @throws PlimsollException if the watch fails, and may be resumed on another connection
   */
  End run(long fromRevision, Runnable onHeartbeat) {
    WatchStream stream = etcd.watch(fromRevision);
    target = etcd.currentRevision(etcd.timeouts.dial());
    reportProgress();
    long lastHeartbeat = System.nanoTime();
    long lastMessage = lastHeartbeat;
    while (true) {
      Optional<WatchStream.Batch> batch;
      try {
        batch = stream.next(heartbeat.minus(since(lastHeartbeat)));
      } catch (PlimsollException e) {
        if (Failures.isRevisionGone(e)) {
          return End.COMPACTED;
        }
        if (Failures.isTooLarge(e)) {
          return End.MESSAGE_TOO_LARGE;
        }
        throw e;
      }
      if (batch.isPresent()) {
        apply(batch.get());
        lastMessage = System.nanoTime();
      } else if (behind && since(lastMessage).compareTo(heartbeat) > 0) {
        if (etcd.backend() == Backend.KINE) {
          return End.REVISION_NOT_REPORTED;
        }
        if (since(lastMessage).compareTo(etcd.timeouts.request().plus(heartbeat)) > 0) {
          throw etcd.failures.unavailable("has stopped sending changes");
        }
      }
      if (since(lastHeartbeat).compareTo(heartbeat) >= 0) {
        checkRevision();
        onHeartbeat.run();
        lastHeartbeat = System.nanoTime();
      }
    }
  }

  private static Duration since(long nanoTime) {
    return Duration.ofNanos(System.nanoTime() - nanoTime);
  }

  private void apply(WatchStream.Batch received) {
    for (KeyChange change : received.changes()) {
      if (change.revision() > position.revision()) {
        pending.add(change);
      }
    }
    // A fragment may end in the middle of a revision, so nothing is applied until the last one.
    if (pending.isEmpty() || received.isFragment()) {
      return;
    }
    ChangeBatch batch = KeyChange.batchOf(pending);
    position.advance(pending);
    pending.clear();
    sink.apply(batch);
    reportProgress();
  }

  /** Changes that have not arrived a whole heartbeat after they were made are overdue. */
  private void checkRevision() {
    behind |= position.revision() < target;
    target = etcd.currentRevision(etcd.timeouts.dial());
    reportProgress();
  }

  private void reportProgress() {
    behind &= position.revision() < target;
    if (behind) {
      sink.behind("catching up, at revision " + position.revision() + " of " + target);
    } else {
      sink.caughtUp(position.revision());
    }
  }
}
