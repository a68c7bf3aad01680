package dev.plimsoll.k8s.workloads.internal;

import static dev.plimsoll.api.k8s.Check.Finding.NODE_NOT_READY;
import static dev.plimsoll.api.k8s.Check.Finding.QUOTA_EXCEEDED;
import static dev.plimsoll.api.k8s.Check.Finding.ROLLOUT_BLOCKED;
import static dev.plimsoll.api.k8s.Check.Finding.UNSCHEDULABLE;
import static dev.plimsoll.api.k8s.Check.Finding.WORKLOAD_UNAVAILABLE;
import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Check;
import dev.plimsoll.api.k8s.HealthOf;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.k8s.model.MirrorPod;
import dev.plimsoll.k8s.model.health.Inspection;
import dev.plimsoll.k8s.model.health.LivePods;
import dev.plimsoll.k8s.model.health.PodStanding;
import dev.plimsoll.k8s.model.health.RolloutStatus;
import dev.plimsoll.k8s.model.health.StatusCondition;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.ResolverContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/** Finds the workloads that have too few ready pods or whose rollouts are stuck, and says why. */
public final class AvailabilityCheck implements Function<HealthOf, List<Check>> {
  private final Listers listers;
  private final List<Lister> controllers;
  private final Supplier<LivePods> livePods;

  public AvailabilityCheck(ResolverContext context) {
    listers = context.listers();
    controllers =
        RolloutStatus.KINDS.stream()
            .map(kind -> listers.lister(kind, RolloutStatus.FIELDS))
            .toList();
    livePods = LivePods.declared(context, PodTrouble.FIELDS);
  }

  @Override
  public List<Check> apply(HealthOf question) {
    Inspection inspection = new Inspection(question);
    LivePods pods = livePods.get();
    Map<ObjectRef, List<PodTrouble>> troubles = new LinkedHashMap<>();
    Set<ObjectRef> starting = new HashSet<>();
    List<KubeObject> all = inspection.chosen(pods.lister());
    inspection.each(
        all,
        object -> {
          PodStanding pod = new PodStanding(object);
          if (!pod.isServing() && pod.holdsAPlace()) {
            ObjectRef workload = pods.workloadOf(object);
            Optional<PodTrouble> trouble = PodTrouble.of(pod, pods);
            trouble.ifPresent(
                found -> troubles.computeIfAbsent(workload, first -> new ArrayList<>()).add(found));
            if (trouble.isEmpty()
                && !pod.isOfJob()
                && !pod.node().isEmpty()
                && pod.isStarting(pods.now())) {
              starting.add(workload);
            }
          }
        });
    Set<ObjectRef> judged = new HashSet<>();
    troubles.forEach(
        (workload, found) -> {
          judged.add(LivePods.named(workload));
          inspection.ifReadable(() -> byPods(workload, found, pods)).ifPresent(inspection::add);
        });
    int count = 0;
    for (Lister lister : controllers) {
      List<KubeObject> workloads =
          inspection.ifReadable(() -> inspection.chosen(lister)).orElse(List.of());
      count += workloads.size();
      inspection.each(
          workloads,
          workload -> {
            RolloutStatus status = new RolloutStatus(workload);
            if (status.isLive()
                && status.wanted() > 0
                && !judged.contains(LivePods.named(workload.ref()))) {
              byStatus(status, pods)
                  .map(found -> found.shownBy(Inspection.kubectl("describe", workload.ref())))
                  .ifPresent(inspection::add);
            }
          });
    }
    starting.removeAll(troubles.keySet());
    if (!starting.isEmpty()) {
      inspection.skip(
          new Reason(
              "Starting",
              "pods that are still starting, in " + Inspection.count(starting.size(), "workload"),
              ""));
    }
    if (all.isEmpty() && count > 0 && !listers.coverage().isExhaustive()) {
      inspection.skip(
          new Reason("NoPods", "pods, of which the files have none", "Add the pods, or --live."));
    }
    return inspection.checked("workload", count);
  }

  /** A workload may lack a quarter of its pods before that is an error, as it may in a rollout. */
  private static Check.Finding byPods(
      ObjectRef workload, List<PodTrouble> troubles, LivePods pods) {
    List<PodTrouble> alike =
        troubles.stream()
            .collect(groupingBy(PodTrouble::cause, TreeMap::new, toList()))
            .values()
            .stream()
            .min(
                comparing((List<PodTrouble> some) -> some.get(0).sort())
                    .thenComparing(some -> -some.size()))
            .orElseThrow();
    PodTrouble first = alike.get(0);
    List<PodStanding> active = pods.of(workload).stream().filter(PodStanding::holdsAPlace).toList();
    List<PodStanding> ready = active.stream().filter(PodStanding::isServing).toList();
    boolean alone = workload.equals(first.pod().object().ref());
    boolean blocks =
        first.sort() != PodTrouble.Sort.STRANDED
            && !first.pod().isTerminating()
            && isOfNewTemplate(alike, ready);
    boolean grave =
        alone ? MirrorPod.is(first.pod().object()) : blocks || 4 * troubles.size() > active.size();
    String state =
        blocks
            ? "its rollout is stuck on %s that cannot become ready, while %,d of the old run"
                .formatted(Inspection.count(alike.size(), "new pod"), ready.size())
            : "%,d of its %s %s ready"
                    .formatted(
                        ready.size(),
                        Inspection.count(active.size(), "pod"),
                        ready.size() == 1 || active.size() == 1 ? "is" : "are")
                + (alike.size() < active.size() - ready.size()
                    ? ", and in %,d of the rest".formatted(alike.size())
                    : "");
    Check.Finding finding =
        Check.Finding.of(
                grave ? Severity.ERROR : Severity.WARNING,
                new Reason(
                    blocks ? ROLLOUT_BLOCKED : WORKLOAD_UNAVAILABLE,
                    (alone ? "it is not ready" : state) + ": " + first.cause(),
                    first.fix()),
                workload)
            .affecting(troubles.size())
            .shownBy(first.command());
    if (first.sort() == PodTrouble.Sort.STRANDED) {
      for (PodTrouble trouble : alike) {
        finding =
            finding.following(NODE_NOT_READY, ObjectRef.of(Kinds.NODE, "", trouble.pod().node()));
      }
    }
    return first.sort() == PodTrouble.Sort.NO_NODE
        ? finding.following(UNSCHEDULABLE, workload).following(ROLLOUT_BLOCKED, workload)
        : finding;
  }

