package dev.plimsoll.k8s.capacity.internal;

import static java.util.Comparator.comparingDouble;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.k8s.model.report.ResourceUnit;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.report.View;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A forecast for a person: the verdict, then each workload that is in trouble and why, and pods
 * last.
 */
record ProspectsView(Prospects prospects) {
  /** How many rows or explanations are shown without {@code -o wide}. */
  private static final int SCREENFUL = 20;

  /** Writes the report on some nodes that are drained or lost. */
  void writeEvacuation(View view, Scenario scenario) {
    List<String> changes = new ArrayList<>();
    if (!scenario.drained().isEmpty()) {
      changes.add("Draining " + count(scenario.drained().size(), "node"));
    }
    if (!scenario.lost().isEmpty()) {
      changes.add(
          (changes.isEmpty() ? "Losing " : "losing ") + count(scenario.lost().size(), "node"));
    }
    String blocked =
        prospects.having(Placement.BUDGET_UNKNOWN) > 0
            ? "unknown"
            : Unit.COUNT.format(prospects.having(Placement.DISRUPTION_BUDGET));
    view.paragraph(
        "%s moves %s. %s Bare: %,d.%s"
            .formatted(
                String.join(" and ", changes),
                count(
                    prospects.pods().stream().filter(pod -> pod.from().isPresent()).count(), "pod"),
                tally(),
                prospects.having(Placement.BARE_POD),
                scenario.drained().isEmpty() ? "" : " Blocked by a budget: " + blocked + "."));
    writeShortfall(view);
    writeWorkloads(view, !scenario.lost().isEmpty());
    writeCauses(view);
    writePods(view, true);
  }

  /** Writes the report on the pods that have no node. */
  void writePending(View view) {
    if (prospects.pods().isEmpty()) {
      view.line("No pod is waiting for a node.");
    } else {
      view.paragraph(
          "%s without a node. %s".formatted(count(prospects.pods().size(), "pod"), tally()));
    }
    writeShortfall(view);
    writeCauses(view);
    writePods(view, false);
  }

  /** Writes what goes wrong, beneath a report on something else. */
  void writeTroubles(View view) {
    if (prospects.severity() != Severity.NONE) {
      view.gap().paragraph("The cluster would not get there without trouble.");
      writeShortfall(view);
      writeCauses(view);
    }
  }

  private String tally() {
    return "Fit: %,d. Do not fit: %,d. Unknown: %,d."
        .formatted(
            prospects.judged(Optional.of(true)),
            prospects.judged(Optional.of(false)),
            prospects.judged(Optional.empty()));
  }

  private void writeShortfall(View view) {
    List<Prospects.Shortfall> all = prospects.shortfall();
    if (!all.isEmpty()) {
      view.paragraph(
          all.stream().map(ProspectsView::spell).collect(joining("; ", "In all, that is ", ".")));
    }
  }

  private static String spell(Prospects.Shortfall shortfall) {
    String amount = ResourceUnit.of(shortfall.resource()).human(shortfall.amount());
    String what =
        switch (shortfall.resource()) {
          case Group.CPU ->
              shortfall.amount().amount().stripTrailingZeros().toPlainString()
                  + (amount.equals("1") ? " core" : " cores");
          case "pods" -> count(shortfall.amount().amount().longValue(), "pod slot");
          default -> amount + " of " + shortfall.resource();
        };
    return what + " short" + shortfall.pool().map(pool -> " in pool " + pool).orElse("");
  }

