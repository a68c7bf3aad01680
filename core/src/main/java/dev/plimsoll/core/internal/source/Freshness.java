package dev.plimsoll.core.internal.source;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.SourceStatus.State;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/*
 * Whether there is a picture, and whether it is current. Transitions are synchronized; readers see
 * volatile fields. A failure matters to waiters only until the first picture: after that it makes
 * the picture stale, and the figures stay readable.
 */
public final class Freshness {
  private final String name;
  private volatile SourceStatus status;
  private volatile boolean hasPicture;
  private volatile @Nullable PlimsollException failure;

  public Freshness(String name) {
    this.name = name;
    status = new SourceStatus(name, State.SYNCING, "the first read is under way");
  }

  public static PlimsollException closed() {
    return new PlimsollException(PlimsollException.Code.UNAVAILABLE, "this Plimsoll is closed");
  }

  public boolean hasPicture() {
    return hasPicture;
  }

  public SourceStatus status() {
    return status;
  }

  /** A watch says this after every change, so it takes no lock when it is no news. */
  public void synced() {
    if (status.state() != State.SYNCED) {
      announce(State.SYNCED, "");
    }
  }

  public void syncedButBehind(String why) {
    announce(State.STALE, why);
  }

  private synchronized void announce(State state, String message) {
    hasPicture = true;
    status = new SourceStatus(name, state, message);
    notifyAll();
  }

  public synchronized void behind(String why) {
    failure = null;
    status = new SourceStatus(name, hasPicture ? State.STALE : State.SYNCING, why);
  }

  public synchronized void failed(PlimsollException cause) {
    State without =
        cause.code() == PlimsollException.Code.DENIED ? State.DENIED : State.UNAVAILABLE;
    failure = cause;
    status = new SourceStatus(name, hasPicture ? State.STALE : without, cause.getMessage());
    notifyAll();
  }

  public synchronized boolean await(Duration timeout) {
    long left = NANOSECONDS.convert(timeout);
    long start = System.nanoTime();
    try {
      while (!hasPicture && failure == null) {
        long waited = System.nanoTime() - start;
        if (waited >= left) {
          return false;
        }
        NANOSECONDS.timedWait(this, left - waited);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new PlimsollException(
          PlimsollException.Code.UNAVAILABLE, "interrupted while waiting for " + name, e);
    }
    requirePicture();
    return true;
  }

  public void requirePicture() {
    if (!hasPicture) {
      PlimsollException cause = failure;
      throw cause == null
          ? new PlimsollException(
              PlimsollException.Code.UNAVAILABLE, name + " has not been read yet")
          : cause.ofSource(status);
    }
  }
}
