package dev.plimsoll.toolkit;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static dev.plimsoll.spi.PlimsollException.Code.PLUGIN_FAILED;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Subscription;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** The threads of one source. None keeps the JVM alive, and all end when it is closed. */
public final class Threads implements AutoCloseable {
  private static final Logger LOG = System.getLogger(Threads.class.getName());

  private final String plugin;
  private final ExecutorService executor;

  private Threads(String plugin, ExecutorService executor) {
    this.plugin = plugin;
    this.executor = executor;
  }

  /** Returns as many threads as there are tasks, named after the plugin. */
  public static Threads pool(String plugin) {
    return new Threads(plugin, Executors.newCachedThreadPool(DaemonThreads.named(plugin)));
  }

  /** Returns one thread, named after its job, which runs its tasks in turn. */
  public static Threads single(String plugin, String job) {
    return new Threads(plugin, Executors.newSingleThreadExecutor(DaemonThreads.named(job)));
  }

  /**
   * Runs a task that feeds a sink, until it is cancelled. However it fails, the sink hears of it.
   */
  public Subscription start(Consumer<PlimsollException> onFailure, Runnable task) {
    Future<?> running = executor.submit(reporting(onFailure, task));
    return () -> running.cancel(true);
  }

  /**
   * Like {@link #start}, until the source is closed. An {@link Error} then goes on to the thread's
   * uncaught-exception handler, where the host may choose to exit.
   */
  public void run(Consumer<PlimsollException> onFailure, Runnable task) {
    executor.execute(reporting(onFailure, task));
  }

  private Runnable reporting(Consumer<PlimsollException> onFailure, Runnable task) {
    return () -> {
      try {
        task.run();
      } catch (RuntimeException e) {
        onFailure.accept(failureOf(plugin, e));
      } catch (Error e) {
        onFailure.accept(failureOf(plugin, e));
        throw e;
      }
    };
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
  public static PlimsollException failureOf(String plugin, Throwable thrown) {
    if (thrown instanceof PlimsollException failure) {
      return failure;
    }
    return thrown instanceof OutOfMemoryError
        ? new PlimsollException(
            INVALID_INPUT,
            "the keys or objects do not fit in the heap; raise -Xmx and start again",
            thrown)
        : new PlimsollException(PLUGIN_FAILED, "plugin " + plugin + " failed: " + thrown, thrown);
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
    return new PlimsollException(PlimsollException.Code.UNAVAILABLE, "stopped while reading", e);
  }

  /** Waits for the threads to end, even if the caller has been interrupted. */
  @Override
  public void close() {
    executor.shutdownNow();
    long deadline = System.nanoTime() + SECONDS.toNanos(5);
    boolean interrupted = false;
    while (true) {
      try {
        if (!executor.awaitTermination(deadline - System.nanoTime(), NANOSECONDS)) {
          LOG.log(Level.DEBUG, "a thread of plugin " + plugin + " has yet to stop");
        }
        break;
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
