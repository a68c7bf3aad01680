package dev.plimsoll.micrometer;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Gauge;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.toolkit.Threads;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Keeps the sources' health, and the gauges of some reports, in a Micrometer registry. The names
 * and labels are those of Plimsoll's server. Each report runs on a thread of its own, so a scrape
 * never waits for one. A report that fails has no series, and {@code plimsoll_report_complete} 0.
 *
 * <pre>{@code
 * try (PlimsollMetrics metrics = new PlimsollMetrics(plimsoll, ofMinutes(1), "vpa audit")) {
 *   metrics.bindTo(registry);
 *   ...
 * }
 * }</pre>
 */
public final class PlimsollMetrics implements MeterBinder, AutoCloseable {
  private static final Logger LOG = System.getLogger(PlimsollMetrics.class.getName());
  private static final Duration HEALTH_INTERVAL = Duration.ofSeconds(1);

  private final Plimsoll plimsoll;
  private final Duration interval;
  private final List<Report> reports;
  private final Threads threads = Threads.pool("metrics");

  /**
   * Creates the binder. Nothing is read until it is bound.
   *
   * @param interval the rest between two runs of a report
   * @param reports the names of the reports to run, each of which has its types watched from then
   *     on; with none, only the sources' health is kept
   * @throws IllegalArgumentException if the interval is under a millisecond, or no report that has
   *     gauges goes by one of the names
   */
  public PlimsollMetrics(Plimsoll plimsoll, Duration interval, String... reports) {
    if (interval.toMillis() < 1) {
      throw new IllegalArgumentException("an interval starts at a millisecond: " + interval);
    }
    this.plimsoll = plimsoll;
    this.interval = interval;
    this.reports = Stream.of(reports).distinct().map(name -> named(plimsoll, name)).toList();
    this.reports.forEach(plimsoll.reports()::prepare);
  }

  private static Report named(Plimsoll plimsoll, String name) {
    List<Report> offered =
        plimsoll.reports().all().stream().filter(report -> !report.gauges().isEmpty()).toList();
    return offered.stream()
        .filter(report -> report.name().equals(name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "no report named \"%s\" has gauges; those that do are %s"
                        .formatted(name, offered)));
  }

  @Override
  public void bindTo(MeterRegistry registry) {
    Meters health = new Meters(registry);
    repeat(health, HEALTH_INTERVAL, this::health);
    for (Report report : reports) {
      Meters meters = new Meters(registry);
      meters.show(Map.of(Gauge.REPORT_COMPLETE, completeness(report, false)));
      repeat(meters, interval, () -> samplesOf(report));
    }
  }

  private void repeat(
      Meters meters, Duration rest, Supplier<Map<Gauge, Map<List<String>, Double>>> samples) {
    threads.execute(
        () -> {
          try {
            while (true) {
              meters.show(samples.get());
              Thread.sleep(rest.toMillis());
            }
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
          } finally {
            meters.show(Map.of());
          }
        });
  }

  private Map<Gauge, Map<List<String>, Double>> health() {
    Map<List<String>, Double> synced = new HashMap<>();
    Stream.concat(
            ifConfigured(() -> List.of(plimsoll.storage().status())),
            ifConfigured(() -> plimsoll.listers().statuses()))
        .forEach(
            source ->
                synced.merge(
                    List.of(source.name()),
                    source.state() == SourceStatus.State.SYNCED ? 1.0 : 0.0,
                    Math::min));
    return Map.of(Gauge.SOURCE_SYNCED, synced);
  }

  private static Stream<SourceStatus> ifConfigured(Supplier<List<SourceStatus>> statuses) {
    try {
      return statuses.get().stream();
    } catch (PlimsollException e) {
      return Stream.empty();
    }
  }

  private Map<Gauge, Map<List<String>, Double>> samplesOf(Report report) {
    try {
      Result result = plimsoll.reports().run(report, Arguments.NONE);
      Map<Gauge, Map<List<String>, Double>> samples = new HashMap<>();
      for (Gauge gauge : report.gauges()) {
        result.tableOf(gauge).ifPresent(table -> samples.put(gauge, gauge.samplesIn(table)));
      }
      samples.put(Gauge.REPORT_COMPLETE, completeness(report, result.isComplete()));
      return samples;
    } catch (RuntimeException | LinkageError e) {
      boolean isBug =
          !(e instanceof PlimsollException known)
              || known.code() == PlimsollException.Code.PLUGIN_FAILED;
      LOG.log(isBug ? Level.WARNING : Level.DEBUG, "the gauges of " + report + " are missing", e);
      return Map.of(Gauge.REPORT_COMPLETE, completeness(report, false));
    }
  }

  private static Map<List<String>, Double> completeness(Report report, boolean complete) {
    return Map.of(List.of(report.name()), complete ? 1.0 : 0.0);
  }

  /** Ends its threads and removes its meters. Plimsoll goes on. */
  @Override
  public void close() {
    threads.close();
  }
}
