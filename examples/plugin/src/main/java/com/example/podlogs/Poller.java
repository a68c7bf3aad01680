package com.example.podlogs;

import static dev.plimsoll.spi.PlimsollException.Code.PLUGIN_FAILED;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.Subscription;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;

/** A source's one thread, which looks at the folder once, or repeatedly if the host follows. */
final class Poller implements AutoCloseable {
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();
  private final Settings settings;

  Poller(Settings settings) {
    this.settings = settings;
  }

  /** However a look fails, the sink must hear of it, or the host is left waiting. */
  Subscription poll(Consumer<List<LogFile>> report, Consumer<PlimsollException> failed) {
    Runnable look =
        () -> {
          try {
            report.accept(LogFile.listAll(settings.get(PodLogsPlugin.FOLDER)));
          } catch (PlimsollException e) {
            failed.accept(e);
          } catch (RuntimeException | Error e) {
            failed.accept(new PlimsollException(PLUGIN_FAILED, "plugin podlogs failed: " + e, e));
          }
        };
    long millis = settings.get(PodLogsPlugin.INTERVAL).toMillis();
    Future<?> looks =
        settings.get(Settings.FOLLOW)
            ? thread.scheduleWithFixedDelay(look, 0, millis, MILLISECONDS)
            : thread.submit(look);
    return () -> looks.cancel(true);
  }

  @Override
  public void close() {
    thread.shutdownNow();
    try {
      thread.awaitTermination(10, SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
