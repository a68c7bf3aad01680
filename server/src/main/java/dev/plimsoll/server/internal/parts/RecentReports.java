package dev.plimsoll.server.internal.parts;

import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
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
  static final int MOST_ROWS = 60_000;
  private static final int LEAST_ROWS = 500;
  private static final Duration LIFE = Duration.ofMinutes(1);

  private record Entry(CachedReport report, int weight) {
    static Entry weighing(CachedReport report) {
      return new Entry(report, Ints.constrainToRange(report.rows(), LEAST_ROWS, MOST_ROWS / 2));
    }
  }

  private final Cache<K, Entry> entries;

  RecentReports() {
    this(Ticker.systemTicker());
  }

  RecentReports(Ticker time) {
    entries =
        CacheBuilder.newBuilder()
            .ticker(time)
            .concurrencyLevel(1)
            .maximumWeight(MOST_ROWS)
            .weigher((K request, Entry entry) -> entry.weight)
            .expireAfterAccess(LIFE)
            .softValues()
            .build();
  }

  CachedReport get(K request, Function<K, CachedReport> create) {
    return entries.asMap().computeIfAbsent(request, create.andThen(Entry::weighing)).report;
  }

  /** Weighs each by its last result, and lets go of those that are too old or too many. */
  void trim() {
    entries
        .asMap()
        .forEach(
            (request, entry) -> {
              Entry now = Entry.weighing(entry.report);
              if (now.weight != entry.weight) {
                entries.asMap().replace(request, entry, now);
              }
            });
    entries.cleanUp();
  }
}
