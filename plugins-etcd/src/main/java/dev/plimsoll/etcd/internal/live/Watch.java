package dev.plimsoll.etcd.internal.live;

import com.google.protobuf.UnknownFieldSet;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.storage.ChangeBatch;
import dev.plimsoll.spi.storage.StorageSink;
import io.etcd.jetcd.api.Event;
import io.etcd.jetcd.api.WatchCreateRequest;
import io.etcd.jetcd.api.WatchGrpc;
import io.etcd.jetcd.api.WatchRequest;
import io.etcd.jetcd.api.WatchResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;

/**
 * Follows every key from a position, which moves only with events that have been applied.
 *
 * <p>Every revision changes some key, so the ledger is current exactly when it has reached the
 * cluster's revision. A heartbeat asks for that, and so also notices a dead connection.
 */
final class Watch {
  // Fields that jetcd's messages predate. With fragments, a backlog of large values comes in
  // pieces.
  private static final int REQUEST_FRAGMENT = 8;
  private static final int RESPONSE_FRAGMENT = 7;

  private final Connection etcd;
  private final Position position;
  private final StorageSink sink;
  private final Duration heartbeat;
  private final List<Position.Change> pending = new ArrayList<>();

  /** The cluster's revision at the last heartbeat. */
  private long target;

  private boolean behind = true;

  Watch(Connection etcd, Position position, StorageSink sink, Duration heartbeat) {
    this.etcd = etcd;
    this.position = position;
    this.sink = sink;
    this.heartbeat = heartbeat;
  }

  /** Returns when the changes can no longer be had and a new list is needed; else throws. */
  void run(Runnable onHeartbeat) {
    Connection.Answers<WatchResponse> answers = etcd.stream(WatchGrpc.getWatchMethod(), request());
    target = etcd.currentRevision();
    announce();
    long lastBeat = System.nanoTime();
    long lastNews = lastBeat;
    while (true) {
      try {
        WatchResponse answer =
            answers
                .next(heartbeat.minusNanos(System.nanoTime() - lastBeat))
                .orElseThrow(() -> Failures.unavailable(etcd.endpoint(), "ended the watch"));
        if (answer.getCompactRevision() != 0) {
          return;
        }
        accept(answer);
        lastNews = System.nanoTime();
      } catch (TimeoutException e) {
        if (behind
            && System.nanoTime() - lastNews
                > etcd.access().requestTimeout().plus(heartbeat).toNanos()) {
          throw Failures.unavailable(etcd.endpoint(), "has stopped sending changes");
        }
      } catch (PlimsollException e) {
        if (Failures.isTooLarge(e)) {
          return;
        }
        throw e;
      }
      if (System.nanoTime() - lastBeat >= heartbeat.toNanos()) {
        beat();
        onHeartbeat.run();
        lastBeat = System.nanoTime();
      }
    }
  }

  /**
   * Starts at our own revision, not the next. etcd would accept the next even if it had just been
   * compacted, and then leave out a delete made at that revision.
   */
  private WatchRequest request() {
    UnknownFieldSet fragments =
        UnknownFieldSet.newBuilder()
            .addField(REQUEST_FRAGMENT, UnknownFieldSet.Field.newBuilder().addVarint(1).build())
            .build();
    return WatchRequest.newBuilder()
        .setCreateRequest(
            WatchCreateRequest.newBuilder()
                .setKey(Connection.EVERY_KEY)
                .setRangeEnd(Connection.EVERY_KEY)
                .setStartRevision(position.revision())
                .setUnknownFields(fragments))
        .build();
  }

  private void accept(WatchResponse answer) {
    if (answer.getCanceled()) {
      throw Failures.unavailable(
          etcd.endpoint(), "cancelled the watch: " + answer.getCancelReason());
    }
    for (Event event : answer.getEventsList()) {
      if (event.getKv().getModRevision() > position.revision()) {
        pending.add(Position.Change.of(event));
      }
    }
    // A fragment may end in the middle of a revision, so nothing counts until the last one.
    if (pending.isEmpty() || answer.getUnknownFields().hasField(RESPONSE_FRAGMENT)) {
      return;
    }
    ChangeBatch batch = new ChangeBatch();
    for (Position.Change change : pending) {
      if (change.isDelete()) {
        batch.delete(change.key().toByteArray(), change.revision());
      } else {
        batch.put(change.key().toByteArray(), change.valueBytes(), change.revision());
      }
      position.advance(change);
    }
    pending.clear();
    sink.apply(batch);
    announce();
  }

  /** Changes that are still in flight after a whole heartbeat count as overdue. */
  private void beat() {
    behind |= position.revision() < target;
    target = etcd.currentRevision();
    announce();
  }

  private void announce() {
    behind &= position.revision() < target;
    if (behind) {
      sink.behind("catching up, at revision " + position.revision() + " of " + target);
    } else {
      sink.caughtUp(position.revision());
    }
  }
}
