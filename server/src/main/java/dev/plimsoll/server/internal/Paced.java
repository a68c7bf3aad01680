package dev.plimsoll.server.internal;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A result that takes a pass over the cluster. It is kept for twenty times as long as it took, up
 * to a minute: always fresh on a small cluster, and never a large share of a core on a large one.
 */
final class Paced<T> {
  private static final int REST = 20;
  private static final long LONGEST_NANOS = SECONDS.toNanos(60);

  private final Supplier<T> work;
  private @Nullable T result;
  private long expiresAt;

  Paced(Supplier<T> work) {
    this.work = work;
  }

  synchronized T get() {
    long start = System.nanoTime();
    if (result == null || start - expiresAt > 0) {
      // The first pass also waits for the lists, which says nothing of its cost.
      int rest = result == null ? 0 : REST;
      result = work.get();
      long end = System.nanoTime();
      expiresAt = end + Math.min(LONGEST_NANOS, rest * (end - start));
    }
    return result;
  }
}
