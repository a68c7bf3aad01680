package dev.plimsoll.k8s.capacity.internal;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.toSet;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.spi.report.Gauge;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * The gauges of pools. Their number is bounded, whatever the labels and resources of the nodes: the
 * smaller pools are summed as one, and the rarer resources are left out.
 */
final class PoolGauges {
  static final int MOST_POOLS = 50;
  static final int MOST_RESOURCES = 12;

  private static final String POOLS = "pools";
  private static final String AMOUNTS = "amounts";
  private static final String LARGEST = "largest";
  private static final String IN_UNITS = " In cores, bytes or units.";

  static final List<Gauge> ALL =
      List.of(
          Gauge.of("plimsoll_pool_nodes", "Nodes in the pool.", "nodes", "pool").from(POOLS),
          Gauge.of(
                  "plimsoll_pool_usable_nodes",
                  "Nodes that are ready and not cordoned.",
                  "usable",
                  "pool")
              .from(POOLS),
          amount("allocatable", "What its usable nodes offer."),
          amount("requests", "What its pods request."),
          amount("limits", "What its pods are limited to."),
          amount("used", "What its pods are known to use."),
          amount("unrequested", "What is left on its usable nodes."),
          Gauge.of(
                  "plimsoll_pool_largest_request",
                  "The most that one more pod could request." + IN_UNITS,
                  LARGEST,
                  "pool",
                  "resource")
              .from(LARGEST));

  private PoolGauges() {}

  private static Gauge amount(String figure, String help) {
    return Gauge.of("plimsoll_pool_" + figure, help + IN_UNITS, figure, "pool", "resource")
        .from(AMOUNTS);
  }

  /**
   * Returns the result with the gauges' tables. A server sums the rows that have the same labels.
   */
  static Result addTo(Result result, Groups groups) {
    Set<Group> named =
        groups.all().stream()
            .sorted(comparingInt(group -> -group.nodes().orElse(0)))
            .limit(MOST_POOLS)
            .collect(toSet());
    Function<Group, String> pool =
        group -> named.contains(group) ? group.name().orElse("(none)") : "(other)";
    Set<String> resources =
        groups.linesOf(groups.total()).stream()
            .filter(line -> line.allocatable().isPresent() || line.isInPlay())
            .sorted(comparing(line -> !line.isInPlay()))
            .limit(MOST_RESOURCES)
            .map(GroupLine::resource)
            .collect(toSet());
    List<GroupLine> lines =
        groups.lines().stream().filter(line -> resources.contains(line.resource())).toList();
    Function<List<GroupLine>, Table<GroupLine>> labelled =
        rows ->
            Table.of(rows)
                .column("pool", Unit.TEXT, line -> pool.apply(line.group()))
                .column("resource", Unit.TEXT, GroupLine::resource);
    return result
        .withGaugeTable(
            POOLS,
            Table.of(groups.all())
                .column("pool", Unit.TEXT, pool)
                .column("nodes", Unit.COUNT, Group::nodes)
                .column("usable", Unit.COUNT, Group::usableNodes))
        .withGaugeTable(
            AMOUNTS,
            labelled
                .apply(lines)
                .column(
                    "allocatable", Unit.DECIMAL, line -> line.allocatable().map(Quantity::amount))
                .column("requests", Unit.DECIMAL, line -> line.requests().map(Quantity::amount))
                .column("limits", Unit.DECIMAL, line -> line.limits().map(Quantity::amount))
                .column("used", Unit.DECIMAL, line -> line.used().map(Quantity::amount))
                .column(
                    "unrequested", Unit.DECIMAL, line -> line.unrequested().map(Quantity::amount)))
        // A sum of largest requests would mean nothing, so the smaller pools have none.
        .withGaugeTable(
            LARGEST,
            labelled
                .apply(lines.stream().filter(line -> named.contains(line.group())).toList())
                .column(
                    LARGEST, Unit.DECIMAL, line -> line.largestRequest().map(Quantity::amount)));
  }
}
