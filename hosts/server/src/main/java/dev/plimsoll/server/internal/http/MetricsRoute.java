package dev.plimsoll.server.internal.http;

import dev.plimsoll.server.internal.parts.Parts;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.report.Gauge;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.jetty.server.Request;

/** {@code /metrics}: the gauges of every served report. One that cannot answer has no series. */
public final class MetricsRoute implements Route {
  private static final Logger LOG = System.getLogger(MetricsRoute.class.getName());

  /** Prometheus gives up on a scrape after ten seconds by default. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(3);

  private final Parts parts;
  private final Supplier<List<MetricSnapshot>> others;
  private final Set<Report> warnedOf = ConcurrentHashMap.newKeySet();

  /** Creates the route, which also has the other metrics that it is given. */
  public MetricsRoute(Parts parts, Supplier<List<MetricSnapshot>> others) {
    this.parts = parts;
    this.others = others;
  }

  @Override
  public Reply answer(Request request) {
    if (!Request.getPathInContext(request).equals("/metrics")) {
      return Reply.text(404, "there is /metrics");
    }
    List<Report> reports =
        parts.servedReports().stream()
            .filter(report -> !report.gauges().isEmpty() && !report.is(Report.Trait.ON_DEMAND))
            .toList();
    // All runs are started before any is waited for, so that their waits overlap.
    Map<Report, Supplier<Result>> runs = new LinkedHashMap<>();
    reports.forEach(
        report ->
            attempt(
                report,
                () -> runs.put(report, parts.request(report, Parts.NO_ARGUMENTS, LONGEST_WAIT))));
    List<MetricSnapshot> declared = new ArrayList<>();
    Map<String, Boolean> complete = new TreeMap<>();
    reports.forEach(report -> complete.put(report.name(), false));
    runs.forEach(
        (report, run) ->
            attempt(
                report,
                () -> {
                  Result result = run.get();
                  report
                      .gauges()
                      .forEach(
                          gauge ->
                              result
                                  .tableOf(gauge)
                                  .ifPresent(table -> declared.add(Series.of(gauge, table))));
                  complete.put(report.name(), result.isComplete());
                }));

    Map<String, Boolean> synced = new TreeMap<>();
    parts
        .sources()
        .forEach(
            source ->
                synced.merge(
                    source.name(),
                    source.state() == SourceStatus.State.SYNCED,
                    Boolean::logicalAnd));
    Map<String, MetricSnapshot> byName = new HashMap<>();
    Stream.of(
            List.of(flags(Gauge.SOURCE_SYNCED, synced), flags(Gauge.REPORT_COMPLETE, complete)),
            others.get(),
            declared)
        .flatMap(List::stream)
        .forEach(metric -> byName.putIfAbsent(metric.getMetadata().getPrometheusName(), metric));
    MetricSnapshots metrics = new MetricSnapshots(byName.values());
    return Reply.of(
        200,
        PrometheusTextFormatWriter.CONTENT_TYPE,
        out -> PrometheusTextFormatWriter.create().write(out, metrics));
  }

  /**
   * A report's columns are a plugin's code, whose failure must not cost the other reports' gauges.
   */
  private void attempt(Report report, Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | LinkageError e) {
      boolean isBug =
          !(e instanceof PlimsollException known)
              || known.code() == PlimsollException.Code.PLUGIN_FAILED;
      LOG.log(
          isBug && warnedOf.add(report) ? Level.WARNING : Level.DEBUG,
          "some gauges of " + report + " are missing",
          e);
    }
  }

  private static MetricSnapshot flags(Gauge gauge, Map<String, Boolean> flags) {
    return Series.of(
        gauge,
        Table.of(List.copyOf(flags.entrySet()))
            .column(gauge.labels().get(0), Unit.TEXT, Map.Entry::getKey)
            .column(gauge.column(), Unit.COUNT, Map.Entry::getValue));
  }
}