  /** Returns whether the pods in trouble are of a later template than all that are ready. */
  private static boolean isOfNewTemplate(List<PodTrouble> troubles, List<PodStanding> ready) {
    Set<Optional<String>> working =
        new HashSet<>(Lists.transform(ready, AvailabilityCheck::revision));
    Optional<Instant> oldest =
        ready.stream().flatMap(pod -> pod.created().stream()).min(naturalOrder());
    return !ready.isEmpty()
        && troubles.stream()
            .map(PodTrouble::pod)
            .allMatch(
                pod ->
                    !working.contains(revision(pod))
                        && pod.created().flatMap(made -> oldest.filter(made::isBefore)).isEmpty());
  }

  private static Optional<String> revision(PodStanding pod) {
    return Optional.ofNullable(pod.object().labels().get("controller-revision-hash"))
        .or(() -> pod.object().controller().map(ObjectRef::name));
  }

  /** Judges a workload none of whose pods is in trouble. What a quota refuses is another rule's. */
  private Optional<Check.Finding> byStatus(RolloutStatus status, LivePods pods) {
    KubeObject workload = status.object();
    long missing = status.wanted() - status.made();
    if (status.refusal().isPresent() && status.quotaRefusal().isEmpty()) {
      return Optional.of(
          error(
                  missing > 0 && !status.isRolling() ? WORKLOAD_UNAVAILABLE : ROLLOUT_BLOCKED,
                  "the API server refuses its new pods: " + status.refusal().get(),
                  "Change its template, or the policy that refuses it.",
                  workload)
              .affecting(Math.max(1, missing)));
    }
    if (StatusCondition.of(workload, "Progressing").reason().equals("ProgressDeadlineExceeded")
        && status.isCurrent()
        && !workload.field("spec.paused").isTrue()) {
      return Optional.of(
          error(
                  ROLLOUT_BLOCKED,
                  "its rollout has passed its deadline with %,d of %s updated"
                      .formatted(status.updated(), Inspection.count(status.wanted(), "pod")),
                  "Mend what its events name, or undo the rollout.",
                  workload)
              .affecting(Math.max(1, status.wanted() - status.updated())));
    }
    boolean exhaustive = listers.coverage().isExhaustive();
    StatusCondition available = StatusCondition.of(workload, "Available");
    if (!exhaustive
        && available.isFalse()
        && pods.of(workload.ref()).isEmpty()
        && isOld(available.since(), pods)) {
      return Optional.of(
          error(
              WORKLOAD_UNAVAILABLE,
              "its status says that too few pods are ready, and the files have none of them to say"
                  + " why",
              "Add its pods to the files.",
              workload));
    }
    // A manifest's count has not reached the controller yet.
    if (missing > 0
        && status.isCurrent()
        && !(exhaustive && workload.origin().isPresent())
        && isAtRest(status, pods)) {
      return Optional.of(
          error(
                  WORKLOAD_UNAVAILABLE,
                  "its controller has made only %,d of %s"
                      .formatted(status.made(), Inspection.count(status.wanted(), "pod")),
                  "Look in its events for what refuses them.",
                  workload)
              .affecting(missing));
    }
    return Optional.empty();
  }

  private static boolean isAtRest(RolloutStatus status, LivePods pods) {
    List<PodStanding> own = pods.of(status.object().ref());
    return own.size() < status.wanted()
        && !status.isRolling()
        && isOld(StatusCondition.time(status.object().field("metadata.creationTimestamp")), pods)
        && isOld(StatusCondition.of(status.object(), "Available").since(), pods)
        && own.stream()
            .allMatch(pod -> pod.isActive() && pod.isReady() && isOld(pod.changed(), pods));
  }

  private static boolean isOld(Optional<Instant> time, LivePods pods) {
    return time.filter(pods.now().minus(PodStanding.PATIENCE)::isBefore).isEmpty();
  }

  private static Check.Finding error(String code, String message, String fix, KubeObject workload) {
    return Check.Finding.of(Severity.ERROR, new Reason(code, message, fix), workload)
        .following(QUOTA_EXCEEDED, workload.ref())
        .following(UNSCHEDULABLE, workload.ref());
  }
}
