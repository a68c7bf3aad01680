package dev.plimsoll.k8s.internal;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static dev.plimsoll.spi.PlimsollException.Code.PLUGIN_FAILED;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.toolkit.DaemonThreads;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** The threads of one source. None keeps the JVM alive, and all end when it is closed. */
public final class Threads implements AutoCloseable {
  private static final Logger LOG = System.getLogger(Threads.class.getName());

  private final ExecutorService executor =
      Executors.newCachedThreadPool(DaemonThreads.named("kubernetes"));

  /** Runs a task that feeds a sink. However it fails, the sink hears of it. */
  public Subscription start(ListerSink sink, Runnable task) {
    Future<?> running =
        executor.submit(
            () -> {
              try {
                task.run();
              } catch (RuntimeException | Error e) {
                sink.failed(failureOf(e));
              }
            });
    return () -> running.cancel(true);
  }

  /** Runs a task whose result somebody waits for. */
  public <T> Future<T> submit(Callable<T> task) {
    return executor.submit(task);
  }

  /**
   * Runs a task until the source is closed. What it throws goes to the uncaught-exception handler.
   */
  public void execute(Runnable task) {
    executor.execute(task);
  }

  /** Sleeps, or unwinds the task if it is interrupted. */
  public static void sleep(Duration time) {
    try {
      Thread.sleep(time.toMillis());
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  /** Returns what to tell a sink of whatever a task threw. */
  public static PlimsollException failureOf(Throwable thrown) {
    if (thrown instanceof PlimsollException failure) {
      return failure;
    }
    return thrown instanceof OutOfMemoryError
        ? new PlimsollException(
            INVALID_INPUT, "the objects do not fit in the heap; raise -Xmx", thrown)
        : new PlimsollException(PLUGIN_FAILED, "plugin kubernetes failed: " + thrown, thrown);
  }

  /** Gives an Error to the thread's uncaught-exception handler, since a host may exit on one. */
  public static void escalateIfError(Throwable thrown) {
    if (thrown instanceof Error) {
      Thread thread = Thread.currentThread();
      thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown);
    }
  }

  /** Waits for a task, and returns or throws what it did. */
  public static <T> T resultOf(Future<T> task) {
    try {
      return task.get();
    } catch (InterruptedException e) {
      throw interrupted(e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    }
  }

  /** Restores the interrupt, and returns the exception that unwinds the task. */
  public static PlimsollException interrupted(InterruptedException e) {
    Thread.currentThread().interrupt();
    return new PlimsollException(
        PlimsollException.Code.UNAVAILABLE, "stopped while reading objects", e);
  }

  /** Waits for the threads to end, even if the caller has been interrupted. */
  @Override
  public void close() {
    executor.shutdownNow();
    boolean interrupted = Thread.interrupted();
    try {
      if (!executor.awaitTermination(5, SECONDS)) {
        LOG.log(Level.DEBUG, "a lister's thread has yet to stop");
      }
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
