package dev.plimsoll.k8s.simulation;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.plimsoll.k8s.model.NodeState;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Nodes with their pods, and the indexes that rules read. Pods can be added, and never removed. Not
 * thread-safe.
 */
final class Cluster {
  /** Under this name are the anti-affinity terms that reach into every namespace. */
  private static final String EVERY_NAMESPACE = "*";

  private record Rank(boolean ready, double spare, String name) {
    static final Comparator<Rank> BEST_FIRST =
        comparing(Rank::ready)
            .thenComparingDouble(Rank::spare)
            .reversed()
            .thenComparing(Rank::name);

    static Rank of(Node node) {
      return new Rank(!node.state().isNotReady(), node.spareShare(), node.name());
    }
  }

  private final ClusterSnapshot snapshot;
  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private final Map<Rank, Node> candidates = new TreeMap<>(Rank.BEST_FIRST);
  private final Census census = new Census();
  private final Map<String, Map<AffinityTerm, Set<String>>> repelling = new HashMap<>();
  private final Set<List<String>> claimsInUse = new HashSet<>();
  private final Map<TopologySpread.Scope, Set<String>> domains = new HashMap<>();

  /**
   * Builds a variant of what was read.
   *
   * @param change gives the state that each node is to have
   * @param stays says which pods are still on their nodes
   * @param closed the nodes that no pod is to be placed on
   */
  Cluster(
      ClusterSnapshot snapshot,
      UnaryOperator<NodeState> change,
      Predicate<ClusterSnapshot.Entry> stays,
      Set<String> closed) {
    this.snapshot = snapshot;
    for (NodeState state : snapshot.nodes()) {
      nodes.put(state.name(), new Node(change.apply(state), snapshot.podsIfUnstated()));
    }
    for (ClusterSnapshot.Entry entry : snapshot.entries()) {
      Node node = nodes.get(entry.node());
      if (node != null && stays.test(entry)) {
        entry.pod().answer().ifPresent(pod -> index(pod, node));
      }
    }
    nodes.values().stream()
        .filter(node -> !closed.contains(node.name()))
        .forEach(node -> candidates.put(Rank.of(node), node));
  }

  /** Puts a pod on one of the candidates. */
  void place(Pod pod, Node node) {
    candidates.remove(Rank.of(node));
    index(pod, node);
    candidates.put(Rank.of(node), node);
  }

  /** Puts a pod on the node that it names, if there is one. */
  void placeOn(Pod pod, String name) {
    Optional.ofNullable(nodes.get(name)).ifPresent(node -> place(pod, node));
  }

  private void index(Pod pod, Node node) {
    node.add(pod);
    census.add(pod, node);
    pod.volumes().claims().forEach(claim -> claimsInUse.add(List.of(pod.namespace(), claim)));
    for (AffinityTerm term : pod.antiAffinity()) {
      String domain = node.domain(term.topologyKey());
      if (domain != null) {
        for (String namespace : term.pods().namespaces().orElse(Set.of(EVERY_NAMESPACE))) {
          repelling
              .computeIfAbsent(namespace, first -> new LinkedHashMap<>())
              .computeIfAbsent(term, first -> new HashSet<>())
              .add(domain);
        }
      }
    }
  }

  ClusterSnapshot snapshot() {
    return snapshot;
  }

  /**
   * Returns the nodes that a pod may be placed on: the ready ones first, and the emptiest first.
   */
  Collection<Node> candidates() {
    return Collections.unmodifiableCollection(candidates.values());
  }

  /** See {@link Census#count}. */
  Map<Node, Integer> count(List<PodSelector> selectors, boolean withTerminating) {
    return census.count(selectors, withTerminating);
  }

  /** Returns the anti-affinity terms of placed pods that match a pod, with the domains of those. */
  Map<AffinityTerm, Set<String>> termsRepelling(Pod pod) {
    Map<AffinityTerm, Set<String>> matching = new LinkedHashMap<>();
    for (String namespace : List.of(pod.namespace(), EVERY_NAMESPACE)) {
      repelling
          .getOrDefault(namespace, Map.of())
          .forEach(
              (term, where) -> {
                if (term.pods().matches(pod)) {
                  matching.put(term, where);
                }
              });
    }
    return matching;
  }

  boolean isInUse(String namespace, String claim) {
    return claimsInUse.contains(List.of(namespace, claim));
  }

  /** Returns the domains that the nodes within a scope are in. */
  Set<String> domains(TopologySpread.Scope scope) {
    return domains.computeIfAbsent(
        scope,
        first ->
            nodes.values().stream()
                .filter(scope::includes)
                .map(node -> requireNonNull(node.domain(scope.topologyKey())))
                .collect(toSet()));
  }
}
