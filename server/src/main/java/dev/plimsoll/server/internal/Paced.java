package dev.plimsoll.server.internal;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.plimsoll.spi.SourceStatus;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A result that takes a pass over the cluster. It is kept for twenty times as long as it took, up
 * to a minute: always fresh on a small cluster, and never a large share of a core on a large one.
 * It is dropped at once if a source changes its state, so that it never wrongly claims to be
 * current.
 */
final class Paced<T> {
  private static final int REST = 20;
  private static final long LONGEST_NANOS = SECONDS.toNanos(60);

  private final Supplier<T> work;
  private @Nullable T result;
  private final Supplier<List<SourceStatus>> sources;
  private List<SourceStatus.State> states = List.of();
  private long expiresAt;

  Paced(Supplier<T> work, Supplier<List<SourceStatus>> sources) {
    this.work = work;
    this.sources = sources;
  }

  synchronized T get() {
    long start = System.nanoTime();
    List<SourceStatus.State> now = sources.get().stream().map(SourceStatus::state).toList();
    if (result == null || start - expiresAt > 0 || !now.equals(states)) {
      states = now;
      // The first pass also waits for the lists, which says nothing of its cost.
      int rest = result == null ? 0 : REST;
      result = work.get();
      long end = System.nanoTime();
      expiresAt = end + Math.min(LONGEST_NANOS, rest * (end - start));
    }
    return result;
  }
}
