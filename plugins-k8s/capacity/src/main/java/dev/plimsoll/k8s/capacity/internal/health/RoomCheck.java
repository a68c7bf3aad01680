package dev.plimsoll.k8s.capacity.internal.health;

import static dev.plimsoll.api.k8s.Check.Finding.DRAIN_BLOCKED;
import static dev.plimsoll.api.k8s.Check.Finding.NODE_NOT_READY;
import static dev.plimsoll.api.k8s.Check.Finding.UNSCHEDULABLE;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.Iterables;
import dev.plimsoll.api.k8s.Check;
import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.api.k8s.ForecastOf;
import dev.plimsoll.api.k8s.HealthOf;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.k8s.model.Applied;
import dev.plimsoll.k8s.model.Budget;
import dev.plimsoll.k8s.model.health.Inspection;
import dev.plimsoll.k8s.model.health.LivePods;
import dev.plimsoll.k8s.model.health.PodStanding;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.ResolverContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Finds the pods that get no node, now or after a change. It asks for a forecast only if a pod
 * waits or something changes, so that a quiet cluster is spared the fields that scheduling reads.
 */
public final class RoomCheck implements Function<HealthOf, List<Check>> {
  /**
   * A forecast declares more of pods' fields, so this rule is to read them before any other does.
   */
  public static final int PRIORITY = 10;

  private final ResolverContext context;
  private final Listers listers;
  private final Supplier<LivePods> livePods;

  public RoomCheck(ResolverContext context) {
    this.context = context;
    listers = context.listers().withoutForecasts();
    livePods = LivePods.declared(context, Projection.of("status.nominatedNodeName"));
  }

  @Override
  public List<Check> apply(HealthOf question) {
    Inspection inspection = new Inspection(question);
    LivePods pods = livePods.get();
    Map<ObjectRef, Origin> files = new LinkedHashMap<>();
    for (ResourceKind kind : Applied.KINDS) {
      for (KubeObject manifest : listers.overlaid(kind, Projection.NONE)) {
        manifest.origin().ifPresent(origin -> files.put(LivePods.named(manifest.ref()), origin));
      }
    }
    boolean changes = !files.isEmpty() || !question.scenario().equals(Scenario.NONE);
    if (!changes && waiting(pods, question, inspection).isEmpty()) {
      return inspection.checked("pending pod", 0);
    }
    Optional<Forecast> forecast = forecast(question, inspection);
    List<PodStanding> waiting = waiting(pods, question, inspection);
    List<Check.Finding> found = new ArrayList<>();
    Set<ObjectRef> judged = new HashSet<>();
    List<Outlook> outlooks =
        forecast.stream()
            .flatMap(all -> Outlook.allOf(all).stream())
            .filter(one -> question.covers(one.workload()))
            .toList();
    // A shortage that several workloads share is one finding, on the one with most at stake.
    Optional<Outlook> crowded =
        outlooks.stream()
            .filter(Outlook::isCrowded)
            .max(Comparator.comparingInt(one -> one.pods().size()));
    for (Outlook outlook : outlooks) {
      for (Check.Finding finding : outlook.findings(changes)) {
        Check.Finding traced = withCauses(finding, outlook, pods);
        found.add(
            outlook.isCrowded() && finding.reason().code().equals(UNSCHEDULABLE)
                ? traced.following(UNSCHEDULABLE, crowded.orElseThrow().workload())
                : traced);
      }
      if (outlook.isDecided()) {
        judged.add(LivePods.named(outlook.workload()));
      }
    }
    waiting.stream()
        .collect(groupingBy(pod -> pods.workloadOf(pod.object()), LinkedHashMap::new, toList()))
        .forEach(
            (workload, own) -> {
              if (!judged.contains(LivePods.named(workload))) {
                inspection
                    .ifReadable(() -> bySchedulersWord(workload, own, pods))
                    .flatMap(any -> any)
                    .ifPresent(found::add);
              }
            });
    for (Check.Finding finding : found) {
      Optional<Origin> origin = Optional.ofNullable(files.get(LivePods.named(finding.object())));
      inspection.add(
          finding.command().isEmpty()
              ? finding
                  .at(origin)
                  .shownBy(
                      command(
                          finding.object(),
                          question.scenario(),
                          origin.or(() -> files.values().stream().findFirst())))
              : finding.at(origin));
    }
    return inspection.checked("pending pod", waiting.size());
  }

  private static List<PodStanding> waiting(
      LivePods pods, HealthOf question, Inspection inspection) {
    List<PodStanding> waiting = new ArrayList<>();
    inspection.each(
        pods.unbound(),
        pod ->
            Optional.of(new PodStanding(pod))
                .filter(one -> question.covers(pod.ref()) && one.isWaiting())
                .ifPresent(waiting::add));
    return waiting;
  }

