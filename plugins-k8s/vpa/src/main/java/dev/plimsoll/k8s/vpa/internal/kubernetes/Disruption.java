package dev.plimsoll.k8s.vpa.internal.kubernetes;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.k8s.model.Budget;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.model.PodResources;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.k8s.vpa.internal.Findings;
import dev.plimsoll.k8s.vpa.internal.Lenient;
import dev.plimsoll.k8s.vpa.internal.Target;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.resolver.Reason;
import java.util.List;
import java.util.Optional;

/** Whether a pod may be disturbed: by the updater's own count of replicas, and by budgets. */
final class Disruption {
  static final Projection POD_FIELDS =
      Projection.of(
          "spec.nodeName",
          "metadata.deletionTimestamp",
          "status.conditions.type",
          "status.conditions.status");

  private record Siblings(Target.Key owner, boolean pending) {}

  /** A malformed pod counts as running, so that it changes no answer about the others. */
  private static final Index<Siblings> LIVE =
      pod ->
          pod
              .controller()
              .filter(any -> Lenient.read(pod, Disruption::isLive).answer().orElse(true))
              .map(
                  owner ->
                      new Siblings(
                          Target.Key.of(owner),
                          Lenient.read(pod, Disruption::isPending).answer().orElse(false)))
              .stream()
              .toList();

  private final Controllers controllers;
  private final Lister pods;
  private final Lister budgets;
  private final Thresholds thresholds;

  Disruption(Listers listers, Controllers controllers, Lister pods, Thresholds thresholds) {
    this.controllers = controllers;
    this.pods = pods;
    this.thresholds = thresholds;
    budgets = listers.lister(Budget.KIND, Budget.FIELDS);
  }

  /** The updater sees no others. */
  static boolean isLive(KubeObject pod) {
    return pod.field("spec.nodeName").scalar().filter(node -> !node.isEmpty()).isPresent()
        && !PodResources.isFinished(pod)
        && !pod.field("metadata.deletionTimestamp").isPresent();
  }

  private static boolean isPending(KubeObject pod) {
    return pod.field("status.phase").text().equals("Pending");
  }

  Optional<Reason> tooFew(Vpa vpa, String whose, long replicas) {
    long needed = vpa.minReplicas().orElse(thresholds.minReplicas());
    return replicas >= needed
        ? Optional.empty()
        : Optional.of(
            Code.TOO_FEW_REPLICAS.because(
                "%s runs %d %s, and the updater disturbs none below %d"
                    .formatted(whose, replicas, replicas == 1 ? "pod" : "pods", needed),
                "Run more replicas, or set spec.updatePolicy.minReplicas: "
                    + Math.max(1, replicas)
                    + " on "
                    + vpa.ref()
                    + ", beside an updateMode."));
  }

  /** Pods are counted by their direct owner. */
  Optional<Reason> tooFew(Vpa vpa, KubeObject pod) {
    ObjectRef owner = pod.controller().orElseThrow();
    return tooFew(vpa, owner.toString(), count(owner, true) + count(owner, false));
  }

  Optional<Reason> beyondTolerance(KubeObject pod) {
    ObjectRef owner = pod.controller().orElseThrow();
    int running = count(owner, false);
    long configured =
        controllers
            .wellKnown(Target.Key.of(owner))
            .flatMap(
                found ->
                    Lenient.read(
                            found,
                            workload ->
                                switch (owner.kind()) {
                                  case "Job" -> (long) running + count(owner, true);
                                  case "DaemonSet" ->
                                      workload.field("status.numberReady").integer().orElse(0);
                                  default -> workload.field("spec.replicas").integer().orElse(0);
                                })
                        .answer())
            .orElse(0L);
    long tolerance = (long) (configured * thresholds.evictionTolerance());
    boolean may =
        isPending(pod)
            || running > configured - tolerance
            || (tolerance == 0 && running == configured);
    return may
        ? Optional.empty()
        : Optional.of(
            Code.EVICTION_BLOCKED.because(
                "only %d of the %d replicas of %s are running, so the updater disturbs no more"
                    .formatted(running, configured, owner),
                "Find out why the others are not running."));
  }

  /** Returns why the eviction API would refuse. */
  Optional<Reason> budgetRefusal(KubeObject pod) {
    List<KubeObject> covering =
        isPending(pod)
            ? List.of()
            : Budget.near(budgets, pod.namespace(), pod.labels()).stream()
                .filter(
                    budget ->
                        Lenient.read(budget.object(), same -> budget.covers(pod.labels()))
                            .answer()
                            .orElse(false))
                .map(Budget::object)
                .toList();
    if (covering.size() > 1) {
      return Optional.of(
          Code.EVICTION_BLOCKED.because(
              pod.ref() + " is under more than one PodDisruptionBudget, so it cannot be evicted",
              "Keep one of "
                  + covering.stream().map(KubeObject::name).collect(joining(", "))
                  + "."));
    }
    return covering.stream()
        .filter(
            budget ->
                !Lenient.read(budget, same -> allows(new Budget(budget), pod))
                    .answer()
                    .orElse(true))
        .findFirst()
        .map(
            budget ->
                Code.EVICTION_BLOCKED.because(
                    budget.ref() + " allows no disruption now",
                    "Loosen the budget, add a replica, or use mode InPlaceOrRecreate."));
  }

  private static boolean allows(Budget budget, KubeObject pod) {
    return budget
        .reported()
        .map(standing -> budget.allows(standing, Pod.readiness(pod).orElse(false)))
        .orElse(true);
  }

  void findMalformed(Findings findings) {
    budgets.all().forEach(budget -> findings.check(budget, () -> new Budget(budget).selector()));
  }

  private int count(ObjectRef owner, boolean pending) {
    return pods.count(LIVE, new Siblings(Target.Key.of(owner), pending));
  }
}
