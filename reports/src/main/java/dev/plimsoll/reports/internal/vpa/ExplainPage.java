package dev.plimsoll.reports.internal.vpa;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.api.k8s.vpa.Explanation;
import dev.plimsoll.reports.internal.cluster.Shapes;
import dev.plimsoll.reports.internal.output.Page;
import dev.plimsoll.reports.internal.output.Table;
import dev.plimsoll.reports.internal.output.Units;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The answer of {@code plimsoll vpa explain}, for a person: a few pods in full, and more in brief.
 */
record ExplainPage(Page page) {
  private static final int MOST_IN_FULL = 5;
  private static final int MOST_REASONS = 20;

  private record Line(Explanation.Container container, String resource) {
    String pair(Optional<Requirements> resources) {
      return resources
          .map(
              both ->
                  Objects.toString(both.requests().get(resource), Units.UNKNOWN)
                      + " / "
                      + Objects.toString(both.limits().get(resource), Units.UNKNOWN))
          .orElse("");
    }
  }

  static String yesOrNo(Optional<Boolean> answer) {
    return answer.map(yes -> yes ? "yes" : "no").orElse("not known");
  }

  void write(List<ExplainedPod> pods, Map<String, String> assumptions) {
    if (pods.isEmpty()) {
      page.line("No pods were found.");
      return;
    }
    if (pods.size() <= MOST_IN_FULL) {
      pods.forEach(this::writeInFull);
    } else {
      writeInBrief(pods);
    }
    page.gap()
        .paragraph(
            "Assumed: "
                + assumptions.entrySet().stream().map(Object::toString).collect(joining(" ")),
            "  ");
  }

  private void writeInFull(ExplainedPod pod) {
    page.gap().line(pod.pod().toString());
    page.line(
        "Owners:    "
            + (pod.owners().isEmpty()
                ? "none"
                : pod.owners().stream()
                    .map(owner -> owner.kind() + " " + owner.name())
                    .collect(joining(" → "))));
    page.line(
        "VPA:       "
            + pod.autoscaler()
                .map(ObjectRef::toString)
                .or(
                    () ->
                        pod.explanation()
                            .flatMap(Explanation::previewOf)
                            .map(vpa -> "none; this previews " + vpa))
                .orElse("none"));
    pod.katalyst().ifPresent(details -> details.write(page));
    Optional<Boolean> inPlace = pod.explanation().flatMap(Explanation::inPlaceAllowed);
    page.line(
        "Action:    "
            + pod.action()
            + (inPlace.isPresent() ? " (allowed in place: " + yesOrNo(inPlace) + ")" : ""));

    List<Line> lines =
        pod.containers().stream()
            .flatMap(
                container ->
                    Stream.concat(Stream.of(container.current()), container.proposed().stream())
                        .flatMap(
                            resources ->
                                Stream.concat(
                                    resources.requests().keySet().stream(),
                                    resources.limits().keySet().stream()))
                        .distinct()
                        .sorted()
                        .map(resource -> new Line(container, resource)))
            .toList();
    Table<Line> table =
        new Table<>(lines)
            .left("CONTAINER", line -> line.container.name())
            .left("RESOURCE", Line::resource)
            .left("REQUEST / LIMIT", line -> line.pair(Optional.of(line.container.current())));
    page.gap()
        .table(
            inPlace.isPresent()
                ? table.left("PROPOSED", line -> line.pair(line.container.proposed()))
                : table)
        .gap();
    pod.reasons().forEach(reason -> Shapes.write(reason, page));
  }

  private void writeInBrief(List<ExplainedPod> pods) {
    List<List<String>> rows = new ArrayList<>();
    Map<String, Reason> examples = new TreeMap<>();
    for (ExplainedPod pod : pods) {
      rows.add(
          List.of(
              pod.pod().namespace(),
              pod.pod().name(),
              pod.autoscaler().map(ObjectRef::name).orElse(Units.UNKNOWN),
              pod.action(),
              Shapes.codes(pod.reasons()),
              pod.changes()));
      pod.reasons().forEach(reason -> examples.putIfAbsent(reason.code(), reason));
    }
    Table<List<String>> table = new Table<>(rows);
    List<String> titles = List.of("NAMESPACE", "POD", "VPA", "ACTION", "REASONS", "REQUESTS");
    titles.forEach(title -> table.left(title, row -> row.get(titles.indexOf(title))));
    page.table(table).gap();
    if (!examples.isEmpty()) {
      page.line("The first of each reason; name a pod for all of its own:");
      examples.values().stream().limit(MOST_REASONS).forEach(reason -> Shapes.write(reason, page));
    }
  }
}
