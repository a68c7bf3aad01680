package dev.plimsoll.k8s.simulation;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.k8s.model.NodeSelector;
import dev.plimsoll.k8s.model.Tolerations;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The rule of hard topology spread constraints. Terminating pods do not count for it. */
final class TopologySpread {
  /**
   * The nodes that count for one constraint. Cordoned nodes are among them, unless it honours
   * taints.
   *
   * @param allKeys the topology keys of all the pod's constraints, each of which a node must have
   * @param tolerations nothing if taints are ignored
   */
  record Scope(
      String topologyKey,
      List<String> allKeys,
      List<NodeSelector> selectors,
      Optional<Tolerations> tolerations) {
    boolean includes(Node node) {
      return node.state().labels().keySet().containsAll(allKeys)
          && selectors.stream().allMatch(selector -> selector.admits(node.state()))
          && tolerations.map(own -> own.lackingFor(node.state()).isEmpty()).orElse(true);
    }
  }

  /**
   * The matching pods in each domain.
   *
   * @param base what the pod itself adds, less the count of the emptiest domain
   */
  private record Distribution(SpreadConstraint constraint, Map<String, Integer> counts, int base) {
    long skewOn(Node node) {
      String domain = node.domain(constraint.topologyKey());
      return domain == null ? 0 : counts.getOrDefault(domain, 0) + base;
    }

    boolean isBrokenOn(Node node) {
      return skewOn(node) > constraint.maxSkew();
    }
  }

  private TopologySpread() {}

  static List<Filter> filters(Pod pod, Cluster cluster) {
    if (pod.spread().isEmpty()) {
      return List.of();
    }
    List<String> keys = pod.spread().stream().map(SpreadConstraint::topologyKey).toList();
    List<Distribution> distributions =
        pod.spread().stream().map(one -> distribution(one, keys, pod, cluster)).toList();
    return List.of(
        Filter.excluding(
            PlacementCode.TOPOLOGY_LABEL_MISSING,
            "the node lacks a label that the pod is spread over",
            node -> !node.state().labels().keySet().containsAll(keys),
            node ->
                "Label %s with %s."
                    .formatted(
                        node.name(),
                        keys.stream()
                            .filter(key -> node.domain(key) == null)
                            .collect(joining(" and ")))),
        Filter.excluding(
                PlacementCode.TOPOLOGY_SPREAD,
                "the pod would be spread more unevenly than its maxSkew allows",
                node -> distributions.stream().anyMatch(one -> one.isBrokenOn(node)),
                node ->
                    distributions.stream()
                        .filter(one -> one.isBrokenOn(node))
                        .map(
                            one ->
                                "to " + one.skewOn(node) + " over " + one.constraint.topologyKey())
                        .collect(
                            joining(
                                " and ",
                                "Raise maxSkew ",
                                ", or make room in the emptiest domain.")))
            .forNeighbours());
  }

  private static Distribution distribution(
      SpreadConstraint constraint, List<String> keys, Pod pod, Cluster cluster) {
    Scope scope =
        new Scope(
            constraint.topologyKey(),
            keys,
            constraint.honoursAffinity()
                ? List.of(pod.nodeSelector(), pod.nodeAffinity())
                : List.of(),
            Optional.of(pod.tolerations()).filter(any -> constraint.honoursTaints()));
    Map<String, Integer> counts = new HashMap<>();
    // The scheduler counts no pod for an empty selector, although that matches them all.
    if (!constraint.pods().labels().isEmpty()) {
      cluster
          .count(List.of(constraint.pods()), false)
          .forEach(
              (node, count) -> {
                if (scope.includes(node)) {
                  counts.merge(requireNonNull(node.domain(scope.topologyKey)), count, Integer::sum);
                }
              });
    }
    int domains = cluster.domains(scope).size();
    boolean someEmpty =
        counts.isEmpty() || counts.size() < domains || domains < constraint.minDomains();
    int fewest = someEmpty ? 0 : Collections.min(counts.values());
    return new Distribution(constraint, counts, (constraint.pods().matches(pod) ? 1 : 0) - fewest);
  }
}
