package dev.plimsoll.core.internal.objects;

import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/*
 * The changes that one listener has yet to hear of.
 *
 * The source's thread adds, and never waits for the listener. One thread at a time takes all that
 * has gathered and tells the listener, with no lock held. Past the capacity a name has one entry,
 * which leads from what the listener will know to what there is. So the backlog of a listener that
 * never returns is bounded by the number of objects, at the price of the states in between.
 */
final class ListenerQueue {
  private static final Logger LOG = System.getLogger(ListenerQueue.class.getName());
  private static final int CAPACITY = 4096;

  private static final class Backlog {
    final List<Change> inOrder = new ArrayList<>();
    final Map<List<String>, Change> overflow = new LinkedHashMap<>();
    boolean merged;

    void add(Change change) {
      if (inOrder.size() < CAPACITY) {
        inOrder.add(change);
      } else {
        overflow.merge(change.name(), change, this::merge);
      }
    }

    /** An object that came and went leaves no entry. */
    private @Nullable Change merge(Change first, Change second) {
      merged = true;
      return first.before() == null && second.after() == null
          ? null
          : new Change(first.before(), second.after());
    }
  }

  private final ResourceKind kind;
  private final Projection fields;
  private final Lister.Listener listener;
  private final Executor threads;

  private Backlog backlog = new Backlog();

  /** Whether some thread has the listener. At first that is the one that calls {@link #open}. */
  private boolean telling = true;

  private volatile boolean closed;

  ListenerQueue(ResourceKind kind, Projection fields, Lister.Listener listener, Executor threads) {
    this.kind = kind;
    this.fields = fields;
    this.listener = listener;
    this.threads = threads;
  }

  /** Tells of the objects that there were before the first change, on this thread. */
  void open(List<StoredObject> existing) {
    existing.forEach(object -> tell(new Change(null, object.showing(fields))));
    synchronized (this) {
      telling = false;
    }
    wake();
  }

  synchronized void add(@Nullable StoredObject before, @Nullable StoredObject after) {
    backlog.add(
        new Change(
            before == null ? null : before.showing(fields),
            after == null ? null : after.showing(fields)));
  }

  /** Has a thread tell of what was added, unless one is at it. */
  void wake() {
    synchronized (this) {
      if (telling || backlog.inOrder.isEmpty()) {
        return;
      }
      telling = true;
    }
    threads.execute(this::drain);
  }

  private void drain() {
    for (Backlog taken = take(); taken != null; taken = take()) {
      taken.inOrder.forEach(this::tell);
      if (taken.merged) {
        call(Lister.Listener::fellBehind);
      }
      taken.overflow.values().forEach(this::tell);
    }
  }

  private synchronized @Nullable Backlog take() {
    telling = !closed && !backlog.inOrder.isEmpty();
    if (!telling) {
      return null;
    }
    Backlog taken = backlog;
    backlog = new Backlog();
    return taken;
  }

  private void tell(Change change) {
    change.forEachCall(this::call);
  }

  /**
   * A full heap is the host's to act on, but must not end the thread, or the listener would go
   * deaf.
   */
  private void call(Consumer<Lister.Listener> callback) {
    try {
      if (!closed) {
        callback.accept(listener);
      }
    } catch (OutOfMemoryError e) {
      Thread thread = Thread.currentThread();
      thread.getUncaughtExceptionHandler().uncaughtException(thread, e);
    } catch (Throwable e) {
      LOG.log(closed ? Level.DEBUG : Level.WARNING, "a listener to " + kind + " failed", e);
    }
  }

  /** A call that is under way may finish. */
  void close() {
    closed = true;
  }
}
