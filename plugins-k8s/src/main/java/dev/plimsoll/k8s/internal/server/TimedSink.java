package dev.plimsoll.k8s.internal.server;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.ListerSink;
import java.time.Duration;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;

/*
 * A type's sink, with a deadline by which the server must next be heard from.
 *
 * The type's own thread reports and sets the deadline. The watchdog's thread only marks the type
 * stale once the deadline has passed, so that happens on time wherever the other thread is stuck: in
 * a read, in discovery or in a credential plugin. The lock keeps the two out of the sink at once. The
 * watchdog never waits for it, so one type's slow listener cannot delay the marking of another.
 */
final class TimedSink {
  private enum State {
    CURRENT,
    CATCHING_UP,
    STALE
  }

  private final ListerSink sink;
  private final ReentrantLock lock = new ReentrantLock();
  private volatile State state = State.STALE;
  private volatile long deadline;

  TimedSink(ListerSink sink) {
    this.sink = sink;
  }

  boolean isCurrent() {
    return state == State.CURRENT;
  }

  /** Says that the server is due to be heard from within this time. */
  void expectWithin(Duration time) {
    deadline = System.nanoTime() + time.toNanos();
  }

  ListerSink.Relist relist() {
    lock.lock();
    try {
      return sink.relist();
    } finally {
      lock.unlock();
    }
  }

  /** Passes on a change, or an object of a list. */
  void report(Consumer<ListerSink> change) {
    lock.lock();
    try {
      change.accept(sink);
    } finally {
      lock.unlock();
    }
  }

  void commit(ListerSink.Relist relist, Duration nextWithin) {
    report(
        any -> {
          relist.commit();
          expectWithin(nextWithin);
          state = State.CURRENT;
        });
  }

  /** Starts a replay, which counts only if the server keeps to its deadlines throughout. */
  void startCatchingUp(Duration nextWithin) {
    report(
        any -> {
          expectWithin(nextWithin);
          state = State.CATCHING_UP;
        });
  }

  void caughtUp() {
    report(
        any -> {
          if (state == State.CATCHING_UP) {
            state = State.CURRENT;
            sink.caughtUp();
          }
        });
  }

  void failed(PlimsollException cause) {
    report(
        any -> {
          state = State.STALE;
          sink.failed(cause);
        });
  }

  /** The watchdog calls this. */
  void markStaleIfOverdue() {
    if (lock.tryLock()) {
      try {
        if (state != State.STALE && System.nanoTime() - deadline > 0) {
          state = State.STALE;
          sink.behind("the API server has stopped answering");
        }
      } finally {
        lock.unlock();
      }
    }
  }
}
