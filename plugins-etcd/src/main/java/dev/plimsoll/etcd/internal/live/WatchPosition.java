package dev.plimsoll.etcd.internal.live;

import com.google.protobuf.ByteString;
import dev.plimsoll.etcd.wire.KeyChange;
import dev.plimsoll.spi.PlimsollException;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RangeResponse;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * The revision that the ledger has reached, with enough to check that etcd still has that history.
 *
 * <p>A revision alone is not enough: a cluster restored from a backup keeps its id, and may be
 * written past our revision before we reconnect. So resuming first asks etcd for its key count, and
 * for the keys that changed last, as of our revision, and compares them with what we saw.
 */
final class WatchPosition {
  private static final int REMEMBERED_CHANGES = 8;

  private final long clusterId;
  private final Deque<KeyChange> lastChanges = new ArrayDeque<>();
  private long revision;
  private long keys;

  WatchPosition(long clusterId, long revision, long keys, Optional<KeyChange> newest) {
    this.clusterId = clusterId;
    this.revision = revision;
    this.keys = keys;
    newest.ifPresent(lastChanges::add);
  }

  long revision() {
    return revision;
  }

  /** Only the last few are remembered, since any other may have been overwritten unseen. */
  void advance(List<KeyChange> changes) {
    for (int i = 0; i < changes.size(); i++) {
      KeyChange change = changes.get(i);
      revision = change.revision();
      keys += change.keysAdded();
      if (change.hasChecksum() && i >= changes.size() - REMEMBERED_CHANGES) {
        remember(change);
      } else {
        lastChanges.clear();
      }
    }
  }

  private void remember(KeyChange change) {
    lastChanges.removeIf(earlier -> earlier.key().equals(change.key()));
    if (lastChanges.size() == REMEMBERED_CHANGES) {
      lastChanges.removeFirst();
    }
    lastChanges.addLast(change);
  }

  /** Returns whether a watch on this connection would continue the changes that we have seen. */
  boolean canResumeOn(Connection etcd) {
    Backend backend = etcd.backend();
    try {
      RangeResponse all =
          etcd.range(
              atOurRevision(backend.rangeStart).setRangeEnd(backend.rangeEnd).setCountOnly(true));
      return all.getHeader().getClusterId() == clusterId
          && all.getCount() == keys
          && lastChanges.stream().allMatch(change -> isRecordedIn(etcd, change));
    } catch (PlimsollException e) {
      if (Failures.isRevisionGone(e)) {
        return false;
      }
      throw e;
    }
  }

  private boolean isRecordedIn(Connection etcd, KeyChange change) {
    List<KeyChange> stored =
        etcd.range(atOurRevision(change.key())).getKvsList().stream().map(KeyChange::of).toList();
    return stored.equals(change.isDelete() ? List.of() : List.of(change));
  }

  private RangeRequest.Builder atOurRevision(ByteString key) {
    return RangeRequest.newBuilder().setKey(key).setRevision(revision);
  }
}
