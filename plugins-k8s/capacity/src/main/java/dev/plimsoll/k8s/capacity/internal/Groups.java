package dev.plimsoll.k8s.capacity.internal;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.report.ResourceUnit;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.resolver.Reason;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The cluster, divided by one grouping.
 *
 * @param all by name, with the nameless one last
 * @param quotas by namespace, if that is the grouping and they could be read
 * @param workloads the workload that each group is named after, if that is the grouping
 * @param proposals whether the groups have proposed requests
 * @param reasons what there is to know about the figures
 */
record Groups(
    Grouping by,
    List<Group> all,
    Group total,
    Optional<Map<String, NamespaceQuotas>> quotas,
    Map<String, ObjectRef> workloads,
    Proposals proposals,
    List<Reason> reasons) {
  enum Proposals {
    NOT_ASKED,
    KNOWN,
    UNKNOWN
  }

  static final String TOTAL = "(total)";

  /** The group of the virtual nodes, whose vast capacity is no part of the total. */
  static final String VIRTUAL = "(virtual)";

  /** Returns a group's quotas. */
  NamespaceQuotas quotasOf(Group group) {
    return quotas.flatMap(known -> group.name().map(known::get)).orElse(NamespaceQuotas.NONE);
  }

  /** Returns a line for each of a group's resources. */
  List<GroupLine> linesOf(Group group) {
    NamespaceQuotas own = quotasOf(group);
    return group.resourcesAnd(own.resources()).stream()
        .map(resource -> new GroupLine(group, resource, own, proposals == Proposals.KNOWN))
        .toList();
  }

  List<GroupLine> lines() {
    return all.stream().flatMap(group -> linesOf(group).stream()).toList();
  }

  boolean withVpa() {
    return proposals != Proposals.NOT_ASKED;
  }

  /** Returns the rows of the CSV, in cores and GiB. */
  Table<GroupLine> spreadsheet() {
    Table<GroupLine> table =
        Table.of(lines())
            .column("name", Unit.TEXT, line -> line.group().name())
            .column("nodes", Unit.COUNT, line -> line.group().nodes())
            .column("usableNodes", Unit.COUNT, line -> line.group().usableNodes())
            .column("podCount", Unit.COUNT, line -> line.group().podCount())
            .column("podsWithoutUsage", Unit.COUNT, line -> line.group().podsWithoutUsage())
            .column("resource", Unit.TEXT, GroupLine::resource)
            .column("unit", Unit.TEXT, line -> line.unit().spreadsheetName());
    return withFigures(table, ResourceUnit::forSpreadsheet);
  }

  private Table<GroupLine> withFigures(
      Table<GroupLine> start, BiFunction<ResourceUnit, Quantity, Number> convert) {
    Map<String, Function<GroupLine, Optional<Quantity>>> figures = new LinkedHashMap<>();
    figures.put("allocatable", GroupLine::allocatable);
    figures.put("requests", GroupLine::requests);
    figures.put("limits", GroupLine::limits);
    figures.put("used", GroupLine::used);
    figures.put("unrequested", GroupLine::unrequested);
    if (by.isOfNodes()) {
      figures.put("largestRequest", GroupLine::largestRequest);
    } else if (by.kind() == Grouping.Kind.NAMESPACE) {
      figures.put("requestsQuota", GroupLine::requestsQuota);
      figures.put("limitsQuota", GroupLine::limitsQuota);
    }
    if (withVpa()) {
      figures.put("proposedRequests", GroupLine::proposedRequests);
      figures.put("saved", GroupLine::saved);
    }
    Table<GroupLine> table = start;
    for (Map.Entry<String, Function<GroupLine, Optional<Quantity>>> figure : figures.entrySet()) {
      table =
          table.column(
              figure.getKey(),
              Unit.DECIMAL,
              line ->
                  figure.getValue().apply(line).map(amount -> convert.apply(line.unit(), amount)));
    }
    table = table.column("usedIsPartial", Unit.TEXT, GroupLine::isUsedPartial);
    return withVpa() && by.isOfNodes()
        ? table.column("overflows", Unit.TEXT, GroupLine::overflows)
        : table;
  }

  Fields toJson() {
    Table<GroupLine> exact =
        withFigures(
            Table.<GroupLine>of(List.of()).column("unit", Unit.TEXT, GroupLine::unit),
            ResourceUnit::exact);
    return new Fields()
        .put("by", by.text())
        .put("groups", Lists.transform(all, group -> named(group).putAll(figures(group, exact))))
        .put("total", figures(total, exact))
        .put("reasons", reasons);
  }

  private Fields named(Group group) {
    Fields json = new Fields().put("name", group.name());
    return switch (by.kind()) {
      case WORKLOAD -> json.put("workload", group.name().map(workloads::get));
      case NAMESPACE -> json.put("quotas", quotas.map(any -> quotasOf(group).toJson()));
      case NODE_LABEL -> json.put("selector", group.selector());
      case POD_LABEL -> json;
    };
  }

  private Fields figures(Group group, Table<GroupLine> exact) {
    Fields resources = new Fields();
    linesOf(group).forEach(line -> resources.put(line.resource(), exact.fieldsOf(line)));
    Fields json =
        new Fields()
            .put("nodes", group.nodes())
            .put("usableNodes", group.usableNodes())
            .put("podCount", group.podCount())
            .put("podsWithoutUsage", group.podsWithoutUsage())
            .put("resources", resources);
    return by.isOfNodes()
        ? json.put("podCapacity", group.podCapacity())
            .put("freePodSlots", group.freePodSlots())
            .put("largestPods", largestPods(group))
        : json;
  }

  /** The most CPU and the most memory may be left on different nodes, so there may be two. */
  private static List<Fields> largestPods(Group group) {
    return Stream.of(Group.CPU, Group.MEMORY)
        .flatMap(resource -> group.largestRoom(resource).stream())
        .distinct()
        .map(
            room ->
                new Fields()
                    .put("node", room.node())
                    .put(Group.CPU, ResourceUnit.NANOCORES.exact(room.of(Group.CPU)))
                    .put(Group.MEMORY, ResourceUnit.BYTES.exact(room.of(Group.MEMORY))))
        .toList();
  }
}
