package dev.plimsoll.k8s.vpa.internal.kubernetes;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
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
import java.util.function.Supplier;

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

  Optional<Reason> tooFew(Vpa vpa, ObjectRef whose, long replicas) {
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

  /** Returns the group of a pod that has a controller. Nothing is read until it is asked. */
  Group groupOf(KubeObject pod) {
    return new Group(pod);
  }

  /** The pods that have one direct owner, by which the updater counts, and the same labels. */
  final class Group {
    private final KubeObject model;
    private final Supplier<Integer> running = Suppliers.memoize(() -> count(owner(), false));
    private final Supplier<Integer> pending = Suppliers.memoize(() -> count(owner(), true));
    private final Supplier<Long> configured = Suppliers.memoize(this::readConfigured);
    private final Supplier<List<KubeObject>> covering = Suppliers.memoize(this::findBudgets);

    private Group(KubeObject model) {
      this.model = model;
    }

    private ObjectRef owner() {
      return model.controller().orElseThrow();
    }

    Optional<Reason> tooFew(Vpa vpa) {
      return Disruption.this.tooFew(vpa, owner(), running.get() + pending.get());
    }

    private long readConfigured() {
      return controllers
          .wellKnown(Target.Key.of(owner()))
          .flatMap(found -> Lenient.read(found, this::replicasOf).answer())
          .orElse(0L);
    }

    private long replicasOf(KubeObject workload) {
      return switch (owner().kind()) {
        case "Job" -> (long) running.get() + pending.get();
        case "DaemonSet" -> workload.field("status.numberReady").integer().orElse(0);
        default -> workload.field("spec.replicas").integer().orElse(0);
      };
    }

    Optional<Reason> beyondTolerance(KubeObject pod) {
      int up = running.get();
      long wanted = configured.get();
      long tolerance = (long) (wanted * thresholds.evictionTolerance());
      return isPending(pod) || up > wanted - tolerance || (tolerance == 0 && up == wanted)
          ? Optional.empty()
          : Optional.of(
              Code.EVICTION_BLOCKED.because(
                  "only %d of the %d replicas of %s are running, so the updater disturbs no more"
                      .formatted(up, wanted, owner()),
                  "Find out why the others are not running."));
    }

    private List<KubeObject> findBudgets() {
      return Budget.near(budgets, model.namespace(), model.labels()).stream()
          .filter(
              budget ->
                  Lenient.read(budget.object(), same -> budget.covers(model.labels()))
                      .answer()
                      .orElse(false))
          .map(Budget::object)
          .toList();
    }

    /** Returns why the eviction API would refuse. */
    Optional<Reason> budgetRefusal(KubeObject pod) {
      List<KubeObject> all = isPending(pod) ? List.of() : covering.get();
      if (all.size() > 1) {
        return Optional.of(
            Code.EVICTION_BLOCKED.because(
                pod.ref() + " is under more than one PodDisruptionBudget, so it cannot be evicted",
                "Keep one of " + all.stream().map(KubeObject::name).collect(joining(", ")) + "."));
      }
      return all.isEmpty()
              || Lenient.read(all.get(0), budget -> allows(new Budget(budget), pod))
                  .answer()
                  .orElse(true)
          ? Optional.empty()
          : Optional.of(
              Code.EVICTION_BLOCKED.because(
                  all.get(0).ref() + " allows no disruption now",
                  "Loosen the budget, add a replica, or use mode InPlaceOrRecreate."));
    }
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
