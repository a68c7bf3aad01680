package dev.plimsoll.core.internal.ledger;

import dev.plimsoll.core.ActivitySampler;
import dev.plimsoll.core.Storage;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StorageActivity;
import dev.plimsoll.spi.storage.StorageActivity.Writes;
import dev.plimsoll.spi.storage.StorageActivity.WrittenKey;
import dev.plimsoll.spi.storage.StorageSummary;
import dev.plimsoll.spi.storage.StoreMember;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** Turns a meter's readings into activity. One thread samples, and any may read the latest. */
final class Sampler implements ActivitySampler {
  private static final Duration LATE = Duration.ofSeconds(2);

  private final Storage storage;
  private final Duration interval;
  private final Clock clock;
  private final Consumer<Sampler> onClose;
  private final Meter meter;
  private final Growth growth = new Growth();
  private final Trend trend = new Trend();
  private final Map<String, Writes> totals = new HashMap<>();
  private boolean wasCurrent;
  private volatile Activity latest;

  Sampler(Storage storage, Meter meter, Duration interval, Clock clock, Consumer<Sampler> onClose) {
    this.storage = storage;
    this.interval = interval;
    this.clock = clock;
    this.onClose = onClose;
    this.meter = meter;
    wasCurrent = isCurrent();
    latest =
        new Activity(
            clock.instant(), interval, Optional.empty(), Map.of(), OptionalLong.empty(), List.of());
  }

  StorageActivity latest() {
    return latest;
  }

  @Override
  public void sample() {
    Meter.Reading reading = meter.take();
    Instant now = clock.instant();
    Duration elapsed = Duration.between(latest.time, now);
    boolean current = isCurrent();
    // A process that was suspended wakes to a backlog, which says nothing of the present rate.
    boolean onTime =
        elapsed.toNanos() > 0 && elapsed.compareTo(interval.multipliedBy(2).plus(LATE)) < 0;
    OptionalLong secondsToQuota = OptionalLong.empty();
    if (current) {
      StorageSummary report = storage.report(place -> false);
      secondsToQuota = growth.secondsToQuota(now, report.totals(), report.facts());
      List<StoreMember> members = report.facts().members();
      (members.isEmpty()
              ? OptionalLong.of(report.totals().keyBytes() + report.totals().valueBytes())
              : members.stream().flatMapToLong(member -> member.sizeBytes().stream()).max())
          .ifPresent(bytes -> trend.add(now, bytes));
      totals.keySet().removeIf(resource -> storage.of(resource).objects() == 0);
    }
    reading
        .byPlace()
        .forEach((place, writes) -> totals.merge(place.resource(), writes, Writes::plus));
    latest =
        new Activity(
            now,
            elapsed,
            current && wasCurrent && onTime ? Optional.of(reading) : Optional.empty(),
            Map.copyOf(totals),
            secondsToQuota,
            trend.points());
    wasCurrent = current;
  }

  private boolean isCurrent() {
    return storage.status().state() == SourceStatus.State.SYNCED;
  }

  @Override
  public void close() {
    meter.close();
    onClose.accept(this);
  }

  private record Activity(
      Instant time,
      Duration elapsed,
      Optional<Meter.Reading> reading,
      Map<String, Writes> totalsByResource,
      OptionalLong secondsToQuota,
      List<Size> trend)
      implements StorageActivity {
    @Override
    public OptionalDouble perSecond(long amount) {
      return reading.isEmpty()
          ? OptionalDouble.empty()
          : OptionalDouble.of(Math.rint(amount * 1e12 / elapsed.toNanos()) / 1e3);
    }

    @Override
    public Map<KeyPlace, Writes> byPlace() {
      return reading.map(Meter.Reading::byPlace).orElse(Map.of());
    }

    @Override
    public List<WrittenKey> byKey() {
      return reading.map(Meter.Reading::byKey).orElse(List.of());
    }
  }
}
