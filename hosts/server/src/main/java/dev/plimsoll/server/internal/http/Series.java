package dev.plimsoll.server.internal.http;

import dev.plimsoll.spi.report.Column;
import dev.plimsoll.spi.report.Gauge;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads a gauge's samples from a table. Nothing is kept between scrapes, so a series goes with its
 * subject.
 */
final class Series {
  /** Four resources on each of Kubernetes' 5,000 nodes make 20,000. */
  private static final int MOST_SERIES = 100_000;

  private Series() {}

  /**
   * Returns the metric.
   *
   * @throws IllegalArgumentException if the table lacks a column, or has too many series
   */
  static <T> MetricSnapshot of(Gauge gauge, Table<T> table) {
    Column<T> value = column(table, gauge.column());
    List<Column<T>> labels = gauge.labels().stream().map(label -> column(table, label)).toList();
    Map<Labels, Double> samples = new HashMap<>();
    for (T row : table.rows()) {
      Object amount =
          value.value(row) instanceof Boolean flag ? (Object) (flag ? 1 : 0) : value.value(row);
      if (amount instanceof Number known) {
        List<String> texts =
            labels.stream()
                .map(label -> label.value(row) == null ? "" : Unit.TEXT.format(label.value(row)))
                .toList();
        samples.merge(Labels.of(gauge.labels(), texts), known.doubleValue(), Double::sum);
      }
      if (samples.size() > MOST_SERIES) {
        throw new IllegalArgumentException(gauge.name() + " has over " + MOST_SERIES + " series");
      }
    }
    return gauge.name().endsWith("_total") ? counter(gauge, samples) : gauge(gauge, samples);
  }

  private static MetricSnapshot gauge(Gauge gauge, Map<Labels, Double> samples) {
    GaugeSnapshot.Builder metric = GaugeSnapshot.builder().name(gauge.name()).help(gauge.help());
    samples.forEach(
        (labels, value) ->
            metric.dataPoint(
                GaugeSnapshot.GaugeDataPointSnapshot.builder()
                    .labels(labels)
                    .value(value)
                    .build()));
    return metric.build();
  }

  private static MetricSnapshot counter(Gauge gauge, Map<Labels, Double> samples) {
    CounterSnapshot.Builder metric =
        CounterSnapshot.builder().name(gauge.name().replaceFirst("_total$", "")).help(gauge.help());
    samples.forEach(
        (labels, value) ->
            metric.dataPoint(
                CounterSnapshot.CounterDataPointSnapshot.builder()
                    .labels(labels)
                    .value(value)
                    .build()));
    return metric.build();
  }

  private static <T> Column<T> column(Table<T> table, String field) {
    return table.columns().stream()
        .filter(column -> column.field().equals(field))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("its table has no column " + field));
  }
}
