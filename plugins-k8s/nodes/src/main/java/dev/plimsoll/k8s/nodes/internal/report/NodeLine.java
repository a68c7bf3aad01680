package dev.plimsoll.k8s.nodes.internal.report;

import dev.plimsoll.api.k8s.NodeSummary;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.report.NodeRow;
import dev.plimsoll.k8s.model.report.ResourceUnit;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One resource of one node. */
record NodeLine(NodeRow node, String resource, NodeSummary.Amounts amounts) {
  /** The columns of one resource in JSON. */
  static final Table<NodeLine> AMOUNTS = withAmounts(Table.of(List.of()));

  static List<NodeLine> of(List<NodeRow> nodes) {
    List<NodeLine> lines = new ArrayList<>();
    nodes.forEach(
        node ->
            node.resources()
                .forEach((resource, amounts) -> lines.add(new NodeLine(node, resource, amounts))));
    return lines;
  }

  /** Returns the lines in exact units, as CSV has them. */
  static Table<NodeLine> table(List<NodeLine> lines) {
    return withAmounts(
            Table.of(lines)
                .column("node", Unit.TEXT, line -> line.node.name())
                .column("podCount", Unit.COUNT, line -> line.node.podCount())
                .column("podsWithoutUsage", Unit.COUNT, line -> line.node.podsWithoutUsage())
                .column("resource", Unit.TEXT, NodeLine::resource))
        .column("usedIsPartial", Unit.TEXT, NodeLine::isUsedPartial)
        .column("ready", Unit.TEXT, line -> line.node.ready())
        .column("schedulable", Unit.TEXT, line -> line.node.schedulable())
        .column("taints", Unit.TEXT, line -> line.node.spelledTaints())
        .about(line -> line.node.ref());
  }

  private static Table<NodeLine> withAmounts(Table<NodeLine> table) {
    return table
        .column("unit", Unit.TEXT, NodeLine::unit)
        .column("capacity", Unit.COUNT, line -> line.amounts.capacity().map(line.unit()::exact))
        .column(
            "allocatable", Unit.COUNT, line -> line.amounts.allocatable().map(line.unit()::exact))
        .column("requests", Unit.COUNT, line -> line.unit().exact(line.amounts.requests()))
        .column("limits", Unit.COUNT, line -> line.unit().exact(line.amounts.limits()))
        .column(
            "unrequested", Unit.COUNT, line -> line.amounts.unrequested().map(line.unit()::exact))
        .column("used", Unit.COUNT, line -> line.amounts.used().map(line.unit()::exact))
        .column("unused", Unit.COUNT, line -> line.amounts.unused().map(line.unit()::exact));
  }

  /** Returns the lines in cores, bytes and units, as metrics have them. */
  static Table<NodeLine> gauges(List<NodeLine> lines) {
    return Table.of(lines)
        .column("node", Unit.TEXT, line -> line.node.name())
        .column("resource", Unit.TEXT, NodeLine::resource)
        .column("allocatable", Unit.DECIMAL, line -> line.sample(line.amounts.allocatable()))
        .column("requests", Unit.DECIMAL, line -> line.sample(Optional.of(line.amounts.requests())))
        .column("limits", Unit.DECIMAL, line -> line.sample(Optional.of(line.amounts.limits())))
        .column("used", Unit.DECIMAL, line -> line.sample(line.amounts.used()));
  }

  /** A resource that the node does not offer has no series while it is 0. */
  private Optional<BigDecimal> sample(Optional<Quantity> amount) {
    return amount
        .filter(known -> known.signum() > 0 || amounts.allocatable().isPresent())
        .map(Quantity::amount);
  }

  boolean isUsedPartial() {
    return node.partlyUsed().contains(resource);
  }

  ResourceUnit unit() {
    return ResourceUnit.of(resource);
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

  /**
   * Returns whether a person would care for it. An idle GPU is worth a line, and an idle disk is
   * not.
   */
  boolean isInPlay() {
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
}
