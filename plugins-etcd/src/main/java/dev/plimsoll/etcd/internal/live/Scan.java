package dev.plimsoll.etcd.internal.live;

import static java.util.Comparator.comparingLong;

import com.google.protobuf.ByteString;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.storage.Reload;
import io.etcd.jetcd.api.KeyValue;
import io.etcd.jetcd.api.RangeRequest;
import io.etcd.jetcd.api.RangeResponse;
import java.util.Arrays;
import java.util.Optional;

/**
 * Lists every key at one revision, in pages.
 *
 * <p>etcd limits a page by keys, not bytes, so the limit starts small and follows the sizes seen.
 * And etcd walks its index to the end of the range for every page, which would make a scan
 * quadratic; so where many pages are left, the range is narrowed to keys that share a prefix with
 * the cursor.
 */
final class Scan {
  private static final int PAGE_BYTES = 4 << 20;
  private static final int FIRST_PAGE_KEYS = 16;
  private static final int MOST_PAGE_KEYS = 2048;
  private static final int GROWTH = 4;
  private static final int MOST_PAGES_IN_RANGE = 16;

  private final Connection etcd;
  private final Reload reload;

  private ByteString cursor = Connection.EVERY_KEY;
  private int sharedPrefix;
  private int limit = FIRST_PAGE_KEYS;

  Scan(Connection etcd, Reload reload) {
    this.etcd = etcd;
    this.reload = reload;
  }

  /** Fills the reload, and leaves the commit to the caller. */
  Position run() {
    RangeResponse page = nextPage(0);
    long clusterId = page.getHeader().getClusterId();
    long revision = page.getHeader().getRevision();
    long total = page.getCount();
    long done = 0;
    Position.Change newest = null;
    while (true) {
      for (KeyValue kv : page.getKvsList()) {
        reload.put(kv.getKey().toByteArray(), kv.getValue().size(), kv.getModRevision());
      }
      Optional<KeyValue> latest =
          page.getKvsList().stream().max(comparingLong(KeyValue::getModRevision));
      if (latest.isPresent()
          && (newest == null || latest.get().getModRevision() > newest.revision())) {
        newest = Position.Change.of(latest.get());
      }
      done += page.getKvsCount();
      reload.progress(done, total);
      if (!turn(page)) {
        return new Position(clusterId, revision, done, Optional.ofNullable(newest));
      }
      page = nextPage(revision);
    }
  }

  private RangeResponse nextPage(long revision) {
    while (true) {
      try {
        return etcd.range(
            RangeRequest.newBuilder()
                .setKey(cursor)
                .setRangeEnd(rangeEnd())
                .setLimit(limit)
                .setRevision(revision));
      } catch (PlimsollException e) {
        if (limit == 1 || !Failures.isTooLarge(e)) {
          throw e;
        }
        // Steeply, because etcd builds each refused page in full.
        limit = Math.max(1, Math.min(limit / GROWTH, FIRST_PAGE_KEYS));
      }
    }
  }

  /** Moves past a page, and returns whether there may be another. */
  private boolean turn(RangeResponse page) {
    if (!page.getMore()) {
      cursor = rangeEnd();
      sharedPrefix = cursor.size() - 1;
      return !cursor.equals(Connection.EVERY_KEY);
    }
    ByteString last = page.getKvs(page.getKvsCount() - 1).getKey();
    cursor = last.concat(Connection.EVERY_KEY);
    if (page.getCount() > MOST_PAGES_IN_RANGE * MOST_PAGE_KEYS) {
      int common = Arrays.mismatch(page.getKvs(0).getKey().toByteArray(), cursor.toByteArray());
      sharedPrefix = Math.max(sharedPrefix, Math.min(common - 1, last.size()));
    }
    long fits = (long) page.getKvsCount() * PAGE_BYTES / page.getSerializedSize();
    limit = (int) Math.max(1, Math.min(fits, Math.min(GROWTH * limit, MOST_PAGE_KEYS)));
    return true;
  }

  /** Returns the first key past all that share the prefix. */
  private ByteString rangeEnd() {
    for (int i = sharedPrefix - 1; i >= 0; i--) {
      if (cursor.byteAt(i) != (byte) 0xff) {
        byte[] end = cursor.substring(0, i + 1).toByteArray();
        end[i]++;
        return ByteString.copyFrom(end);
      }
    }
    return Connection.EVERY_KEY;
  }
}
