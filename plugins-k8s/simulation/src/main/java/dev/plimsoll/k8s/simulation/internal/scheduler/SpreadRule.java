package dev.plimsoll.k8s.simulation.internal.scheduler;

import dev.plimsoll.k8s.model.Constraints;
import dev.plimsoll.k8s.model.JsonMerge;
import dev.plimsoll.k8s.model.PodSelector;
import dev.plimsoll.k8s.model.SpreadConstraint;
import dev.plimsoll.k8s.simulation.internal.cluster.Census;
import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The rule of topology spread. Terminating pods do not count for it. Cordoned and failed nodes do,
 * unless a constraint honours taints.
 */
final class SpreadRule {
  /**
   * The matching pods in each domain of one constraint.
   *
   * @param self 1 if the pod itself would be among them
   */
  record Distribution(SpreadConstraint constraint, Census.Tally tally, int domains, int self) {
    long skewOn(Node node) {
      int fewest = domains < constraint.minDomains() ? 0 : tally.fewestOf(domains);
      return node.domain(constraint.topologyKey()) == null
          ? 0
          : (long) tally.at(node) + self - fewest;
    }

    boolean isBrokenOn(Node node) {
      return skewOn(node) > constraint.maxSkew();
    }
  }

  private SpreadRule() {}

  static List<Filter> filters(Attempt attempt) {
    List<Distribution> all = distributions(attempt, true);
    if (all.isEmpty()) {
      return List.of();
    }
    List<String> keys = all.stream().map(one -> one.constraint.topologyKey()).toList();
    Predicate<Node> broken =
        node -> {
          for (Distribution one : all) {
            if (one.isBrokenOn(node)) {
              return true;
            }
          }
          return false;
        };
    return List.of(
        Filter.of(
                Filter.Effect.EXCLUDES,
                node -> !node.state().labels().keySet().containsAll(keys),
                ForecastCode.TOPOLOGY_LABEL_MISSING,
                "the node lacks a label that the pod is spread over")
            .mendedBy(
                6,
                node -> softening(keys.stream().filter(key -> node.domain(key) == null).toList())),
        Filter.of(
                Filter.Effect.YIELDS,
                broken,
                ForecastCode.TOPOLOGY_SPREAD,
                "the pod would be spread more unevenly than its maxSkew allows")
            .mendedBy(
                2.5,
                node ->
                    softening(
                        all.stream()
                            .filter(one -> one.isBrokenOn(node))
                            .map(one -> one.constraint.topologyKey())
                            .toList())));
  }

  /** A larger maxSkew would let one more pod in, and this lets in all of them. */
  private static Remedy softening(List<String> keys) {
    return Remedy.ofPod(
        "Set whenUnsatisfiable: ScheduleAnyway on the spread over "
            + String.join(" and ", keys)
            + ".",
        pod ->
            pod.patched(
                Map.of(
                    "topologySpreadConstraints",
                    pod.constraints().get("topologySpreadConstraints").elements().stream()
                        .filter(one -> !keys.contains(one.get("topologyKey").text()))
                        .map(JsonMerge::membersOf)
                        .toList())));
  }

  /** Returns those of a pod's hard constraints, or of its soft ones. */
  static List<Distribution> distributions(Attempt attempt, boolean hard) {
    Constraints own = attempt.constraints();
    List<SpreadConstraint> chosen =
        own.spread().isEmpty()
            ? List.of()
            : own.spread().stream().filter(one -> one.hard() == hard).toList();
    List<Distribution> all = new ArrayList<>();
    for (SpreadConstraint constraint : chosen) {
      Census.Scope scope =
          new Census.Scope(
              chosen.stream().map(SpreadConstraint::topologyKey).toList(),
              constraint.honoursAffinity()
                  ? List.of(own.nodeSelector(), own.nodeAffinity())
                  : List.of(),
              Optional.of(own.tolerations()).filter(any -> constraint.honoursTaints()));
      all.add(distribution(attempt, constraint, scope));
    }
    return all;
  }

  static Distribution distribution(
      Attempt attempt, SpreadConstraint constraint, Census.Scope scope) {
    // The scheduler counts no pod for an empty selector, although that matches them all.
    PodSelector counted =
        constraint.pods().labels().isEmpty() ? PodSelector.NONE : constraint.pods();
    return new Distribution(
        constraint,
        attempt
            .cluster()
            .census
            .tally(new Census.Query(List.of(counted), constraint.topologyKey(), false, scope)),
        attempt.cluster().domains(constraint.topologyKey(), scope),
        constraint.pods().matches(attempt.pod()) ? 1 : 0);
  }
}
