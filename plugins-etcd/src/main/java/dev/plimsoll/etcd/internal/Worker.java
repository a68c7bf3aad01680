package dev.plimsoll.etcd.internal;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static dev.plimsoll.spi.PlimsollException.Code.PLUGIN_FAILED;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.storage.StorageSink;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** The one thread on which a source reads, and the way to end it. */
public final class Worker implements AutoCloseable {
  private final ExecutorService executor;

  /** Creates a worker whose thread starts with its first task. */
  public Worker(String name) {
    executor =
        Executors.newSingleThreadExecutor(
            task -> {
              Thread thread = new Thread(task, name);
              thread.setDaemon(true);
              return thread;
            });
  }

  /** Runs a task. However it fails, the sink hears of it, so nobody is left waiting. */
  public void start(StorageSink sink, Runnable task) {
    executor.execute(
        () -> {
          try {
            task.run();
          } catch (PlimsollException e) {
            sink.failed(e);
          } catch (OutOfMemoryError e) {
            sink.failed(
                new PlimsollException(
                    INVALID_INPUT,
                    "stopped reading, as etcd's keys do not fit in the heap; raise -Xmx and start"
                        + " again",
                    e));
          } catch (RuntimeException | Error e) {
            sink.failed(new PlimsollException(PLUGIN_FAILED, "plugin etcd failed: " + e, e));
          }
        });
  }

  public <T> Future<T> submit(Callable<T> task) {
    return executor.submit(task);
  }

  /** Returns a task's result, or throws what it threw. */
  public static <T> T join(Future<T> future) {
    try {
      return future.get();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new IllegalStateException(e.getCause());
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
