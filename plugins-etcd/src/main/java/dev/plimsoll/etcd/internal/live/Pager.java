package dev.plimsoll.etcd.internal.live;

import com.google.protobuf.ByteString;
import dev.plimsoll.spi.PlimsollException;
import io.etcd.jetcd.api.RangeRequest;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Reads every key at one revision, in pages.
 *
 * <p>etcd limits a page by keys, not bytes, so the limit starts small and follows the sizes seen.
 * etcd also walks its index to the end of the range for every page, which would make a scan
 * quadratic. So where many pages are left, the range is narrowed to the keys that share a prefix
 * with the cursor. kine does not serve such ranges, and is always asked for the whole one.
 */
final class Pager {
  private static final int FIRST_PAGE_KEYS = 16;
  private static final int MOST_PAGE_KEYS = 2048;
  private static final int GROWTH = 4;
  private static final int MOST_PAGES_IN_RANGE = 16;
  private static final ByteString ZERO_BYTE = ByteString.copyFrom(new byte[1]);

  private final Connection etcd;
  private final Function<RangeRequest, SizedPage> fetch;
  private final Backend backend;
  private final long revision;

  private ByteString cursor;
  private int sharedPrefix;
  private int limit = FIRST_PAGE_KEYS;
  private boolean hasMore = true;
  private long total;
  private long listed;

  Pager(Connection etcd, long revision, Function<RangeRequest, SizedPage> fetch) {
    this.etcd = etcd;
    this.fetch = fetch;
    this.backend = etcd.backend();
    this.revision = revision;
    this.cursor = backend.rangeStart;
  }

  /** Fetches a page, if one is left. Fails if all held fewer keys than the server counts. */
  Optional<SizedPage> next() {
    if (!hasMore) {
      if (listed < total) {
        throw etcd.failures.unavailable("counts " + total + " keys, but listed " + listed);
      }
      return Optional.empty();
    }
    SizedPage page = fetchPage();
    // The first page's count is that of all keys, and later ones count only what is left.
    total = Math.max(total, page.count());
    listed += page.entries().size();
    hasMore = advancePast(page);
    return Optional.of(page);
  }

  private SizedPage fetchPage() {
    while (true) {
      try {
        return fetch.apply(
            RangeRequest.newBuilder()
                .setKey(cursor)
                .setRangeEnd(rangeEnd())
                .setLimit(limit)
                .setRevision(revision)
                .build());
      } catch (PlimsollException e) {
        if (limit == 1 || !Failures.isTooLarge(e)) {
          throw e;
        }
        // The limit falls steeply, because etcd builds each refused page in full.
        limit = Math.max(1, Math.min(limit / GROWTH, FIRST_PAGE_KEYS));
      }
    }
  }

  /** Moves the cursor past a page, and returns whether there may be another. */
  private boolean advancePast(SizedPage page) {
    List<SizedPage.Entry> entries = page.entries();
    if (!page.more()) {
      cursor = rangeEnd();
      sharedPrefix = cursor.size() - 1;
      return !cursor.equals(backend.rangeEnd);
    }
    ByteString last = entries.get(entries.size() - 1).key();
    cursor = last.concat(ZERO_BYTE);
    if (backend == Backend.ETCD && page.count() > MOST_PAGES_IN_RANGE * MOST_PAGE_KEYS) {
      int common = Arrays.mismatch(entries.get(0).key().toByteArray(), cursor.toByteArray());
      sharedPrefix = Math.max(sharedPrefix, Math.min(common - 1, last.size()));
    }
    long fits = (long) entries.size() * etcd.pageBytes() / page.bytes();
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
    return backend.rangeEnd;
  }
}
