package dev.plimsoll.k8s.internal.client;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.toolkit.Threads;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/*
 * One of the documents in which the server describes itself, as it was last read. One thread at a
 * time asks the server, holding `asking`, and others who need a recent copy wait for it.
 * Those who can do with the last copy never take that lock, so a silent server does not hold them
 * up. The price is that they may get an old one from a server that is merely slow.
 */
final class CachedDocument<T> {
  /** What was read this recently is not asked for again. */
  static final Duration RECENT = Duration.ofSeconds(2);

  /** Those who waited for a failure share it, rather than each wait or log in again. */
  private static final Duration FAILURE_SHARED = Duration.ofSeconds(1);

  /** How long after its start a refresh is waited for, when there is a copy to fall back on. */
  private static final Duration PATIENCE = Duration.ofMillis(500);

  private final Function<Optional<T>, T> request;
  private final boolean follow;
  private final Threads threads;
  private final InterruptibleLock asking = new InterruptibleLock();
  private final Object refreshLock = new Object();
  private volatile @Nullable T copy;
  private volatile @Nullable PlimsollException failure;
  private volatile long askedAt;
  private @Nullable Refresh refresh;

  private record Refresh(Future<?> task, long deadline) {}

  /**
   * Reads nothing yet.
   *
   * @param request asks the server, and is given the last copy
   * @param follow if false, the first copy is kept for good
   */
  CachedDocument(Function<Optional<T>, T> request, boolean follow, Threads threads) {
    this.request = request;
    this.follow = follow;
    this.threads = threads;
  }

  /** Returns the last copy, however old, and asks nothing. */
  Optional<T> peek() {
    return Optional.ofNullable(copy);
  }

  /** Asks the server again unless it was asked within this time, and throws if that fails. */
  T read(Duration mostAge) {
    return asking.holding(() -> readAlone(mostAge));
  }

  private T readAlone(Duration mostAge) {
    PlimsollException last = failure;
    if (last != null && age().compareTo(FAILURE_SHARED) < 0) {
      throw new PlimsollException(last.code(), last.getMessage(), last.getCause());
    }
    T known = copy;
    if (last == null && known != null && isYoungerThan(mostAge)) {
      return known;
    }
    try {
      known = request.apply(peek());
      copy = known;
      failure = null;
      askedAt = System.nanoTime();
      return known;
    } catch (PlimsollException e) {
      // One caller's interruption says nothing of the server.
      if (!Thread.currentThread().isInterrupted()) {
        failure = e;
        askedAt = System.nanoTime();
      }
      throw e;
    }
  }

  /**
   * Returns a recent copy if the server gives one promptly, or else the last one, if there is one.
   */
  T readOrLast() {
    if (copy == null) {
      return read(RECENT);
    }
    if (!isYoungerThan(RECENT)) {
      try {
        Refresh running = startRefresh();
        running.task.get(running.deadline - System.nanoTime(), NANOSECONDS);
      } catch (ExecutionException | TimeoutException | RejectedExecutionException e) {
        // The last copy stands. The listers' states say that the server is out of reach.
      } catch (InterruptedException e) {
        throw Threads.interrupted(e);
      }
    }
    return requireNonNull(copy);
  }

  /** Sets about getting a first copy, for a follower to have one when the server falls silent. */
  void prefetch() {
    if (follow && copy == null) {
      startRefresh();
    }
  }

  private Refresh startRefresh() {
    synchronized (refreshLock) {
      if (refresh == null || refresh.task.isDone()) {
        refresh =
            new Refresh(threads.submit(() -> read(RECENT)), System.nanoTime() + PATIENCE.toNanos());
      }
      return refresh;
    }
  }

  private boolean isYoungerThan(Duration mostAge) {
    return !follow || age().compareTo(mostAge) < 0;
  }

  private Duration age() {
    return Duration.ofNanos(System.nanoTime() - askedAt);
  }
}
