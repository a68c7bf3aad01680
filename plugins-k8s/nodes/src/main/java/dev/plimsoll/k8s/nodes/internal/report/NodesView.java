package dev.plimsoll.k8s.nodes.internal.report;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.k8s.model.report.NodeRow;
import dev.plimsoll.k8s.model.report.ResourceUnit;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.report.View;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** {@code plimsoll nodes}, for a person: a line for each node and each resource that is in play. */
record NodesView(List<NodeRow> nodes, NodeRow total, boolean withPods) {
  private static final int BAR = 10;
  private static final int MOST_REASONS = 10;

  void write(View view) {
    if (nodes.isEmpty()) {
      view.line("No nodes were found.");
      return;
    }

    List<NodeLine> lines =
        NodeLine.of(
                Stream.concat(
                        nodes.stream(),
                        Stream.of(total).filter(any -> nodes.size() > 1 && view.hasHeadings()))
                    .toList())
            .stream()
            .filter(line -> view.isWide() || line.isInPlay())
            .toList();
    Table<NodeLine> table = table(lines, total.podsWithoutUsage() < total.podCount());
    if (nodes.stream().anyMatch(node -> !node.marks().isEmpty())) {
      table = withMarks(table, view.hasHeadings());
    }
    (withPods ? view.table(table) : view.rows(table)).gap();
    if (lines.stream()
        .flatMap(line -> Stream.of(line.requested(), line.limited(), line.used()))
        .anyMatch(share -> share.orElse(0.0) > 1)) {
      view.line("! is overcommitted: more than the node has.");
    }
    if (lines.stream().anyMatch(NodeLine::isUsedPartial)) {
      view.line("+ is usage that covers only some of the pods.");
    }
    long unusable = nodes.stream().filter(node -> !node.isUsable()).count();
    if (unusable > 0 && nodes.size() > 1) {
      view.line(
          "The total includes the room of %d unusable %s, which `plimsoll capacity` leaves out."
              .formatted(unusable, unusable == 1 ? "node" : "nodes"));
    }
    // With no source of usage, there is no reason to give and nothing is amiss.
    if (total.podsWithoutUsage() > 0
        && nodes.stream().anyMatch(node -> !node.reasons().isEmpty())) {
      view.line(
          "Usage is not known for %s of %s pods."
              .formatted(
                  Unit.COUNT.format(total.podsWithoutUsage()),
                  Unit.COUNT.format(total.podCount())));
    }
    nodes.stream()
        .flatMap(node -> node.reasons().stream())
        .distinct()
        .limit(MOST_REASONS)
        .forEach(view::reason);
    if (withPods) {
      view.gap().rows(pods());
    }
  }

  private static Table<NodeLine> table(List<NodeLine> lines, boolean withUsage) {
    Table<NodeLine> table =
        Table.of(lines)
            .about(line -> line.node().ref())
            .column("node", Unit.TEXT, line -> line.node().name())
            .grouping()
            .column("pods", Unit.COUNT, line -> podCount(line.node()))
            .grouping()
            .column("resource", Unit.TEXT, NodeLine::resource)
            .column(
                "capacity", Unit.COUNT, line -> line.amounts().capacity().map(line.unit()::human))
            .wide()
            .column(
                "allocatable",
                Unit.COUNT,
                line -> line.amounts().allocatable().map(line.unit()::human))
            .column(
                "requests",
                Unit.COUNT,
                line ->
                    line.unit().human(line.amounts().requests())
                        + ResourceUnit.percent(line.requested()))
            .column("", Unit.TEXT, line -> Unit.bar(line.requested().orElse(0.0), BAR))
            .column(
                "unrequested",
                Unit.COUNT,
                line -> line.amounts().unrequested().map(line.unit()::human))
            .wide()
            .column(
                "limits",
                Unit.COUNT,
                line ->
                    line.unit().human(line.amounts().limits())
                        + ResourceUnit.percent(line.limited()));
    return !withUsage
        ? table
        : table
            .column(
                "used",
                Unit.COUNT,
                line ->
                    line.amounts().used().map(line.unit()::human).orElse("-")
                        + (line.isUsedPartial() ? "+" : "")
                        + ResourceUnit.percent(line.used()))
            .column("", Unit.TEXT, line -> Unit.bar(line.used().orElse(0.0), BAR));
  }

  /** A person sees the marks once for each node, and a script on every line. */
  private static Table<NodeLine> withMarks(Table<NodeLine> table, boolean once) {
    Predicate<NodeLine> shown = line -> !once || line.resource().equals("cpu");
    return table
        .column(
            "status",
            Unit.TEXT,
            line -> shown.test(line) ? String.join(",", line.node().marks()) : "")
        .column(
            "taints",
            Unit.TEXT,
            line -> shown.test(line) ? String.join(",", line.node().spelledTaints()) : "")
        .wide();
  }

  private Table<PodLine> pods() {
    return Table.of(PodLine.of(nodes).stream().filter(PodLine::isInPlay).toList())
        .about(line -> line.pod().ref())
        .column("node", Unit.TEXT, line -> line.node().name())
        .grouping()
        .column(
            "pod", Unit.TEXT, line -> line.pod().ref().namespace() + "/" + line.pod().ref().name())
        .grouping()
        .column("resource", Unit.TEXT, PodLine::resource)
        .column(
            "requests", Unit.COUNT, line -> line.in(line.pod().requests()).map(line.unit()::human))
        .column("limits", Unit.COUNT, line -> line.in(line.pod().limits()).map(line.unit()::human))
        .column("used", Unit.COUNT, line -> line.in(line.pod().used()).map(line.unit()::human))
        .column(
            "rule",
            Unit.TEXT,
            line -> line.rules().stream().map(Unit.TEXT::format).collect(joining(" + ")));
  }

  private static String podCount(NodeRow node) {
    return node.podCount()
        + (node.podCapacity().isPresent() ? "/" + node.podCapacity().getAsLong() : "");
  }
}
