package dev.plimsoll.micrometer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.report.Gauge;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.testkit.FakeCluster;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlimsollMetricsTest {
  private static final ResourceKind POD = ResourceKind.of("", "Pod");

  private static final class Census implements Plugin {
    @Override
    public String name() {
      return "census";
    }

    @Override
    public List<Report> reports() {
      return List.of(
          Report.named("census", "Counts pods.")
              .reads(Report.Source.OBJECTS)
              .gauge(Gauge.of("pods", "Pods.", "pods", "namespace"))
              .gauge(Gauge.of("pods_total", "Pods.", "pods"))
              .fromTable(
                  (arguments, context) ->
                      Table.of(context.listers().lister(POD, Projection.NONE).all())
                          .column("namespace", Unit.TEXT, KubeObject::namespace)
                          .column("pods", Unit.COUNT, pod -> 1)));
    }
  }

  private final FakeCluster cluster = new FakeCluster();
  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final Plimsoll.Builder host = Plimsoll.builder().plugin(cluster).plugin(new Census());

  private void awaitMeters(String... expected) {
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () ->
                assertThat(registry.getMeters())
                    .map(
                        meter ->
                            "%s %s%s %.0f"
                                .formatted(
                                    meter.getId().getType(),
                                    meter.getId().getName(),
                                    meter.getId().getTags(),
                                    meter.measure().iterator().next().getValue()))
                    .containsExactlyInAnyOrder(expected));
  }

  @Test
  void seriesComeAndGoWithTheirSubjectsAndSayWhenTheyAreStale() {
    cluster.put(POD, "shop", "a", Map.of());
    cluster.put(POD, "shop", "b", Map.of());
    cluster.put(POD, "bank", "c", Map.of());
    try (Plimsoll plimsoll = host.start();
        PlimsollMetrics metrics = new PlimsollMetrics(plimsoll, Duration.ofMillis(10), "census")) {
      metrics.bindTo(registry);
      awaitMeters(
          "GAUGE pods[tag(namespace=shop)] 2",
          "GAUGE pods[tag(namespace=bank)] 1",
          "COUNTER pods_total[] 3",
          "GAUGE plimsoll_report_complete[tag(report=census)] 1",
          "GAUGE plimsoll_source_synced[tag(source=Pod)] 1");

      cluster.delete(POD, "bank", "c");
      cluster.fail(new PlimsollException(PlimsollException.Code.UNAVAILABLE, "down"));
      awaitMeters(
          "GAUGE pods[tag(namespace=shop)] 2",
          "COUNTER pods_total[] 2",
          "GAUGE plimsoll_report_complete[tag(report=census)] 0",
          "GAUGE plimsoll_source_synced[tag(source=Pod)] 0");
    }
    assertThat(registry.getMeters()).isEmpty();
  }

  @Test
  void aReportThatFailsHasNoSeriesAndSaysSo() {
    cluster.fail(new PlimsollException(PlimsollException.Code.DENIED, "no"));
    try (Plimsoll plimsoll = host.start();
        PlimsollMetrics metrics = new PlimsollMetrics(plimsoll, Duration.ofMillis(10), "census")) {
      metrics.bindTo(registry);
      awaitMeters(
          "GAUGE plimsoll_report_complete[tag(report=census)] 0",
          "GAUGE plimsoll_source_synced[tag(source=Pod)] 0");
    }
  }

  @Test
  void anUnknownReportIsRefusedWithTheKnownOnes() {
    try (Plimsoll plimsoll = host.start()) {
      assertThatThrownBy(() -> new PlimsollMetrics(plimsoll, Duration.ofSeconds(1), "cencus"))
          .hasMessageContainingAll("cencus", "[census");
    }
  }
}
