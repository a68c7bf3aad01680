package dev.plimsoll.k8s.model;

import static java.util.Comparator.comparing;

import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** A PodDisruptionBudget, as its controller and the eviction API read it. */
public record Budget(KubeObject object) {
  public static final ResourceKind KIND = ResourceKind.of("policy", "PodDisruptionBudget");
  public static final Projection FIELDS =
      Projection.of(
          "spec", "status.disruptionsAllowed", "status.currentHealthy", "status.desiredHealthy");

  /** One whose selector is malformed is found for every pod, so that the fault shows. */
  private static final Index<String> BY_LABEL =
      object -> {
        try {
          return new Budget(object)
              .selector()
              .map(labels -> LabelKeys.of(object.namespace(), labels))
              .orElse(List.of());
        } catch (MalformedException e) {
          return LabelKeys.ofAny(object.namespace());
        }
      };

  /**
   * How a budget stands.
   *
   * @param slack how many healthy pods it has beyond those that it wants; negative if it lacks some
   */
  public record Standing(long slack, long desired) {
    public Standing plus(long healthy) {
      return new Standing(slack + healthy, desired);
    }
  }

  /** Returns the few budgets that could cover a pod, from a lister with {@link #FIELDS}. */
  public static List<Budget> near(Lister budgets, String namespace, Map<String, String> labels) {
    List<Budget> near = new ArrayList<>();
    for (String key : LabelKeys.matching(namespace, labels)) {
      budgets.by(BY_LABEL, key).forEach(object -> near.add(new Budget(object)));
    }
    near.sort(comparing(budget -> budget.object.name()));
    return near;
  }

  /** An empty selector covers every pod, and a missing one none. */
  public Optional<LabelSelector> selector() {
    return Optional.of(object.field("spec.selector"))
        .filter(Value::isPresent)
        .map(LabelSelector::from);
  }

  public boolean covers(Map<String, String> labels) {
    return selector().filter(selector -> selector.matches(labels)).isPresent();
  }

  /** Returns what its controller last wrote, if anything. */
  public Optional<Standing> reported() {
    OptionalLong allowed = object.field("status.disruptionsAllowed").integer();
    long desired = object.field("status.desiredHealthy").integer().orElse(0);
    long spare = object.field("status.currentHealthy").integer().orElse(0) - desired;
    return allowed.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Standing(
                allowed.getAsLong() > 0 ? allowed.getAsLong() : Math.min(0, spare), desired));
  }

  /**
   * Returns what its controller would write.
   *
   * @param scale the replicas that its pods' controllers want, or nothing if one of those has no
   *     scale. A budget that needs that figure then never allows anything
   */
  public Standing computed(long healthy, OptionalLong scale) {
    Value fewest = object.field("spec.minAvailable");
    Value most = object.field("spec.maxUnavailable");
    if (fewest.json().orElse(null) instanceof Number desired) {
      return new Standing(healthy - desired.longValue(), desired.longValue());
    }
    long expected = scale.orElse(0);
    if (expected == 0 || !(fewest.isPresent() || most.isPresent())) {
      return new Standing(Integer.MIN_VALUE, 0);
    }
    long desired =
        most.isPresent()
            ? Math.max(0, expected - CountOrPercent.of(most, expected, RoundingMode.UP))
            : CountOrPercent.of(fewest, expected, RoundingMode.UP);
    return new Standing(healthy - desired, desired);
  }

  /** Returns whether it lets a pod that has started be evicted. */
  public boolean allows(Standing standing, boolean ready) {
    return standing.slack > 0
        || (!ready
            && (object.field("spec.unhealthyPodEvictionPolicy").text().equals("AlwaysAllow")
                || (standing.slack == 0 && standing.desired > 0)));
  }
}
