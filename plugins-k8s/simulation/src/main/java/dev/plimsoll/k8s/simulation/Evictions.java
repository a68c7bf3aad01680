package dev.plimsoll.k8s.simulation;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.k8s.model.DisruptionBudgets;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Follows the evictions of one drain, and says which would be refused or final. Not thread-safe.
 */
final class Evictions {
  private record Budget(KubeObject object, LabelSelector selector) {}

  private final Lister lister;
  private final ClusterSnapshot snapshot;
  private final Map<String, List<Budget>> byNamespace = new HashMap<>();
  private final Map<ObjectRef, Integer> lost = new HashMap<>();

  Evictions(Lister budgets, ClusterSnapshot snapshot) {
    this.lister = budgets;
    this.snapshot = snapshot;
  }

  /**
   * Returns what hinders a pod's eviction. A drain waits for each replacement, so only the pods
   * that get none use a budget up.
   */
  List<Reason> evict(KubeObject pod, Verdict replacement) {
    List<Reason> reasons = new ArrayList<>();
    boolean bare = pod.controller().isEmpty();
    if (bare) {
      reasons.add(
          PlacementCode.BARE_POD.because(
              "no controller would make it again",
              "Make it again yourself. kubectl drain deletes it only with --force."));
    }
    try {
      refusal(pod, bare || replacement.isRefusal()).ifPresent(reasons::add);
    } catch (PlimsollException e) {
      reasons.add(unknown(Reason.of(e)));
    } catch (MalformedException e) {
      reasons.add(unknown(Reason.malformed(pod, "it or a budget beside it: " + e.getMessage())));
    }
    return reasons;
  }

  private Reason unknown(Reason gap) {
    snapshot.addGap(gap);
    return PlacementCode.BUDGET_UNKNOWN.because(gap.message(), "");
  }

  private Optional<Reason> refusal(KubeObject pod, boolean forGood) {
    List<KubeObject> covering =
        byNamespace.computeIfAbsent(pod.namespace(), this::budgetsIn).stream()
            .filter(budget -> budget.selector.matches(pod.labels()))
            .map(Budget::object)
            .toList();
    if (covering.isEmpty() || pod.field("status.phase").text().equals("Pending")) {
      return Optional.empty();
    }
    if (covering.size() > 1) {
      return Optional.of(
          PlacementCode.DISRUPTION_BUDGET.because(
              "it is under more than one PodDisruptionBudget, so it cannot be evicted",
              "Keep one of "
                  + covering.stream().map(KubeObject::name).collect(joining(", "))
                  + "."));
    }
    KubeObject budget = covering.get(0);
    if (!budget.field("status.disruptionsAllowed").isPresent()) {
      return Optional.of(
          PlacementCode.BUDGET_UNKNOWN.because(
              budget.ref() + " has no status to say what it allows", ""));
    }
    int gone = lost.getOrDefault(budget.ref(), 0);
    if (!DisruptionBudgets.allows(budget, pod, gone)) {
      return Optional.of(
          PlacementCode.DISRUPTION_BUDGET.because(
              budget.ref()
                  + (gone == 0
                      ? " allows no disruption now"
                      : " is used up by pods that do not come back"),
              "Loosen the budget, or add a replica on another node."));
    }
    if (forGood && DisruptionBudgets.isReady(pod)) {
      lost.put(budget.ref(), gone + 1);
    }
    return Optional.empty();
  }

  private List<Budget> budgetsIn(String namespace) {
    List<Budget> budgets = new ArrayList<>();
    for (KubeObject budget : lister.inNamespace(namespace)) {
      DisruptionBudgets.selector(budget)
          .ifPresent(labels -> budgets.add(new Budget(budget, labels)));
    }
    return budgets;
  }
}
