package dev.plimsoll.core.internal.lifecycle;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;

/** The one owner of everything that must be closed. Any thread may add to it, or close it. */
public final class Lifecycle implements AutoCloseable {
  private static final Logger LOG = System.getLogger(Lifecycle.class.getName());

  private final Deque<AutoCloseable> open = new ConcurrentLinkedDeque<>();
  private volatile boolean closed;

  /** Runs a start-up with a new lifecycle, and closes what it had opened if it fails. */
  public static <T> T open(Function<Lifecycle, T> start) {
    Lifecycle lifecycle = new Lifecycle();
    try {
      return start.apply(lifecycle);
    } catch (RuntimeException | Error e) {
      lifecycle.close();
      throw e;
    }
  }

  /** Takes a resource, and returns it. One that comes too late is closed at once. */
  public <T extends AutoCloseable> T own(T resource) {
    open.push(resource);
    if (closed && open.remove(resource)) {
      close(resource);
    }
    return resource;
  }

  /** Closes the newest first. One that fails does not keep the others open. */
  @Override
  public void close() {
    closed = true;
    for (AutoCloseable next = open.poll(); next != null; next = open.poll()) {
      close(next);
    }
  }

  private static void close(AutoCloseable resource) {
    try {
      resource.close();
    } catch (Exception e) {
      LOG.log(Level.WARNING, "could not close " + resource.getClass().getName(), e);
    }
  }
}
