package dev.plimsoll.server.internal.http;

import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The samples of one scrape. Nothing is kept between scrapes, so a series goes with its subject.
 */
final class Samples {
  private final Map<String, GaugeSnapshot.Builder> gauges = new TreeMap<>();
  private final Map<String, CounterSnapshot.Builder> counters = new TreeMap<>();

  /** Labels are names and values in turn. */
  void gauge(String name, String help, double value, String... labels) {
    gauges
        .computeIfAbsent(
            name, absent -> GaugeSnapshot.builder().name("plimsoll_" + name).help(help))
        .dataPoint(
            GaugeSnapshot.GaugeDataPointSnapshot.builder()
                .value(value)
                .labels(Labels.of(labels))
                .build());
  }

  void counter(String name, String help, double value, String... labels) {
    counters
        .computeIfAbsent(
            name, absent -> CounterSnapshot.builder().name("plimsoll_" + name).help(help))
        .dataPoint(
            CounterSnapshot.CounterDataPointSnapshot.builder()
                .value(value)
                .labels(Labels.of(labels))
                .build());
  }

  Stream<MetricSnapshot> snapshots() {
    return Stream.concat(
        gauges.values().stream().map(GaugeSnapshot.Builder::build),
        counters.values().stream().map(CounterSnapshot.Builder::build));
  }
}
