package dev.plimsoll.core.internal.assembly;

import jakarta.inject.Inject;
import jakarta.inject.Singleton;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/** The one owner of everything that must be closed. */
@Singleton
final class Lifecycle implements AutoCloseable {
  private static final Logger LOG = System.getLogger(Lifecycle.class.getName());

  private final Deque<AutoCloseable> open = new ConcurrentLinkedDeque<>();

  @Inject
  Lifecycle() {}

  <T extends AutoCloseable> T own(T resource) {
    open.push(resource);
    return resource;
  }

  /** Closes the newest first. One that fails does not keep the others open. */
  @Override
  public void close() {
    for (AutoCloseable next = open.poll(); next != null; next = open.poll()) {
      try {
        next.close();
      } catch (Exception | LinkageError e) {
        LOG.log(Level.WARNING, "could not close " + next.getClass().getName(), e);
      }
    }
  }
}
