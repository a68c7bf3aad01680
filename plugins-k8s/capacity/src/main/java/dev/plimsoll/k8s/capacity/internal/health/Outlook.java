package dev.plimsoll.k8s.capacity.internal.health;

import static dev.plimsoll.api.k8s.Check.Finding.DRAIN_BLOCKED;
import static dev.plimsoll.api.k8s.Check.Finding.NODE_NOT_READY;
import static dev.plimsoll.api.k8s.Check.Finding.QUOTA_EXCEEDED;
import static dev.plimsoll.api.k8s.Check.Finding.ROLLOUT_BLOCKED;
import static dev.plimsoll.api.k8s.Check.Finding.UNSCHEDULABLE;
import static dev.plimsoll.api.k8s.Check.Finding.WORKLOAD_UNAVAILABLE;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.api.k8s.Check;
import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.k8s.model.health.Inspection;
import dev.plimsoll.k8s.model.health.LivePods;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** All that a forecast says of one workload, and the findings that it comes to. */
record Outlook(
    ObjectRef workload,
    List<Placement> pods,
    List<Forecast.Finding> incidents,
    List<Forecast.Workload> counts) {
  private static final List<String> REFUSALS =
      List.of(QUOTA_EXCEEDED, "LimitRangeViolated", "PodRefused");
  private static final String NOWHERE = "FitsNoNode";
  private static final String CROWDED = "NoRoomForAll";
  private static final int MOST_OBSTACLES = 3;

  /** A placeholder and a gated pod are meant to wait, and are left out. */
  static List<Outlook> allOf(Forecast forecast) {
    Map<ObjectRef, Outlook> all = new LinkedHashMap<>();
    Function<ObjectRef, Outlook> of =
        workload ->
            all.computeIfAbsent(
                LivePods.named(workload),
                first ->
                    new Outlook(workload, new ArrayList<>(), new ArrayList<>(), new ArrayList<>()));
    forecast.pods().stream()
        .filter(pod -> !pod.isExpendable() && obstacle(pod, "SchedulingGated").isEmpty())
        .forEach(pod -> of.apply(pod.workload()).pods.add(pod));
    forecast.findings().stream()
        .filter(incident -> incident.severity() != Severity.NONE)
        .forEach(incident -> of.apply(incident.workload()).incidents.add(incident));
    forecast.workloads().forEach(count -> of.apply(count.ref()).counts.add(count));
    return List.copyOf(all.values());
  }

  private static Optional<Reason> obstacle(Placement pod, String code) {
    return pod.obstacles().stream()
        .map(Placement.Obstacle::reason)
        .filter(reason -> reason.code().equals(code))
        .findFirst();
  }

  private Optional<Forecast.Finding> incident(String code) {
    return incidents.stream().filter(incident -> incident.reason().code().equals(code)).findFirst();
  }

  /** Those that come nearest to a node are first, since the others only wait for them. */
  private List<Placement> judged(Optional<Boolean> fits) {
    return pods.stream()
        .filter(pod -> pod.fits().equals(fits))
        .sorted(comparing(pod -> pod.nearestMiss().isEmpty()))
        .toList();
  }

  /** Returns whether it is known of some pod that it gets no node, or of all that they get one. */
  boolean isDecided() {
    return !judged(Optional.of(false)).isEmpty() || judged(Optional.empty()).isEmpty();
  }

  /** Returns whether it is one of several, of which some get no node and it is not known which. */
  boolean isCrowded() {
    return incident(CROWDED).isPresent() && judged(Optional.of(false)).isEmpty();
  }

  /** Returns whether its pods that get no node were all waiting already. */
  boolean onlyWaits() {
    return judged(Optional.of(false)).stream()
        .allMatch(pod -> pod.cause() == Placement.Cause.WAITING);
  }

  /** Returns whether its pods lack only that this node be ready. */
  boolean wouldFitOn(String node) {
    return judged(Optional.of(false)).stream()
        .allMatch(
            pod ->
                pod.nearestMiss().equals(Optional.of(node))
                    && obstacle(pod, NODE_NOT_READY)
                        .filter(reason -> pod.smallestChange().equals(List.of(reason.fix())))
                        .isPresent());
  }

  /**
   * Returns one finding for what keeps its pods from running, and one if a drain cannot move them.
   *
   * @param changes whether anything is tried. If not, only what is certain counts
   */
  List<Check.Finding> findings(boolean changes) {
    List<Placement> failing = judged(Optional.of(false));
    Optional<Check.Finding> main =
        refused(failing)
            .or(() -> blocked(failing))
            .or(() -> unplaced(failing))
            .or(() -> changes ? wipedOut().or(this::undecided).or(this::other) : Optional.empty());
    Optional<Check.Finding> kept =
        incident(Placement.DISRUPTION_BUDGET)
            .map(
                budget ->
                    finding(
                        budget.isCertain() ? Severity.ERROR : Severity.WARNING,
                        DRAIN_BLOCKED,
                        "the drain "
                            + (budget.isCertain() ? "cannot" : "may not")
                            + " evict its pods: "
                            + budget.reason().message(),
                        fixOr(budget.reason().fix(), "Loosen the budget, or make its pods ready."),
                        pods.size()));
    return Stream.concat(main.stream(), kept.stream()).toList();
  }

  private Optional<Check.Finding> refused(List<Placement> failing) {
    for (String code : REFUSALS) {
      List<Reason> reasons = failing.stream().flatMap(pod -> obstacle(pod, code).stream()).toList();
      if (!reasons.isEmpty()) {
        String effect =
            incident(ROLLOUT_BLOCKED)
                .map(blocked -> blocked.reason().message())
                .orElse(Inspection.count(failing.size(), "pod") + " cannot be made");
        return Optional.of(
            finding(
                Severity.ERROR,
                code,
                effect + ": " + reasons.get(0).message(),
                fixOr(
                    reasons.get(0).fix(),
                    "Ask for what the namespace allows, or have it allow more."),
                failing.size()));
      }
    }
    return Optional.empty();
  }

  private Optional<Check.Finding> blocked(List<Placement> failing) {
    List<Placement> stuck = failing.isEmpty() ? judged(Optional.empty()) : failing;
    return incident(ROLLOUT_BLOCKED)
        .map(
            blocked ->
                finding(
                    blocked.severity(),
                    ROLLOUT_BLOCKED,
                    (blocked.isCertain() ? "" : "it may be that ")
                        + blocked.reason().message()
                        + (stuck.isEmpty() ? "" : ": " + why(stuck.get(0))),
                    fixOr(blocked.reason().fix(), remedy(stuck)),
                    Math.max(1, stuck.size())));
  }

  /** A Job's pods may queue for the room that others leave as they finish. */
  private Optional<Check.Finding> unplaced(List<Placement> failing) {
    if (failing.isEmpty()) {
      List<Placement> open = judged(Optional.empty());
      return incident(CROWDED)
          .map(
              crowded ->
                  finding(
                      crowded.severity(),
                      UNSCHEDULABLE,
                      "there is too little room for all, and it is not known whether "
                          + Inspection.count(open.size(), "pod")
                          + " of its own would get any: "
                          + crowded.reason().message(),
                      "Add nodes, or lower what the workloads ask for.",
                      open.size()));
    }
    Placement first = failing.get(0);
    boolean queues = is(Kinds.JOB) && obstacle(first, NOWHERE).isEmpty();
    String subject =
        switch (first.cause()) {
          case WAITING -> "pod";
          case MADE -> "new pod";
          case EVICTED -> "evicted pod";
          case LOST -> "lost pod";
          case PREEMPTED -> "preempted pod";
          case RESIZED -> "resized pod";
        };
    return Optional.of(
        finding(
            queues ? Severity.WARNING : Severity.ERROR,
            UNSCHEDULABLE,
            "no node takes "
                + Inspection.count(failing.size(), subject)
                + (hasNoSurvivor() ? ", and none is left running" : "")
                + ": "
                + why(first),
            remedy(failing),
            failing.size()));
  }

  private boolean hasNoSurvivor() {
    return !is(Kinds.JOB)
        && counts.stream().anyMatch(count -> count.surviving() == 0 && count.replicas() > 0)
        && pods.stream().anyMatch(pod -> pod.cause() == Placement.Cause.LOST);
  }

  private Optional<Check.Finding> wipedOut() {
    if (!hasNoSurvivor() || is(Kinds.POD)) {
      return Optional.empty();
    }
    int replicas = counts.get(0).replicas();
    List<Placement> open = judged(Optional.empty());
    return Optional.of(
        finding(
            Severity.ERROR,
            WORKLOAD_UNAVAILABLE,
            (replicas == 1 ? "its only pod is" : "all of its %,d pods are".formatted(replicas))
                + " on the nodes that fail, so it is down until another starts"
                + (open.isEmpty() ? "" : "; " + why(open.get(0))),
            (replicas == 1 ? "Run a second replica, and spread the two" : "Spread its pods")
                + " with a topologySpreadConstraint.",
            replicas));
  }

  private Optional<Check.Finding> undecided() {
    List<Placement> open =
        judged(Optional.empty()).stream()
            .filter(pod -> pod.cause() != Placement.Cause.WAITING)
            .toList();
    return open.stream()
        .findFirst()
        .map(
            first ->
                finding(
                    Severity.WARNING,
                    UNSCHEDULABLE,
                    "it is not known whether "
                        + Inspection.count(open.size(), "pod")
                        + " would get a node: "
                        + why(first),
                    remedy(open),
                    open.size()));
  }

  /** A quota that only slows a rollout is no finding. */
  private Optional<Check.Finding> other() {
    boolean resized =
        pods.stream().allMatch(pod -> pod.cause() == Placement.Cause.RESIZED) && counts.isEmpty();
    return incidents.stream()
        .filter(incident -> !incident.reason().code().equals(Placement.DISRUPTION_BUDGET))
        .filter(incident -> resized || !incident.reason().code().equals(QUOTA_EXCEEDED))
        .findFirst()
        .map(
            incident ->
                finding(
                    incident.severity(),
                    incident.reason().code(),
                    incident.reason().message(),
                    incident.reason().fix(),
                    Math.max(1, pods.size())));
  }

  /** What alone keeps it off some node says most, and comes first. */
  private static String why(Placement pod) {
    return pod.obstacles().stream()
        .sorted(
            comparing((Placement.Obstacle one) -> !one.reason().code().equals(NOWHERE))
                .thenComparing(one -> one.reason().fix().isEmpty()))
        .limit(MOST_OBSTACLES)
        .map(
            one ->
                one.reason().message()
                    + (one.nodes().isPresent()
                        ? " (" + Inspection.count(one.nodes().getAsInt(), "node") + ")"
                        : ""))
        .collect(joining("; "));
  }

  private static String remedy(List<Placement> pods) {
    return fixOr(
        pods.isEmpty() ? "" : String.join(" ", pods.get(0).smallestChange()),
        "Lower what its pods ask for, or add nodes that suit them.");
  }

  private static String fixOr(String tried, String otherwise) {
    return tried.isEmpty() ? otherwise : tried;
  }

  private boolean is(ResourceKind kind) {
    return workload.resourceKind().anyVersion().equals(kind);
  }

  private Check.Finding finding(
      Severity severity, String code, String message, String fix, int affected) {
    return Check.Finding.of(severity, new Reason(code, message, fix), workload).affecting(affected);
  }
}
