package dev.plimsoll.server.internal;

import dev.plimsoll.core.Storage;
import dev.plimsoll.core.WriteMeter;
import dev.plimsoll.core.WriteMeter.Writes;
import dev.plimsoll.reports.internal.storage.Activity;
import dev.plimsoll.spi.SourceStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The latest interval's writes, and running totals by resource. One thread samples; any may read.
 */
public final class WriteRates {
  private final Storage storage;
  private final WriteMeter meter;
  private final Map<String, Writes> totals = new ConcurrentHashMap<>();
  private long sampledAt = System.nanoTime();
  private boolean wasCurrent;
  private volatile Activity latest =
      new Activity(Instant.now(), Duration.ofSeconds(1), Optional.empty());

  WriteRates(Storage storage) {
    this.storage = storage;
    meter = storage.meterWrites();
  }

  void sample() {
    WriteMeter.Reading reading = meter.take();
    long now = System.nanoTime();
    boolean current = storage.status().state() == SourceStatus.State.SYNCED;
    latest =
        new Activity(
            Instant.now(),
            Duration.ofNanos(now - sampledAt),
            current && wasCurrent ? Optional.of(reading) : Optional.empty());
    sampledAt = now;
    wasCurrent = current;
    if (current) {
      totals.keySet().removeIf(resource -> storage.of(resource).objects() == 0);
    }
    reading
        .byPlace()
        .forEach((place, writes) -> totals.merge(place.resource(), writes, Writes::plus));
  }

  public Activity latest() {
    return latest;
  }

  public Writes total(String resource) {
    return totals.getOrDefault(resource, Writes.NONE);
  }
}
