package dev.plimsoll.etcd.internal.live;

import com.google.protobuf.ByteString;
import dev.plimsoll.spi.PlimsollException;
import io.etcd.jetcd.api.RangeRequest;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/**
 * Chooses the ranges in which every key is read.
 *
 * <p>etcd limits a page by keys, not bytes, so the limit starts small and follows the sizes seen.
 * And etcd walks its index to the end of the range for every page, which would make a scan
 * quadratic; so where many pages are left, the range is narrowed to keys that share a prefix with
 * the cursor.
 */
final class Pager {
  private static final int PAGE_BYTES = 4 << 20;
  private static final int FIRST_PAGE_KEYS = 16;
  private static final int MOST_PAGE_KEYS = 2048;
  private static final int GROWTH = 4;
  private static final int MOST_PAGES_IN_RANGE = 16;

  private final Function<RangeRequest.Builder, SizedPage> fetch;

  private ByteString cursor = Connection.EVERY_KEY;
  private int sharedPrefix;
  private int limit = FIRST_PAGE_KEYS;

  Pager(Function<RangeRequest.Builder, SizedPage> fetch) {
    this.fetch = fetch;
  }

  /** Fetches the page at the cursor, at a revision or, given 0, at the current one. */
  SizedPage nextPage(long revision) {
    while (true) {
      try {
        return fetch.apply(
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
  boolean turn(SizedPage page) {
    List<SizedPage.Entry> entries = page.entries();
    if (!page.more()) {
      cursor = rangeEnd();
      sharedPrefix = cursor.size() - 1;
      return !cursor.equals(Connection.EVERY_KEY);
    }
    ByteString last = entries.get(entries.size() - 1).key();
    cursor = last.concat(Connection.EVERY_KEY);
    if (page.count() > MOST_PAGES_IN_RANGE * MOST_PAGE_KEYS) {
      int common = Arrays.mismatch(entries.get(0).key().toByteArray(), cursor.toByteArray());
      sharedPrefix = Math.max(sharedPrefix, Math.min(common - 1, last.size()));
    }
    long fits = (long) entries.size() * PAGE_BYTES / page.bytes();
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
