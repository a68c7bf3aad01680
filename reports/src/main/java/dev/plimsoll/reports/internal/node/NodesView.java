package dev.plimsoll.reports.internal.node;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.report.View;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** {@code plimsoll nodes}, for a person: a line for each node and each resource that is in play. */
record NodesView(List<NodeRow> nodes, boolean withPods) {
  private static final int BAR = 10;
  private static final int MOST_REASONS = 10;

  void write(View view) {
    if (nodes.isEmpty()) {
      view.line("No nodes were found.");
      return;
    }
    NodeRow total = NodeRow.total(nodes);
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
    (withPods ? view.table(table) : view.rows(table)).gap();
    if (lines.stream()
        .flatMap(line -> Stream.of(line.requested(), line.limited(), line.used()))
        .anyMatch(share -> share.orElse(0.0) > 1)) {
      view.line("! is overcommitted: more than the node has.");
    }
    if (total.podsWithoutUsage() > 0) {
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
                line -> line.unit().human(line.amounts().requests()) + percent(line.requested()))
            .column("", Unit.TEXT, line -> Unit.bar(line.requested().orElse(0.0), BAR))
            .column(
                "unrequested",
                Unit.COUNT,
                line -> line.amounts().unrequested().map(line.unit()::human))
            .wide()
            .column(
                "limits",
                Unit.COUNT,
                line -> line.unit().human(line.amounts().limits()) + percent(line.limited()));
    return !withUsage
        ? table
        : table
            .column(
                "used",
                Unit.COUNT,
                line ->
                    line.amounts().used().map(line.unit()::human).orElse("-")
                        + percent(line.used()))
            .column("", Unit.TEXT, line -> Unit.bar(line.used().orElse(0.0), BAR));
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

  private static String percent(Optional<Double> share) {
    String number =
        share.map(known -> known > 99.99 ? ">99x" : Math.round(100 * known) + "%").orElse("");
    return "%6s%s".formatted(number, share.orElse(0.0) > 1 ? "!" : " ");
  }
}
