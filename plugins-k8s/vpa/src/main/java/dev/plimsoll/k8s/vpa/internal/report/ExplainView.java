package dev.plimsoll.k8s.vpa.internal.report;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.api.k8s.vpa.Explanation;
import dev.plimsoll.k8s.model.report.ResourceUnit;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.report.View;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * {@code plimsoll vpa explain}, for a person. Pods whose answer is the same are shown once: a few
 * answers in full, and more than that in brief.
 */
record ExplainView(View view) {
  private static final int MOST_IN_FULL = 5;
  private static final int MOST_NAMED = 3;
  private static final int MOST_REASONS = 20;

  /** One pod's answer, and the names of the others that have the same. */
  private record Answer(ExplainedPod first, List<String> others) {}

  private record Line(Explanation.Container container, String resource) {
    String pair(Requirements resources) {
      return Stream.of(resources.requests(), resources.limits())
          .map(
              side ->
                  Optional.ofNullable(side.get(resource))
                      .map(ResourceUnit.of(resource)::human)
                      .orElse("-"))
          .collect(joining(" / "));
    }
  }

  void write(Table<ExplainedPod> pods, Map<String, String> assumptions) {
    if (pods.rows().isEmpty()) {
      view.line("No pods were found.");
      return;
    }
    Map<Object, Answer> answers = new LinkedHashMap<>();
    for (ExplainedPod pod : pods.rows()) {
      Answer same =
          answers.putIfAbsent(
              view.isWide() || !view.hasHeadings() ? pod.pod() : pod.sameness(),
              new Answer(pod, new ArrayList<>()));
      if (same != null) {
        same.others.add(pod.pod().name());
      }
    }
    if (answers.size() <= MOST_IN_FULL) {
      answers.values().forEach(this::writeInFull);
    } else {
      writeInBrief(List.copyOf(answers.values()));
    }
    if (pods.isTruncated()) {
      view.gap().line("(the first " + pods.rows().size() + " pods; --top 0 shows all)");
    }
    view.gap()
        .paragraph(
            "Assumed: "
                + assumptions.entrySet().stream().map(Object::toString).collect(joining(" ")));
  }

  private void writeInFull(Answer answer) {
    ExplainedPod pod = answer.first;
    int others = answer.others.size();
    view.gap().line(pod.pod().toString());
    if (others > 0) {
      view.line(
          "Same for:  "
              + answer.others.stream().limit(MOST_NAMED).collect(joining(", "))
              + (others > MOST_NAMED ? " and " + (others - MOST_NAMED) + " more" : ""));
    }
    StringJoiner owners = new StringJoiner(" → ").setEmptyValue("none");
    pod.owners().forEach(owner -> owners.add(owner.kind() + " " + owner.name()));
    pod.missingOwner()
        .ifPresent(owner -> owners.add(owner.kind() + " " + owner.name() + " (missing)"));
    view.line("Owners:    " + owners);
    view.line(
        "VPA:       "
            + pod.autoscaler()
                .map(ObjectRef::toString)
                .or(() -> pod.previewOf().map(vpa -> "none; this previews " + vpa))
                .orElse("none"));
    pod.katalyst().ifPresent(details -> details.lines().forEach(view::line));
    boolean proposes = pod.inPlaceAllowed().isPresent();
    view.line(
        "Action:    "
            + Unit.TEXT.format(pod.action())
            + (proposes
                ? " (allowed in place: " + KatalystDetails.yesOrNo(pod.inPlaceAllowed()) + ")"
                : ""));
    Table<Line> table =
        Table.of(linesOf(pod))
            .column("container", Unit.TEXT, line -> line.container.name())
            .column("resource", Unit.TEXT, Line::resource)
            .column("current", Unit.TEXT, line -> line.pair(line.container.current()))
            .titled("REQUEST / LIMIT");
    view.gap()
        .table(
            proposes
                ? table.column(
                    "proposed",
                    Unit.TEXT,
                    line -> line.container.proposed().map(line::pair).orElse(""))
                : table);
    pod.reasons().forEach(view.gap()::reason);
  }

  private static List<Line> linesOf(ExplainedPod pod) {
    List<Line> lines = new ArrayList<>();
    for (Explanation.Container container : pod.containers()) {
      Requirements either =
          container.current().overlaidWith(container.proposed().orElse(Requirements.NONE));
      Set<String> resources = new TreeSet<>(either.requests().keySet());
      resources.addAll(either.limits().keySet());
      resources.forEach(resource -> lines.add(new Line(container, resource)));
    }
    return lines;
  }

  private void writeInBrief(List<Answer> answers) {
    view.rows(
        Table.of(answers)
            .about(answer -> answer.first.pod())
            .column("namespace", Unit.TEXT, answer -> answer.first.pod().namespace())
            .column(
                "pod",
                Unit.TEXT,
                answer ->
                    answer.first.pod().name()
                        + (answer.others.isEmpty() ? "" : " +" + answer.others.size()))
            .column("vpa", Unit.TEXT, answer -> answer.first.autoscaler().map(ObjectRef::name))
            .column("action", Unit.TEXT, answer -> answer.first.action())
            .column("reasons", Unit.TEXT, answer -> answer.first.reasons())
            .column("requests", Unit.TEXT, answer -> answer.first.changes()));
    if (answers.stream().anyMatch(answer -> !answer.others.isEmpty())) {
      view.line("(+N counts the other pods whose answer is the same; -o wide shows each)");
    }
    Map<String, Reason> examples = new TreeMap<>();
    answers.forEach(
        answer ->
            answer.first.reasons().forEach(reason -> examples.putIfAbsent(reason.code(), reason)));
    if (!examples.isEmpty()) {
      view.gap().line("The first of each reason; name a pod for all of its own:");
      examples.values().stream().limit(MOST_REASONS).forEach(view::reason);
    }
  }
}
