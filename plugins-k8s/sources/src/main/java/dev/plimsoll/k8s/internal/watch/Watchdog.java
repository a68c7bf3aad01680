package dev.plimsoll.k8s.internal.watch;

import dev.plimsoll.spi.lister.Subscription;
import dev.plimsoll.toolkit.Threads;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Marks each followed type stale once the server has been silent past its deadline. Thread-safe.
 */
public final class Watchdog {
  private static final Duration TICK = Duration.ofMillis(500);

  private final Threads threads;
  private final Set<WatchHealth> types = ConcurrentHashMap.newKeySet();
  private final AtomicBoolean started = new AtomicBoolean();

  public Watchdog(Threads threads) {
    this.threads = threads;
  }

  /** Checks the type until the subscription is closed. */
  Subscription watch(WatchHealth type) {
    types.add(type);
    if (!started.getAndSet(true)) {
      threads.execute(this::run);
    }
    return () -> types.remove(type);
  }

  private void run() {
    try {
      while (true) {
        Thread.sleep(TICK.toMillis());
        types.forEach(WatchHealth::markStaleIfOverdue);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
