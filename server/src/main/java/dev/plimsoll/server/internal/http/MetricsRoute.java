package dev.plimsoll.server.internal.http;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import com.sun.net.httpserver.HttpExchange;
import dev.plimsoll.core.StorageReport;
import dev.plimsoll.core.WriteMeter;
import dev.plimsoll.reports.internal.node.NodeRow;
import dev.plimsoll.reports.internal.vpa.AuditResult;
import dev.plimsoll.server.PlimsollServer.Part;
import dev.plimsoll.server.internal.Parts;
import dev.plimsoll.server.internal.broker.BrokerMetrics;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.StoreMember;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** {@code /metrics}. A part that cannot answer has no series. */
public record MetricsRoute(Parts parts, BrokerMetrics broker) implements Route {
  private static final Logger LOG = System.getLogger(MetricsRoute.class.getName());

  /** The rest are summed under one name. */
  private static final int MOST_NAMESPACES = 200;

  @Override
  public void answer(HttpExchange exchange) throws IOException {
    if (!exchange.getRequestURI().getPath().equals("/metrics")) {
      Route.text(exchange, 404, "there is /metrics");
      return;
    }
    Samples samples = new Samples();
    collect(Part.STORAGE, () -> storage(samples, parts.plimsoll().storage().report()));
    collect(Part.NODES, () -> parts.nodes().rows().forEach(node -> node(samples, node)));
    collect(Part.VPA, () -> findings(samples, parts.audit()));
    parts.sources().stream()
        .collect(
            toMap(
                SourceStatus::name,
                source -> source.state() == SourceStatus.State.SYNCED,
                Boolean::logicalAnd))
        .forEach(
            (name, synced) ->
                samples.gauge(
                    "source_synced",
                    "1 if the picture from this source is current.",
                    synced ? 1 : 0,
                    "source",
                    name));
    MetricSnapshots all =
        new MetricSnapshots(
            Stream.concat(
                    samples.snapshots(),
                    parts.serves(Part.BROKER) ? broker.collect().stream() : Stream.empty())
                .toList());
    PrometheusTextFormatWriter.create()
        .write(Route.begin(exchange, 200, PrometheusTextFormatWriter.CONTENT_TYPE), all);
  }

  private void collect(Part part, Runnable collector) {
    try {
      if (parts.isReady(part)) {
        collector.run();
      }
    } catch (PlimsollException e) {
      LOG.log(Level.DEBUG, "no metrics of " + Parts.nameOf(part), e);
    }
  }

  private void storage(Samples samples, StorageReport report) {
    report
        .byResource()
        .forEach(
            (resource, usage) -> {
              WriteMeter.Writes writes = parts.rates().total(resource);
              samples.gauge(
                  "storage_objects", "Live keys.", (double) usage.objects(), "resource", resource);
              samples.gauge(
                  "storage_key_bytes",
                  "The size of the live keys.",
                  (double) usage.keyBytes(),
                  "resource",
                  resource);
              samples.gauge(
                  "storage_value_bytes",
                  "The size of the live values.",
                  (double) usage.valueBytes(),
                  "resource",
                  resource);
              samples.counter(
                  "storage_writes",
                  "Puts and deletes seen.",
                  (double) writes.count(),
                  "resource",
                  resource);
              samples.counter(
                  "storage_written_bytes",
                  "The size of the values seen written.",
                  (double) writes.bytes(),
                  "resource",
                  resource);
            });
    Map<String, Long> namespaces = new HashMap<>();
    report.byNamespace().entrySet().stream()
        .sorted(comparingLong(entry -> -entry.getValue().valueBytes()))
        .forEach(
            entry ->
                namespaces.merge(
                    namespaces.size() < MOST_NAMESPACES ? entry.getKey() : "(other)",
                    entry.getValue().valueBytes(),
                    Long::sum));
    namespaces.forEach(
        (name, bytes) ->
            samples.gauge(
                "storage_namespace_value_bytes",
                "The size of the live values.",
                bytes.doubleValue(),
                "namespace",
                name));

    StoreFacts facts = report.facts();
    facts
        .quotaBytes()
        .ifPresent(
            bytes ->
                samples.gauge(
                    "storage_quota_bytes", "The size that no member may pass.", (double) bytes));
    facts
        .alarms()
        .forEach(
            alarm ->
                samples.gauge("storage_alarm", "1 while this alarm is raised.", 1, "alarm", alarm));
    facts.members().stream()
        .collect(toMap(StoreMember::endpoint, member -> member, (first, same) -> first))
        .forEach(
            (name, member) -> {
              member
                  .sizeBytes()
                  .ifPresent(
                      bytes ->
                          samples.gauge(
                              "storage_member_size_bytes",
                              "The size of the member's database.",
                              (double) bytes,
                              "member",
                              name));
              member
                  .inUseBytes()
                  .ifPresent(
                      bytes ->
                          samples.gauge(
                              "storage_member_in_use_bytes",
                              "That size less free pages.",
                              (double) bytes,
                              "member",
                              name));
            });
  }

  private static void node(Samples samples, NodeRow node) {
    samples.gauge(
        "node_pods", "Pods that have not finished.", node.podCount(), "node", node.name());
    node.resources()
        .forEach(
            (resource, amounts) ->
                Map.of(
                        "allocatable",
                        amounts.allocatable(),
                        "requests",
                        Optional.of(amounts.requests()),
                        "limits",
                        Optional.of(amounts.limits()),
                        "used",
                        amounts.used())
                    .forEach(
                        (figure, amount) ->
                            amount
                                .filter(
                                    known ->
                                        known.signum() > 0 || amounts.allocatable().isPresent())
                                .ifPresent(
                                    known ->
                                        samples.gauge(
                                            "node_" + figure,
                                            "In cores, bytes or units.",
                                            known.amount().doubleValue(),
                                            "node",
                                            node.name(),
                                            "resource",
                                            resource))));
  }

  private static void findings(Samples samples, AuditResult audit) {
    samples.gauge("vpa_checked", "VPAs in the last audit.", audit.checked());
    audit.findings().stream()
        .collect(
            groupingBy(
                finding ->
                    List.of(finding.reason().code(), finding.isError() ? "error" : "warning"),
                Collectors.counting()))
        .forEach(
            (labels, count) ->
                samples.gauge(
                    "vpa_findings",
                    "Findings of the last audit.",
                    count.doubleValue(),
                    "code",
                    labels.get(0),
                    "severity",
                    labels.get(1)));
  }
}
