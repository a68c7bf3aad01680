package dev.plimsoll.etcd.internal;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static dev.plimsoll.spi.PlimsollException.Code.PLUGIN_FAILED;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.toolkit.DaemonThreads;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** One background thread of a source, which runs its tasks in turn until it is closed. */
public final class Worker implements AutoCloseable {
  private final ExecutorService executor;

  /** Creates a worker whose thread starts with its first task. */
  public Worker(String job) {
    executor = Executors.newSingleThreadExecutor(DaemonThreads.named(job));
  }

  /**
   * Runs a task. The sink hears of any failure, so that nobody is left waiting. An {@link Error}
   * then goes on to the thread's uncaught-exception handler, where the host may choose to exit.
   */
  public void start(StorageSink sink, Runnable task) {
    run(sink::failed, task);
  }

  /** Like {@link #start}, for a task that feeds any kind of sink. */
  public void run(Consumer<PlimsollException> onFailure, Runnable task) {
    executor.execute(
        () -> {
          try {
            task.run();
          } catch (PlimsollException e) {
            onFailure.accept(e);
          } catch (RuntimeException e) {
            onFailure.accept(pluginFailed(e));
          } catch (Error e) {
            onFailure.accept(e instanceof OutOfMemoryError ? outOfMemory(e) : pluginFailed(e));
            throw e;
          }
        });
  }

  private static PlimsollException pluginFailed(Throwable cause) {
    return new PlimsollException(PLUGIN_FAILED, "plugin etcd failed: " + cause, cause);
  }

  private static PlimsollException outOfMemory(Error cause) {
    return new PlimsollException(
        INVALID_INPUT,
        "stopped reading, as etcd's keys do not fit in the heap; raise -Xmx and start again",
        cause);
  }

  /** Runs a task whose result, or failure, the caller must take with {@link #join}. */
  public <T> Future<T> submit(Callable<T> task) {
    return executor.submit(task);
  }

  /** Returns a task's result, or throws what it threw. */
  public static <T> T join(Future<T> future) {
    try {
      return future.get();
    } catch (ExecutionException e) {
      Throwable cause = requireNonNullElse(e.getCause(), e);
      Throwables.throwIfUnchecked(cause);
      throw new IllegalStateException(cause);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  /** Restores the interrupt, and returns the exception that unwinds the task. */
  public static PlimsollException interrupted(InterruptedException e) {
    Thread.currentThread().interrupt();
    return new PlimsollException(
        PlimsollException.Code.UNAVAILABLE, "stopped while reading etcd", e);
  }

  /** Interrupts the task and waits for its end, even if the caller is itself interrupted. */
  @Override
  public void close() {
    executor.shutdownNow();
    if (!Uninterruptibles.awaitTerminationUninterruptibly(executor, Duration.ofSeconds(10))) {
      System.getLogger(Worker.class.getName())
          .log(Level.WARNING, "a thread reading etcd has yet to stop");
    }
  }
}