  /** Those that lose most come first. After a drain, only those that lose any are worth a row. */
  private void writeWorkloads(View view, boolean outage) {
    List<Forecast.Workload> notable =
        prospects.workloads().stream()
            .filter(
                workload ->
                    outage
                        || view.isWide()
                        || workload.afterwards().orElse(0) < workload.replicas())
            .sorted(
                comparingDouble(
                        (Forecast.Workload workload) ->
                            workload.afterwards().orElse(workload.surviving())
                                / (workload.replicas() + 0.01))
                    .thenComparing(Forecast.Workload::surviving))
            .toList();
    if (!notable.isEmpty() && view.hasHeadings()) {
      List<Forecast.Workload> shown =
          view.isWide() ? notable : notable.subList(0, Math.min(notable.size(), SCREENFUL));
      view.gap()
          .table(
              Table.of(shown)
                  .column("workload", Unit.TEXT, workload -> workload.ref().toString())
                  .column("replicas", Unit.COUNT, Forecast.Workload::replicas)
                  .column("surviving", Unit.COUNT, Forecast.Workload::surviving)
                  .column(
                      "afterwards",
                      Unit.COUNT,
                      workload ->
                          workload.afterwards().stream()
                              .mapToObj(Unit.COUNT::format)
                              .findAny()
                              .orElse("unknown")));
      if (shown.size() < notable.size()) {
        view.line("-o wide lists " + count(notable.size() - shown.size(), "more workload") + ".");
      }
    }
  }

  private void writeCauses(View view) {
    List<List<Prospects.Trouble>> causes = prospects.causes();
    causes.stream()
        .limit(view.isWide() ? causes.size() : SCREENFUL)
        .forEach(same -> explain(view, same));
    if (!view.isWide() && causes.size() > SCREENFUL) {
      view.gap().line("-o wide gives " + count(causes.size() - SCREENFUL, "more cause") + ".");
    }
    if (prospects.isOutdated()) {
      view.gap().line("The cluster runs Kubernetes " + prospects.rules() + ".");
    }
  }

  private static String some(List<String> names) {
    String named = names.stream().limit(Prospects.MOST_NAMED).collect(joining(", "));
    return names.size() > Prospects.MOST_NAMED
        ? named + " and " + Unit.COUNT.format(names.size() - Prospects.MOST_NAMED) + " more"
        : named;
  }

  private static String heading(List<Prospects.Trouble> same) {
    Prospects.Trouble first = same.get(0);
    if (!first.cause().ofPods()) {
      return some(
              Lists.transform(same, one -> one.workload() + (one.isCertain() ? "" : " (possibly)")))
          + ":";
    }
    int pods = Prospects.podsOf(same);
    ObjectRef pod = first.pods().get(0);
    String which =
        pods > 1 ? count(pods, "pod") : first.workload().equals(pod) ? "it" : "pod " + pod.name();
    String verdict =
        !first.isCertain() ? " may not fit." : pods == 1 ? " does not fit." : " do not fit.";
    return some(Lists.transform(same, one -> one.workload().toString())) + ": " + which + verdict;
  }

  private static void explain(View view, List<Prospects.Trouble> same) {
    Prospects.Cause cause = same.get(0).cause();
    view.gap().paragraph(heading(same));
    for (Placement.Obstacle obstacle : cause.obstacles()) {
      Reason reason = obstacle.reason();
      view.reason(
          obstacle.nodes().isPresent()
              ? new Reason(
                  reason.code(),
                  "on " + count(obstacle.nodes().getAsInt(), "node") + ", " + reason.message(),
                  "")
              : reason);
    }
    cause
        .nearestMiss()
        .ifPresent(
            node ->
                view.paragraph(
                    ("The nearest miss is " + node + ". " + String.join(" ", cause.change()))
                        .strip()));
  }

  private void writePods(View view, boolean withOrigin) {
    if (!view.isWide() && view.hasHeadings() && prospects.pods().size() > SCREENFUL) {
      view.gap().line("-o wide lists each pod.");
    } else if (!prospects.pods().isEmpty()) {
      Table<Placement> table = prospects.identified();
      view.gap()
          .rows(
              (withOrigin ? table.column("from", Unit.TEXT, Placement::from) : table)
                  .column(
                      "fits",
                      Unit.TEXT,
                      pod -> pod.fits().map(fits -> fits ? "yes" : "no").orElse("unknown"))
                  .column("node", Unit.TEXT, Placement::node)
                  .column("reasons", Unit.TEXT, Prospects::codes));
    }
  }

  static String count(long count, String noun) {
    return Unit.COUNT.format(count) + " " + noun + (count == 1 ? "" : "s");
  }
}
