package dev.plimsoll.k8s.capacity.internal;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.report.ResourceUnit;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.report.View;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** {@code plimsoll capacity}, for a person: a line for each group and each resource in play. */
record GroupsView(Groups groups) {
  private static final int BAR = 10;
  private static final int MOST_NOTES = 10;

  void write(View view) {
    if (groups.all().isEmpty()) {
      view.line(groups.by().isOfNodes() ? "No nodes were found." : "No pods were found on nodes.");
      return;
    }
    List<GroupLine> lines = new ArrayList<>(groups.lines());
    if (groups.all().size() > 1 && view.hasHeadings()) {
      lines.addAll(groups.linesOf(groups.total()));
    }
    lines.removeIf(line -> !view.isWide() && !line.isInPlay());
    view.rows(table(lines)).gap();

    Group total = groups.total();
    if (!total.usableNodes().equals(total.nodes())) {
      view.line("Nodes that are cordoned or not ready add their pods, but no room.");
    }
    writeNotesOnPools(view);
    if (lines.stream().anyMatch(GroupLine::isUsedPartial)) {
      view.line("+ is usage that covers only some of the pods.");
    }
    groups.lines().stream()
        .filter(line -> line.overflows().orElse(false))
        .limit(MOST_NOTES)
        .forEach(
            line ->
                view.line(
                    "%s would overflow: it would request %s of %s, and has %s."
                        .formatted(
                            nameOf(line.group()),
                            human(line, line.proposedRequests()),
                            line.resource(),
                            human(line, line.allocatable()))));
    groups.reasons().stream().limit(MOST_NOTES).forEach(view::reason);
  }

  private void writeNotesOnPools(View view) {
    for (Group group : groups.all()) {
      long slots = group.podCapacity().orElse(0L);
      if (slots > 0 && group.freePodSlots().orElse(0L) == 0) {
        view.line(
            "%s is full, with %,d of %,d pod slots taken.".formatted(nameOf(group), slots, slots));
      }
    }
    if (groups.all().stream().anyMatch(group -> group.name().equals(Optional.of(Groups.VIRTUAL)))) {
      view.line("Virtual nodes are left out of the total.");
    }
    if (groups.by().text().equals("pool")
        && groups.all().stream()
            .allMatch(group -> group.name().orElse(Groups.VIRTUAL).equals(Groups.VIRTUAL))) {
      view.line("No node has a pool label that is known. Name yours with --by node-label:KEY.");
    }
  }

  private Table<GroupLine> table(List<GroupLine> lines) {
    Table<GroupLine> table =
        Table.of(lines)
            .column("name", Unit.TEXT, line -> nameOf(line.group()))
            .titled(groups.by().title())
            .grouping();
    table = groups.by().isOfNodes() ? ofNodes(table) : ofPods(table);
    if (groups.total().podsWithoutUsage() < groups.total().podCount()) {
      table =
          table.column(
              "used",
              Unit.COUNT,
              line -> human(line, line.used()) + (line.isUsedPartial() ? "+" : ""));
    }
    return groups.withVpa() ? withProposals(table) : table;
  }

  private static Table<GroupLine> ofNodes(Table<GroupLine> table) {
    return table
        .column(
            "usable",
            Unit.COUNT,
            line -> line.group().usableNodes().orElse(0) + "/" + line.group().nodes().orElse(0))
        .grouping()
        .column(
            "pods",
            Unit.COUNT,
            line ->
                line.group().podCount()
                    + line.group().podCapacity().map(slots -> "/" + slots).orElse(""))
        .grouping()
        .column("resource", Unit.TEXT, GroupLine::resource)
        .column("allocatable", Unit.COUNT, line -> human(line, line.allocatable()))
        .column(
            "requests", Unit.COUNT, line -> withShare(line, line.requests(), line.allocatable()))
        .column(
            "",
            Unit.TEXT,
            line ->
                Unit.bar(ResourceUnit.share(line.requests(), line.allocatable()).orElse(0.0), BAR))
        .column("unrequested", Unit.COUNT, line -> human(line, line.unrequested()))
        .column("largestPod", Unit.TEXT, GroupsView::largestPod)
        .column("limits", Unit.COUNT, line -> human(line, line.limits()));
  }

  private Table<GroupLine> ofPods(Table<GroupLine> start) {
    Table<GroupLine> table =
        start
            .column("pods", Unit.COUNT, line -> line.group().podCount())
            .grouping()
            .column("resource", Unit.TEXT, GroupLine::resource);
    if (groups.quotas().map(Map::isEmpty).orElse(true)) {
      return table
          .column("requests", Unit.COUNT, line -> human(line, line.requests()))
          .column("limits", Unit.COUNT, line -> human(line, line.limits()));
    }
    return table
        .column(
            "requests", Unit.COUNT, line -> withShare(line, line.requests(), line.requestsQuota()))
        .column("requestsQuota", Unit.COUNT, line -> human(line, line.requestsQuota()))
        .titled("QUOTA")
        .column("limits", Unit.COUNT, line -> withShare(line, line.limits(), line.limitsQuota()))
        .column("limitsQuota", Unit.COUNT, line -> human(line, line.limitsQuota()))
        .titled("QUOTA");
  }

  private static Table<GroupLine> withProposals(Table<GroupLine> table) {
    return table
        .column(
            "proposed",
            Unit.COUNT,
            line ->
                withShare(
                    line, line.proposedRequests(), line.allocatable().or(line::requestsQuota)))
        .column("saved", Unit.COUNT, line -> human(line, line.saved()));
  }

  /** Gives the most of a resource that a pod could request, and the CPU or memory beside it. */
  private static String largestPod(GroupLine line) {
    String beside =
        line.group()
            .largestRoom(line.resource())
            .map(
                room ->
                    switch (line.resource()) {
                      case Group.CPU -> " with " + ResourceUnit.BYTES.human(room.of(Group.MEMORY));
                      case Group.MEMORY ->
                          " with " + ResourceUnit.NANOCORES.human(room.of(Group.CPU)) + " cpu";
                      default -> "";
                    })
            .orElse("");
    return human(line, line.largestRequest()) + beside;
  }

  private static String nameOf(Group group) {
    return group.name().orElse("(none)");
  }

  private static String withShare(
      GroupLine line, Optional<Quantity> part, Optional<Quantity> whole) {
    return human(line, part) + ResourceUnit.percent(ResourceUnit.share(part, whole));
  }

  private static String human(GroupLine line, Optional<Quantity> amount) {
    return amount.map(line.unit()::human).orElse("-");
  }
}