  private Optional<Forecast> forecast(HealthOf question, Inspection inspection) {
    if (!listers.coverage().isExhaustive()
        && listers.lister(Kinds.NODE, Projection.NONE).all().isEmpty()) {
      return Optional.empty();
    }
    Resolution<Forecast> answer = context.resolve(new ForecastOf(question.scenario()));
    answer.reasons().forEach(inspection::skip);
    if (answer.answer().isEmpty()) {
      inspection.skip(
          new Reason(
              Reason.UNAVAILABLE,
              "room for pods, and what a change would bring, could not be worked out",
              ""));
    }
    return answer.answer();
  }

  /**
   * Where the rules cannot tell, the scheduler has tried. A pod that is ending may yet make room.
   */
  private static Optional<Check.Finding> bySchedulersWord(
      ObjectRef workload, List<PodStanding> waiting, LivePods pods) {
    List<PodStanding> refused =
        waiting.stream()
            .filter(
                pod ->
                    pod.schedulersWord().isPresent()
                        && pod.object().field("status.nominatedNodeName").text().isEmpty())
            .toList();
    if (refused.isEmpty()
        || pods.of(workload).stream().anyMatch(pod -> pod.isStopping(pods.now()))) {
      return Optional.empty();
    }
    PodStanding first = refused.get(0);
    Reason reason =
        new Reason(
            UNSCHEDULABLE,
            "the scheduler finds no node for "
                + Inspection.count(refused.size(), "pod")
                + ": "
                + first.schedulersWord().orElseThrow(),
            "Lower what the pods ask for, or add a node that suits them.");
    return Optional.of(
        afterOutage(
            Check.Finding.of(first.isOfJob() ? Severity.WARNING : Severity.ERROR, reason, workload)
                .affecting(refused.size())
                .shownBy(Inspection.kubectl("describe", first.object().ref())),
            pods));
  }

  private Check.Finding withCauses(Check.Finding finding, Outlook outlook, LivePods pods) {
    Check.Finding traced = finding;
    if (finding.reason().code().equals(DRAIN_BLOCKED)) {
      Lister budgets = listers.lister(Budget.KIND, Budget.FIELDS);
      for (Placement pod : Iterables.limit(outlook.pods(), 1)) {
        for (Budget budget : Budget.near(budgets, pod.pod().namespace(), pod.labels())) {
          if (budget.covers(pod.labels())) {
            // One that allows evictions now is used up by the pods that get no node.
            traced =
                budget.reported().filter(standing -> standing.slack() > 0).isPresent()
                    ? traced.following(UNSCHEDULABLE, finding.object())
                    : traced.following(DRAIN_BLOCKED, budget.object().ref());
          }
        }
      }
    } else if (finding.reason().code().equals(UNSCHEDULABLE) && outlook.onlyWaits()) {
      traced = afterOutage(finding, pods);
      for (ObjectRef node : pods.downNodes().values()) {
        if (outlook.wouldFitOn(node.name())) {
          traced = traced.following(NODE_NOT_READY, node);
        }
      }
    }
    return traced;
  }

  /** Pods that only replace those which a node strands are that node's doing. */
  private static Check.Finding afterOutage(Check.Finding finding, LivePods pods) {
    List<ObjectRef> nodes =
        pods.downNodes().isEmpty()
            ? List.of()
            : pods.of(finding.object()).stream()
                .filter(PodStanding::isTerminating)
                .flatMap(pod -> Stream.ofNullable(pods.downNodes().get(pod.node())))
                .toList();
    return nodes.size() >= Math.max(1, finding.pods().orElse(0))
        ? finding.following(NODE_NOT_READY, nodes.get(0))
        : finding;
  }

  private static List<String> command(
      ObjectRef workload, Scenario scenario, Optional<Origin> file) {
    List<String> words = new ArrayList<>(List.of("plimsoll", "capacity"));
    if (scenario.drained().isEmpty() && scenario.lost().isEmpty()) {
      words.add("pending");
    }
    words.addAll(List.of("-n", workload.namespace()));
    file.ifPresent(
        origin ->
            words.addAll(
                List.of(
                    "-f",
                    origin.file().equals(Origin.STANDARD_INPUT) ? "-" : origin.file(),
                    "--live")));
    if (!scenario.drained().isEmpty()) {
      words.add("--without=" + String.join(",", scenario.drained()));
    }
    if (!scenario.lost().isEmpty()) {
      words.add("--lose=" + String.join(",", scenario.lost()));
    }
    scenario.added().forEach((like, count) -> words.add("--add-nodes=" + like + "=" + count));
    if (scenario.adoptsProposals()) {
      words.add("--with-vpa");
    }
    return words;
  }
}
