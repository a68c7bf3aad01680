package dev.plimsoll.k8s.nodes.internal.report;

import dev.plimsoll.api.k8s.NodeSummary;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.report.NodeRow;
import dev.plimsoll.k8s.model.report.ResourceUnit;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One resource of one pod. */
record PodLine(NodeRow node, NodeSummary.Pod pod, String resource) {
  /** The columns of one resource in JSON. */
  static final Table<PodLine> AMOUNTS = withAmounts(Table.of(List.of()));

  static List<PodLine> of(List<NodeRow> nodes) {
    List<PodLine> lines = new ArrayList<>();
    for (NodeRow node : nodes) {
      for (NodeSummary.Pod pod : node.pods()) {
        node.resources().keySet().forEach(resource -> lines.add(new PodLine(node, pod, resource)));
      }
    }
    return lines;
  }

  /** Returns the lines in exact units, as CSV has them. */
  static Table<PodLine> table(List<NodeRow> nodes) {
    return withAmounts(
            Table.of(of(nodes))
                .column("node", Unit.TEXT, line -> line.node.name())
                .column("namespace", Unit.TEXT, line -> line.pod.ref().namespace())
                .column("name", Unit.TEXT, line -> line.pod.ref().name())
                .column("uid", Unit.TEXT, line -> Fields.unlessEmpty(line.pod.ref().uid()))
                .column("resource", Unit.TEXT, PodLine::resource))
        .about(line -> line.pod.ref());
  }

  private static Table<PodLine> withAmounts(Table<PodLine> table) {
    return table
        .column("unit", Unit.TEXT, PodLine::unit)
        .column(
            "requests",
            Unit.COUNT,
            line -> line.unit().exact(line.in(line.pod.requests()).orElse(Quantity.ZERO)))
        .column(
            "limits",
            Unit.COUNT,
            line -> line.unit().exact(line.in(line.pod.limits()).orElse(Quantity.ZERO)))
        .column("used", Unit.COUNT, line -> line.in(line.pod.used()).map(line.unit()::exact))
        .column("rules", Unit.TEXT, PodLine::rules);
  }

  ResourceUnit unit() {
    return ResourceUnit.of(resource);
  }

  Optional<Quantity> in(Map<String, Quantity> amounts) {
    return Optional.ofNullable(amounts.get(resource));
  }

  List<NodeSummary.Rule> rules() {
    return pod.rules().getOrDefault(resource, Set.of()).stream().sorted().toList();
  }

  /** Returns whether a person would care for it. Every pod has a line for its cpu. */
  boolean isInPlay() {
    return resource.equals("cpu")
        || Stream.of(pod.requests(), pod.limits(), pod.used())
            .anyMatch(side -> side.containsKey(resource));
  }
}
