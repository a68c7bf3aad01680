package dev.plimsoll.k8s.model;

import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.util.Optional;

/** How the eviction API reads a PodDisruptionBudget. */
public final class DisruptionBudgets {
  public static final ResourceKind KIND = ResourceKind.of("policy", "PodDisruptionBudget");
  public static final Projection FIELDS =
      Projection.of(
          "spec.selector",
          "spec.unhealthyPodEvictionPolicy",
          "status.disruptionsAllowed",
          "status.currentHealthy",
          "status.desiredHealthy");

  private DisruptionBudgets() {}

  /** An empty selector covers every pod, and a missing one none. */
  public static Optional<LabelSelector> selector(KubeObject budget) {
    return Optional.of(budget.field("spec.selector"))
        .filter(Value::isPresent)
        .map(LabelSelector::from);
  }

  /**
   * Returns whether a budget lets a pod be evicted.
   *
   * @param lost how many of its healthy pods have gone since its status was written
   */
  public static boolean allows(KubeObject budget, KubeObject pod, int lost) {
    long desired = budget.field("status.desiredHealthy").integer().orElse(0);
    boolean sparesUnready =
        budget.field("spec.unhealthyPodEvictionPolicy").text().equals("AlwaysAllow")
            || (desired > 0
                && budget.field("status.currentHealthy").integer().orElse(0) - lost >= desired);
    return budget.field("status.disruptionsAllowed").integer().orElse(Long.MAX_VALUE) > lost
        || (!isReady(pod) && sparesUnready);
  }

  public static boolean isReady(KubeObject pod) {
    return pod.field("status.conditions").elements().stream()
        .anyMatch(
            condition ->
                condition.get("type").text().equals("Ready")
                    && condition.get("status").scalar().orElse("").equals("True"));
  }
}
