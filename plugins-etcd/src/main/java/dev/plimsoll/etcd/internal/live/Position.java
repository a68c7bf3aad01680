package dev.plimsoll.etcd.internal.live;

import com.google.protobuf.ByteString;
import dev.plimsoll.spi.PlimsollException;
import io.etcd.jetcd.api.Event;
import io.etcd.jetcd.api.KeyValue;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RangeResponse;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32C;

/**
 * How far the ledger has been told, with enough to recognise that history again.
 *
 * <p>A revision alone is not enough: a cluster restored from a backup keeps its id, and may be
 * written past our revision before we reconnect. So resuming first asks etcd for its key count, and
 * for the keys that changed last, as of our revision, and compares them with what we saw.
 */
final class Position {
  private static final int WITNESSES = 8;

  /** What one change did to a key; a checksum stands in for the value. */
  record Change(ByteString key, long revision, int valueBytes, long checksum, int keysAdded) {
    static Change of(KeyValue put) {
      CRC32C checksum = new CRC32C();
      checksum.update(put.getValue().asReadOnlyByteBuffer());
      return new Change(
          put.getKey(),
          put.getModRevision(),
          put.getValue().size(),
          checksum.getValue(),
          put.getCreateRevision() == put.getModRevision() ? 1 : 0);
    }

    static Change of(Event event) {
      KeyValue kv = event.getKv();
      return event.getType() == Event.EventType.DELETE
          ? new Change(kv.getKey(), kv.getModRevision(), 0, 0, -1)
          : of(kv);
    }

    boolean isDelete() {
      return keysAdded < 0;
    }
  }

  private final long clusterId;
  private final Deque<Change> witnesses = new ArrayDeque<>();
  private long revision;
  private long keys;

  Position(long clusterId, long revision, long keys, Optional<Change> newest) {
    this.clusterId = clusterId;
    this.revision = revision;
    this.keys = keys;
    newest.ifPresent(witnesses::add);
  }

  long revision() {
    return revision;
  }

  void advance(Change change) {
    revision = change.revision;
    keys += change.keysAdded;
    witnesses.removeIf(witness -> witness.key.equals(change.key));
    if (witnesses.size() == WITNESSES) {
      witnesses.removeFirst();
    }
    witnesses.addLast(change);
  }

  /** Returns whether a watch on this connection would continue what we have seen. */
  boolean isOnHistoryOf(Connection etcd) {
    try {
      RangeResponse all =
          etcd.range(
              asOfThen(Connection.EVERY_KEY).setRangeEnd(Connection.EVERY_KEY).setCountOnly(true));
      return all.getHeader().getClusterId() == clusterId
          && all.getCount() == keys
          && witnesses.stream()
              .allMatch(
                  witness ->
                      etcd.range(asOfThen(witness.key)).getKvsList().stream()
                          .map(Change::of)
                          .toList()
                          .equals(witness.isDelete() ? List.of() : List.of(witness)));
    } catch (PlimsollException e) {
      if (Failures.isRevisionGone(e)) {
        return false;
      }
      throw e;
    }
  }

  private RangeRequest.Builder asOfThen(ByteString key) {
    return RangeRequest.newBuilder().setKey(key).setRevision(revision);
  }
}
