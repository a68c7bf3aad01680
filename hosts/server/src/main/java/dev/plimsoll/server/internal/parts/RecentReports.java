package dev.plimsoll.server.internal.parts;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import java.time.Duration;
import java.util.function.Function;

/*
 * The reports that were asked for lately, by their request. Any thread may use it.
 *
 * One goes a minute after it was last asked for, and the least recent go once there are too many
 * rows between them. Rows are known only after a run, so trim() must be called now and then. Each
 * counts for at most half of the bound, so that even the largest can be read page by page.
 */
final class RecentReports<K> {
  /** A heap of 256 MB, which the largest cluster nearly fills, keeps 60,000 rows. */
  private static final int HEAP_BYTES_A_ROW = 4_400;

  private static final int MOST_ROWS = 500_000;
  private static final int LEAST_ROWS = 500;
  private static final Duration LIFE = Duration.ofMinutes(1);

  private record Entry(CachedReport report, int weight) {}

  private final int bound;
  private final Cache<K, Entry> entries;

  RecentReports() {
    this(Ticker.systemTicker(), Runtime.getRuntime().maxMemory());
  }

  RecentReports(Ticker time, long heapBytes) {
    bound = (int) Longs.constrainToRange(heapBytes / HEAP_BYTES_A_ROW, 2 * LEAST_ROWS, MOST_ROWS);
    entries =
        CacheBuilder.newBuilder()
            .ticker(time)
            .concurrencyLevel(1)
            .maximumWeight(bound)
            .weigher((K request, Entry entry) -> entry.weight)
            .expireAfterAccess(LIFE)
            .softValues()
            .build();
  }

  CachedReport get(K request, Function<K, CachedReport> create) {
    return entries.asMap().computeIfAbsent(request, create.andThen(this::weigh)).report;
  }

  private Entry weigh(CachedReport report) {
    return new Entry(report, Ints.constrainToRange(report.rows(), LEAST_ROWS, bound / 2));
  }

  /** Weighs each by its last result, and lets go of those that are too old or too many. */
  void trim() {
    entries
        .asMap()
        .forEach(
            (request, entry) -> {
              Entry now = weigh(entry.report);
              if (now.weight != entry.weight) {
                entries.asMap().replace(request, entry, now);
              }
            });
    entries.cleanUp();
  }
}
