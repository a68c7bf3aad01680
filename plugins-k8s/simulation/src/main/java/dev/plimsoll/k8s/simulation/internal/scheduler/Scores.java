package dev.plimsoll.k8s.simulation.internal.scheduler;

import com.google.common.collect.Maps;
import dev.plimsoll.k8s.model.NodeSelector;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.model.PodSelector;
import dev.plimsoll.k8s.model.SpreadConstraint;
import dev.plimsoll.k8s.model.Taint;
import dev.plimsoll.k8s.simulation.internal.cluster.Census;
import dev.plimsoll.k8s.simulation.internal.cluster.Demand;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Resources;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Value;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** The default scheduler's scorers, with their weights. It takes the node with the most points. */
final class Scores {
  private static final int MOST = 100;

  /** These tell a workload's pods apart, and so are in no controller's selector. */
  private static final Set<String> OWN_LABELS =
      Set.of(
          "statefulset.kubernetes.io/pod-name",
          "apps.kubernetes.io/pod-index",
          "controller-revision-hash");

  private static final Set<String> SPREAD_BY_DEFAULT =
      Set.of("Deployment", "ReplicaSet", "ReplicationController", "StatefulSet");

  /** How a scorer's figures become points. */
  private enum Scale {
    AS_THEY_ARE,
    MORE_IS_BETTER,
    LESS_IS_BETTER,
    WITHIN_RANGE
  }

  private final Attempt attempt;
  private final List<Node> nodes;
  private final double[] points;
  private final double[] figures;

  private Scores(Attempt attempt, List<Node> nodes) {
    this.attempt = attempt;
    this.nodes = nodes;
    points = new double[nodes.size()];
    figures = new double[nodes.size()];
  }

  static Node best(Attempt attempt, List<Node> nodes) {
    return nodes.size() == 1 ? nodes.get(0) : new Scores(attempt, nodes).best();
  }

  private Node best() {
    add(1, Scale.AS_THEY_ARE, this::leastAllocated);
    add(1, Scale.AS_THEY_ARE, this::balance);
    add(3, Scale.LESS_IS_BETTER, this::dislikedTaints);
    addPreferences();
    addSpread();
    add(1, Scale.AS_THEY_ARE, node -> attempt.cluster().chance.noise());
    int best = 0;
    for (int i = 1; i < points.length; i++) {
      best = points[i] > points[best] ? i : best;
    }
    return nodes.get(best);
  }

  private void add(int weight, Scale scale, ToDoubleFunction<Node> scorer) {
    double least = Double.POSITIVE_INFINITY;
    double most = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < figures.length; i++) {
      figures[i] = scorer.applyAsDouble(nodes.get(i));
      least = Math.min(least, figures[i]);
      most = Math.max(most, figures[i]);
    }
    for (int i = 0; i < figures.length && least < most; i++) {
      points[i] +=
          weight
              * switch (scale) {
                case AS_THEY_ARE -> figures[i];
                case MORE_IS_BETTER -> Math.floor(MOST * figures[i] / most);
                case LESS_IS_BETTER -> Math.floor(MOST * (most + least - figures[i]) / most);
                case WITHIN_RANGE -> Math.floor(MOST * (figures[i] - least) / (most - least));
              };
    }
  }

  private double leastAllocated(Node node) {
    Demand demand = attempt.resident().demand();
    long cpu = spare(node.allocatable(Resources.CPU), node.scoredCpu() + demand.scoredCpu());
    long memory =
        spare(node.allocatable(Resources.MEMORY), node.scoredMemory() + demand.scoredMemory());
    return Math.floorDiv(cpu + memory, 2);
  }

  private static long spare(long all, long requested) {
    return all <= 0 || requested > all ? 0 : (all - requested) * MOST / all;
  }

  private double balance(Node node) {
    Demand demand = attempt.resident().demand();
    return demand.of(Resources.CPU) + demand.of(Resources.MEMORY) == 0
        ? 0
        : Math.floor(
            MOST
                * (1
                    - Math.abs(fullness(node, Resources.CPU) - fullness(node, Resources.MEMORY))
                        / 2));
  }

  private double fullness(Node node, int resource) {
    long all = node.allocatable(resource);
    return all <= 0
        ? 0
        : Math.min(
            1,
            (all - node.free(resource) + attempt.resident().demand().of(resource)) / (double) all);
  }

  private double dislikedTaints(Node node) {
    int count = 0;
    for (Taint taint : node.state().taints()) {
      count +=
          !taint.forbidsScheduling() && !attempt.constraints().tolerations().cover(taint) ? 1 : 0;
    }
    return count;
  }

  private void addPreferences() {
    Map<NodeSelector, Long> ofNodes = attempt.constraints().preferredNodes();
    if (!ofNodes.isEmpty()) {
      add(
          2,
          Scale.MORE_IS_BETTER,
          node ->
              ofNodes.entrySet().stream()
                  .filter(term -> term.getKey().admits(node.state()))
                  .mapToLong(Map.Entry::getValue)
                  .sum());
    }
    Census census = attempt.cluster().census;
    Map<Census.Tally, Long> ofPods = new HashMap<>();
    attempt
        .constraints()
        .preferredPods()
        .forEach(
            (term, weight) ->
                ofPods.merge(census.tally(census.queryOf(List.of(term), term)), weight, Long::sum));
    if (!ofPods.isEmpty()) {
      add(
          2,
          Scale.WITHIN_RANGE,
          node ->
              ofPods.entrySet().stream()
                  .mapToLong(term -> term.getKey().at(node) * term.getValue())
                  .sum());
    }
  }

  private void addSpread() {
    List<SpreadRule.Distribution> soft =
        attempt.constraints().spread().isEmpty()
            ? defaultSpread()
            : SpreadRule.distributions(attempt, false);
    if (soft.isEmpty()) {
      return;
    }
    double[] weights = new double[soft.size()];
    Arrays.setAll(weights, i -> Math.log(2.0 + Math.min(nodes.size(), soft.get(i).domains())));
    add(
        2,
        Scale.LESS_IS_BETTER,
        node -> {
          double crowding = 0;
          for (int i = 0; i < weights.length; i++) {
            SpreadConstraint constraint = soft.get(i).constraint();
            crowding +=
                node.domain(constraint.topologyKey()) == null
                    ? 0
                    : soft.get(i).tally().at(node) * weights[i] + constraint.maxSkew() - 1;
          }
          return Math.rint(crowding);
        });
  }

  /**
   * A replica that has no constraints of its own is kept apart from its siblings, by host and zone.
   */
  private List<SpreadRule.Distribution> defaultSpread() {
    Pod pod = attempt.pod();
    Map<String, String> shared = Maps.filterKeys(pod.labels(), key -> !OWN_LABELS.contains(key));
    if (shared.isEmpty()
        || attempt
            .resident()
            .draft()
            .controller()
            .filter(owner -> SPREAD_BY_DEFAULT.contains(owner.kind()))
            .isEmpty()) {
      return List.of();
    }
    PodSelector siblings =
        new PodSelector(
            Optional.of(Set.of(pod.namespace())),
            List.of(LabelSelector.from(Value.of(Map.of("matchLabels", shared)))));
    return Stream.of(
            new SpreadConstraint(siblings, "kubernetes.io/hostname", false, 3, 1, true, false),
            new SpreadConstraint(siblings, "topology.kubernetes.io/zone", false, 5, 1, true, false))
        .map(constraint -> SpreadRule.distribution(attempt, constraint, Census.Scope.ALL))
        .toList();
  }
}
