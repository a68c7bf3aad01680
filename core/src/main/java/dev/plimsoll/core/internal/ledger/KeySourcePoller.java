package dev.plimsoll.core.internal.ledger;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.plimsoll.spi.storage.KeySet;
import dev.plimsoll.spi.storage.KeySource;
import dev.plimsoll.toolkit.DaemonThreads;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.function.Consumer;

/** Asks key sources for their keys on one thread, which exists only once there is a source. */
final class KeySourcePoller implements AutoCloseable {
  private static final Logger LOG = System.getLogger(KeySourcePoller.class.getName());

  private final Duration interval;
  private final Consumer<KeySet> reconcile;
  private final Map<String, Future<?>> schedules = new HashMap<>();
  private final ScheduledThreadPoolExecutor executor =
      new ScheduledThreadPoolExecutor(1, DaemonThreads.named("key-sources"));

  KeySourcePoller(Duration interval, Consumer<KeySet> reconcile) {
    this.interval = interval;
    this.reconcile = reconcile;
    executor.setRemoveOnCancelPolicy(true);
  }

  synchronized void set(String name, KeySource source) {
    if (executor.isShutdown()) {
      return;
    }
    Future<?> replaced =
        schedules.put(
            name,
            executor.scheduleWithFixedDelay(
                () -> poll(name, source), 0, interval.toMillis(), MILLISECONDS));
    if (replaced != null) {
      replaced.cancel(true);
    }
  }

  private void poll(String name, KeySource source) {
    try {
      reconcile.accept(source.currentKeys());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (Exception | LinkageError e) {
      LOG.log(Level.WARNING, "key source " + name + " failed; its keys are kept as they are", e);
    }
  }

  @Override
  public synchronized void close() {
    executor.shutdownNow();
    try {
      if (!executor.awaitTermination(5, SECONDS)) {
        LOG.log(Level.WARNING, "a key source ignores interruption, and is left running");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
