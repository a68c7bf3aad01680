package dev.plimsoll.core.internal.guard;

import static dev.plimsoll.spi.PlimsollException.Code.PLUGIN_FAILED;
import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Listers;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * The one way into a plugin's code. The code runs with the plugin's class loader as the thread's
 * context, which libraries look their parts up in, and which the threads that it starts inherit.
 */
public final class Guard {
  private static final Logger LOG = System.getLogger(Guard.class.getName());

  private final String plugin;
  private final @Nullable ClassLoader loader;
  private final Set<String> warnedOf = ConcurrentHashMap.newKeySet();
  private final Reads overlayReads = new Reads();
  private final Reads sharedReads = new Reads();

  /** Creates the guard of a plugin, given as messages should name it. */
  public Guard(String plugin, @Nullable ClassLoader loader) {
    this.plugin = plugin;
    this.loader = loader;
  }

  /**
   * Returns what the code does.
   *
   * @param doing follows the words "failed to"
   * @throws PlimsollException as the code threw it, or else in place of any other failure
   */
  public <R> R call(String doing, Callable<R> code) {
    Thread thread = Thread.currentThread();
    ClassLoader callers = thread.getContextClassLoader();
    thread.setContextClassLoader(loader);
    try {
      return requireNonNull(code.call(), "it returned null");
    } catch (PlimsollException | OutOfMemoryError e) {
      // All plugins share the heap, so running out of it is not blamed on this one.
      throw e;
    } catch (Throwable e) {
      if (e instanceof InterruptedException) {
        thread.interrupt();
      }
      throw new PlimsollException(
          PLUGIN_FAILED, "plugin " + plugin + " failed to " + doing + ": " + Diagnosis.of(e), e);
    } finally {
      thread.setContextClassLoader(callers);
    }
  }

  /**
   * Returns the cluster as this plugin is to see it, with its indexes and listeners guarded and its
   * reads counted.
   */
  public Listers guarded(Listers listers, Reads owner) {
    return new GuardedListers(this, listers, owner);
  }

  /** Returns what the plugin's overlays have read of the cluster beneath them. */
  public Reads overlayReads() {
    return overlayReads;
  }

  /** Returns what the instances that its resolvers share always rest on. */
  Reads sharedReads() {
    return sharedReads;
  }

  /** Like {@link #call}, for code with no result. */
  public void run(String doing, Runnable code) {
    call(doing, Executors.callable(code, true));
  }

  /** Runs code whose failure has no caller to go to, and so is logged. */
  void runOrWarn(String doing, Runnable code) {
    try {
      run(doing, code);
    } catch (PlimsollException e) {
      LOG.log(level(doing), "going on after a failure", e);
    }
  }

  /** Logs a failure, and what comes of it. */
  void warn(String outcome, PlimsollException failure) {
    LOG.log(level(outcome), outcome, failure);
  }

  /** Warns of each topic once, since a callback that fails tends to fail for every object. */
  private Level level(String topic) {
    return warnedOf.add(topic) ? Level.WARNING : Level.DEBUG;
  }
}
