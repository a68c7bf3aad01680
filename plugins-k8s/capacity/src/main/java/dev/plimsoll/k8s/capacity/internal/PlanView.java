package dev.plimsoll.k8s.capacity.internal;

import static java.util.Comparator.comparingInt;

import dev.plimsoll.api.k8s.Plan;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.report.View;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * A plan for a person: the verdict, the pools, what to do, what to change next, and why nodes stay.
 *
 * @param conditions what has to have happened before the commands are run
 * @param isAimed whether the commands name the cluster that was read
 */
record PlanView(
    Plan plan,
    Table<Plan.Pool> pools,
    List<String> commands,
    List<String> conditions,
    boolean isAimed) {
  /** How many of each list are shown without {@code -o wide}. */
  private static final int SCREENFUL = 10;

  private static final int MOST_NAMED = 5;

  void write(View view) {
    view.paragraph(verdict()).gap().table(pools);
    writeAdditions(view);
    writeSome(view, "No added node would mend these:", plan.unhelped(), PlanView::writeTrouble);
    writeCommands(view);
    writeSome(view, "These changes would free more nodes:", plan.changes(), PlanView::writeChange);
    writeSome(view, "The other nodes stay:", keptByReason(), PlanView::writeKept);
    if (plan.isCutShort()) {
      view.gap()
          .paragraph("The search was cut short. This plan holds, but a better one may exist.");
    }
  }

  private static String nodes(int count) {
    return Unit.COUNT.format(count) + (count == 1 ? " node" : " nodes");
  }

  private String verdict() {
    int adding = plan.add().stream().mapToInt(Plan.Addition::count).sum();
    String removing =
        plan.remove().isEmpty()
            ? "No node can go."
            : "%,d of %s can go."
                .formatted(
                    plan.remove().size(),
                    nodes(plan.pools().stream().mapToInt(Plan.Pool::nodes).sum()));
    return (adding == 0 ? "" : nodes(adding) + " must be added. ") + removing;
  }

  private void writeAdditions(View view) {
    view.gap();
    for (Plan.Addition some : plan.add()) {
      view.paragraph(
          "Add "
              + nodes(some.count())
              + " like "
              + some.like()
              + some.pool().map(pool -> " to pool " + pool).orElse("")
              + some.zone().map(zone -> " in zone " + zone).orElse("")
              + ".");
    }
  }

  /** A list that was cut would leave nodes cordoned, so it is shown whole or not at all. */
  private void writeCommands(View view) {
    if (commands.isEmpty()) {
      return;
    }
    view.gap();
    if (!view.isWide() && plan.remove().size() > 2 * SCREENFUL) {
      view.line("-o wide gives the commands that drain them.");
      return;
    }
    view.paragraph(
        (conditions.isEmpty() ? "Drain" : "Once " + String.join(" and ", conditions) + ", drain")
            + " in this order"
            + (isAimed ? ":" : ", with CONTEXT set to the cluster's kubectl context:"));
    commands.forEach(view::command);
  }

  private static <T> void writeSome(
      View view, String heading, List<T> all, BiConsumer<View, T> writer) {
    if (!all.isEmpty()) {
      view.gap().line(heading);
      int shown = view.isWide() ? all.size() : Math.min(all.size(), SCREENFUL);
      all.subList(0, shown).forEach(one -> writer.accept(view, one));
      if (shown < all.size()) {
        view.line("-o wide lists %,d more.".formatted(all.size() - shown));
      }
    }
  }

  private static String name(View view, List<String> names) {
    return view.isWide() || names.size() <= MOST_NAMED
        ? String.join(", ", names)
        : "%s and %,d more"
            .formatted(String.join(", ", names.subList(0, MOST_NAMED)), names.size() - MOST_NAMED);
  }

  private static void writeTrouble(View view, Plan.Trouble trouble) {
    List<String> pods =
        trouble.pods().stream()
            .filter(pod -> !pod.equals(trouble.workload()))
            .map(ObjectRef::name)
            .toList();
    view.paragraph(trouble.workload() + (pods.isEmpty() ? ":" : " (" + name(view, pods) + "):"));
    trouble.reasons().forEach(view::reason);
  }

  private static void writeChange(View view, Plan.Change change) {
    view.paragraph(
            "Up to " + nodes(change.frees().size()) + " (" + name(view, change.frees()) + "):")
        .reason(change.reason());
  }

  /** Nodes that stay for the same reasons come together, and the largest group first. */
  private List<Map.Entry<List<Reason>, List<String>>> keptByReason() {
    Map<List<Reason>, List<String>> groups = new LinkedHashMap<>();
    plan.kept()
        .forEach(
            (node, reasons) ->
                groups.computeIfAbsent(reasons, first -> new ArrayList<>()).add(node));
    return groups.entrySet().stream()
        .sorted(comparingInt(group -> -group.getValue().size()))
        .toList();
  }

  /** The fixes that would help have been given among the changes. */
  private static void writeKept(View view, Map.Entry<List<Reason>, List<String>> group) {
    view.paragraph(name(view, group.getValue()) + ":");
    group
        .getKey()
        .forEach(
            why -> view.reason(view.isWide() ? why : new Reason(why.code(), why.message(), "")));
  }
}
