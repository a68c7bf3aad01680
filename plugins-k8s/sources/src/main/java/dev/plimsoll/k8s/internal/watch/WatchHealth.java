package dev.plimsoll.k8s.internal.watch;

import java.time.Duration;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/*
 * Whether one type is current, with a deadline by which the server must next be heard from.
 *
 * The type's own thread reports and sets the deadline. The watchdog's thread only marks the type
 * stale once the deadline has passed, so that happens on time wherever the other thread is stuck: in
 * a read, in discovery or in a credential plugin. The lock keeps the two out of the sink at once. The
 * watchdog never waits for it, so one type's long relist cannot delay the marking of another.
 */
final class WatchHealth {
  private enum State {
    CURRENT,
    CATCHING_UP,
    STALE
  }

  private final Runnable onSilence;
  private final ReentrantLock lock = new ReentrantLock();
  private volatile State state = State.STALE;
  private volatile long deadline;

  WatchHealth(Runnable onSilence) {
    this.onSilence = onSilence;
  }

  boolean isCurrent() {
    return state == State.CURRENT;
  }

  /** Says that the server is due to be heard from within this time. */
  void expectWithin(Duration time) {
    deadline = System.nanoTime() + time.toNanos();
  }

  /** Calls the sink while the watchdog cannot. */
  void report(Runnable call) {
    lock.lock();
    try {
      call.run();
    } finally {
      lock.unlock();
    }
  }

  /** Like {@link #report}, for a call that has a result. */
  <T> T call(Supplier<T> call) {
    lock.lock();
    try {
      return call.get();
    } finally {
      lock.unlock();
    }
  }

  void listed(Runnable commit, Duration nextWithin) {
    report(
        () -> {
          commit.run();
          expectWithin(nextWithin);
          state = State.CURRENT;
        });
  }

  /** Starts a replay, which counts only if the server keeps to its deadlines throughout. */
  void startCatchingUp(Duration nextWithin) {
    report(
        () -> {
          expectWithin(nextWithin);
          state = State.CATCHING_UP;
        });
  }

  void caughtUp(Runnable announce) {
    report(
        () -> {
          if (state == State.CATCHING_UP) {
            state = State.CURRENT;
            announce.run();
          }
        });
  }

  void failed(Runnable announce) {
    report(
        () -> {
          state = State.STALE;
          announce.run();
        });
  }

  /** The watchdog calls this. */
  void markStaleIfOverdue() {
    if (lock.tryLock()) {
      try {
        if (state != State.STALE && System.nanoTime() - deadline > 0) {
          state = State.STALE;
          onSilence.run();
        }
      } finally {
        lock.unlock();
      }
    }
  }
}
