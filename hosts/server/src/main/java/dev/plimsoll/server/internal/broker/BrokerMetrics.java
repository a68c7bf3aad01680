package dev.plimsoll.server.internal.broker;

import dev.plimsoll.core.MetadataFeed;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.UnknownSnapshot;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;

/** Those of k8s-metacollector's metrics that have a meaning here, under its names. */
public final class BrokerMetrics {
  private record Series(String kind, MetadataFeed.Change change) {}

  private final MetadataFeed feed;
  private final Map<Series, LongAdder> dispatched = new ConcurrentHashMap<>();
  private final Histogram waits =
      Histogram.builder()
          .name("meta_collector_broker_queue_duration_seconds")
          .help("How long an event waited for its subscriber.")
          .labelNames("name")
          .classicOnly()
          .withoutExemplars()
          .build();

  public BrokerMetrics(MetadataFeed feed) {
    this.feed = feed;
  }

  void dispatched(MetadataFeed.Event event) {
    dispatched
        .computeIfAbsent(
            new Series(event.object().ref().kind(), event.change()), series -> new LongAdder())
        .increment();
    waits.labelValues("subscribers").observe(event.waited().toNanos() / 1e9);
  }

  public List<MetricSnapshot> collect() {
    // Untyped, because a counter's name would have to end in _total.
    UnknownSnapshot.Builder events =
        UnknownSnapshot.builder()
            .name("meta_collector_broker_dispatched_events")
            .help("Events sent, by kind and type.");
    dispatched.forEach(
        (series, count) ->
            events.dataPoint(
                new UnknownSnapshot.UnknownDataPointSnapshot(
                    count.sum(),
                    Labels.of("kind", series.kind, "type", Payloads.reason(series.change)),
                    null)));
    return List.of(
        events.build(),
        waits.collect(),
        GaugeSnapshot.builder()
            .name("meta_collector_server_subscribers")
            .help("Subscribers to the metadata stream.")
            .dataPoint(
                new GaugeSnapshot.GaugeDataPointSnapshot(feed.subscribers(), Labels.EMPTY, null))
            .build());
  }
}
