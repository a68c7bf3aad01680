package dev.plimsoll.k8s.capacity.internal;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.report.View;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** How the reports on pending pods and on drains both present their pods. */
final class Placements {
  /** How many rows or explanations a person is shown without {@code -o wide}. */
  static final int SCREENFUL = 20;

  private Placements() {}

  /** Asks a question that the report cannot do without, and notes the gaps in its answer. */
  static List<Placement> ask(Question<List<Placement>> question, ReportContext context) {
    Resolution<List<Placement>> answer = context.require(question);
    answer.reasons().forEach(context::incomplete);
    return answer.answer().orElseThrow(() -> answer.reasons().get(0).toFailure());
  }

  /** A pod that does not fit is an error. One that is undecided, bare or blocked is a warning. */
  static Result result(List<Placement> pods, Fields first) {
    long undecided = judged(pods, Optional.empty());
    long hindered = having(pods, Placement.BARE_POD) + having(pods, Placement.DISRUPTION_BUDGET);
    Severity severity =
        judged(pods, Optional.of(false)) > 0
            ? Severity.ERROR
            : undecided + hindered > 0 ? Severity.WARNING : Severity.NONE;
    Table<Placement> csv =
        identified(pods)
            .column("from", Unit.TEXT, Placement::from)
            .column("fits", Unit.TEXT, Placement::fits)
            .column("node", Unit.TEXT, Placement::node)
            .column("reasons", Unit.TEXT, Placements::codes)
            .column("nearestMiss", Unit.TEXT, Placement::nearestMiss)
            .column("smallestChange", Unit.TEXT, Placement::smallestChange);
    return Result.of(csv)
        .withFields(
            first.put(
                "pods",
                Lists.transform(
                    pods,
                    pod ->
                        csv.fieldsOf(pod)
                            .put("reasons", Lists.transform(pod.obstacles(), Placements::json)))))
        .withSeverity(
            severity,
            undecided == 0
                ? List.of()
                : List.of("it is not known whether " + count(undecided, "pod") + " would fit"));
  }

  private static Fields json(Placement.Obstacle obstacle) {
    Reason reason = obstacle.reason();
    return new Fields()
        .put("code", reason.code())
        .put("nodes", obstacle.nodes())
        .putAll(Fields.of(reason));
  }

  private static Table<Placement> identified(List<Placement> pods) {
    return Table.of(pods)
        .about(Placement::pod)
        .column("namespace", Unit.TEXT, pod -> pod.pod().namespace())
        .column("name", Unit.TEXT, pod -> pod.pod().name());
  }

  /** Returns the table that a person sees. */
  static Table<Placement> table(List<Placement> pods, boolean withOrigin) {
    Table<Placement> table = identified(pods);
    return (withOrigin ? table.column("from", Unit.TEXT, Placement::from) : table)
        .column(
            "fits", Unit.TEXT, pod -> pod.fits().map(fits -> fits ? "yes" : "no").orElse("unknown"))
        .column("node", Unit.TEXT, Placement::node)
        .column("reasons", Unit.TEXT, Placements::codes);
  }

  private static List<String> codes(Placement pod) {
    return pod.obstacles().stream().map(obstacle -> obstacle.reason().code()).toList();
  }

  /** Writes out the reasons, once for all the pods that have the same. */
  static void explain(View view, List<Placement> pods) {
    Map<List<Placement.Obstacle>, List<Placement>> alike =
        pods.stream()
            .collect(groupingBy(Placement::obstacles, LinkedHashMap::new, Collectors.toList()));
    int shown = view.isWide() ? alike.size() : SCREENFUL;
    alike.values().stream()
        .limit(shown)
        .forEach(same -> explain(view, same.get(0), same.size() - 1));
    if (alike.size() > shown) {
      view.gap().line("-o wide explains the other pods too.");
    }
  }

  private static void explain(View view, Placement pod, int others) {
    view.gap()
        .line(
            pod.pod().namespace()
                + "/"
                + pod.pod().name()
                + (others == 0 ? "" : " and " + others + " more")
                + ":");
    for (Placement.Obstacle obstacle : pod.obstacles()) {
      Reason reason = obstacle.reason();
      view.reason(
          obstacle.nodes().isPresent()
              ? new Reason(
                  reason.code(),
                  "on " + count(obstacle.nodes().getAsInt(), "node") + ", " + reason.message(),
                  "")
              : reason);
    }
    pod.nearestMiss()
        .ifPresent(
            node ->
                view.paragraph(
                    "The nearest miss is " + node + ". " + String.join(" ", pod.smallestChange())));
  }

  static String tally(List<Placement> pods) {
    return "Fit: %,d. Do not fit: %,d. Unknown: %,d."
        .formatted(
            judged(pods, Optional.of(true)),
            judged(pods, Optional.of(false)),
            judged(pods, Optional.empty()));
  }

  private static long judged(List<Placement> pods, Optional<Boolean> fits) {
    return pods.stream().filter(pod -> pod.fits().equals(fits)).count();
  }

  static long having(List<Placement> pods, String code) {
    return pods.stream().filter(pod -> codes(pod).contains(code)).count();
  }

  static String count(long count, String noun) {
    return Unit.COUNT.format(count) + " " + noun + (count == 1 ? "" : "s");
  }
}
