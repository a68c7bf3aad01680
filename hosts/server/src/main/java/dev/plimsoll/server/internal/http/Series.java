package dev.plimsoll.server.internal.http;

import dev.plimsoll.spi.report.Gauge;
import dev.plimsoll.spi.report.Table;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.HashMap;
import java.util.Map;

/**
 * Reads a gauge's samples from a table. Nothing is kept between scrapes, so a series goes with its
 * subject.
 */
final class Series {
  private Series() {}

  /**
   * Returns the metric.
   *
   * @throws IllegalArgumentException if the table lacks a column, or has too many series
   */
  static <T> MetricSnapshot of(Gauge gauge, Table<T> table) {
    Map<Labels, Double> samples = new HashMap<>();
    gauge
        .samplesIn(table)
        .forEach((texts, value) -> samples.put(Labels.of(gauge.labels(), texts), value));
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
}
