package dev.plimsoll.reports.internal.node;

import dev.plimsoll.api.k8s.NodeSummary;
import dev.plimsoll.api.k8s.NodeSummary.Amounts;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.reports.internal.cluster.Shapes;
import dev.plimsoll.reports.internal.output.Page;
import dev.plimsoll.reports.internal.output.Table;
import dev.plimsoll.reports.internal.output.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The answer of {@code plimsoll nodes}, for a person: a line for each node and resource in play.
 */
record NodesPage(List<NodeRow> nodes, Page page) {
  private static final int BAR = 10;

  private record Line(NodeRow node, boolean first, String resource, Amounts amounts) {
    String human(Optional<Quantity> amount) {
      return amount.map(ResourceUnit.of(resource)::human).orElse(Units.UNKNOWN);
    }

    Optional<Double> requested() {
      return ResourceUnit.share(Optional.of(amounts.requests()), amounts.allocatable());
    }

    Optional<Double> limited() {
      return ResourceUnit.share(Optional.of(amounts.limits()), amounts.allocatable());
    }

    Optional<Double> used() {
      return ResourceUnit.share(amounts.used(), amounts.capacity());
    }
  }

  private record PodLine(NodeRow node, NodeSummary.Pod pod, boolean first, String resource) {
    String human(Map<String, Quantity> side) {
      return Optional.ofNullable(side.get(resource))
          .map(ResourceUnit.of(resource)::human)
          .orElse(Units.UNKNOWN);
    }
  }

  void write() {
    if (nodes.isEmpty()) {
      page.line("No nodes were found.");
      return;
    }
    NodeRow total = NodeRow.total(nodes);
    List<Line> lines =
        Stream.concat(nodes.stream(), nodes.size() > 1 ? Stream.of(total) : Stream.empty())
            .flatMap(NodesPage::lines)
            .toList();
    Table<Line> table =
        new Table<>(lines)
            .left("NODE", line -> line.first ? line.node.name() : "")
            .right("PODS", line -> line.first ? pods(line.node) : "")
            .left("RESOURCE", Line::resource)
            .right("ALLOCATABLE", line -> line.human(line.amounts.allocatable()))
            .right(
                "REQUESTS",
                line ->
                    line.human(Optional.of(line.amounts.requests())) + percent(line.requested()))
            .left("", line -> Units.bar(line.requested().orElse(0.0), BAR))
            .right(
                "LIMITS",
                line -> line.human(Optional.of(line.amounts.limits())) + percent(line.limited()));
    if (total.podsWithoutUsage() < total.podCount()) {
      table
          .right("USED", line -> line.human(line.amounts.used()) + percent(line.used()))
          .left("", line -> Units.bar(line.used().orElse(0.0), BAR));
    }
    page.table(table).gap();
    if (lines.stream()
        .flatMap(line -> Stream.of(line.requested(), line.limited(), line.used()))
        .flatMap(Optional::stream)
        .anyMatch(share -> share > 1)) {
      page.line("! is overcommitted: more than the node has.");
    }
    if (total.podsWithoutUsage() > 0) {
      page.line(
          "Usage is not known for "
              + Units.count(total.podsWithoutUsage())
              + " of "
              + Units.count(total.podCount())
              + " pods.");
    }
    nodes.stream()
        .flatMap(node -> node.reasons().stream())
        .distinct()
        .limit(10)
        .forEach(reason -> Shapes.write(reason, page));
    writePods();
  }

  private void writePods() {
    List<PodLine> lines = new ArrayList<>();
    nodes.forEach(
        node ->
            node.pods()
                .forEach(
                    pod ->
                        node.resources().keySet().stream()
                            .filter(
                                resource ->
                                    resource.equals("cpu")
                                        || Stream.of(pod.requests(), pod.limits(), pod.used())
                                            .anyMatch(side -> side.containsKey(resource)))
                            .forEach(
                                resource ->
                                    lines.add(
                                        new PodLine(
                                            node, pod, resource.equals("cpu"), resource)))));
    page.gap()
        .table(
            new Table<>(lines)
                .left("NODE", line -> line.first ? line.node.name() : "")
                .left(
                    "POD",
                    line ->
                        line.first ? line.pod.ref().namespace() + "/" + line.pod.ref().name() : "")
                .left("RESOURCE", PodLine::resource)
                .right("REQUESTS", line -> line.human(line.pod.requests()))
                .right("LIMITS", line -> line.human(line.pod.limits()))
                .right("USED", line -> line.human(line.pod.used()))
                .left(
                    "RULE",
                    line -> String.join(" + ", NodesResult.rules(line.pod, line.resource))));
  }

  private static Stream<Line> lines(NodeRow node) {
    return node.resources().entrySet().stream()
        .filter(entry -> isInPlay(entry.getKey(), entry.getValue()))
        .map(
            entry ->
                new Line(node, entry.getKey().equals("cpu"), entry.getKey(), entry.getValue()));
  }

  /** An idle GPU is worth a line, and an idle disk is not. */
  private static boolean isInPlay(String resource, Amounts amounts) {
    Optional<Quantity> offered = amounts.allocatable().filter(any -> !resource.endsWith("storage"));
    return resource.matches("cpu|memory")
        || Stream.of(
                Optional.of(amounts.requests()),
                Optional.of(amounts.limits()),
                amounts.used(),
                offered)
            .flatMap(Optional::stream)
            .anyMatch(amount -> amount.signum() > 0);
  }

  private static String pods(NodeRow node) {
    return node.podCount()
        + (node.podCapacity().isPresent() ? "/" + node.podCapacity().getAsLong() : "");
  }

  private static String percent(Optional<Double> share) {
    String number =
        share.map(known -> known > 99.99 ? ">99x" : Math.round(100 * known) + "%").orElse("");
    return "%6s%s".formatted(number, share.orElse(0.0) > 1 ? "!" : " ");
  }
}
