package dev.plimsoll.k8s.simulation;

import static java.util.stream.Collectors.joining;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;

/** The rules of required pod affinity and anti-affinity. Terminating pods count for them. */
final class PodAffinity {
  private PodAffinity() {}

  /**
   * A node needs, in its domain for each term, a pod that matches all the terms. If there is no
   * such pod anywhere and this pod would be one, any node that has the labels will do, so that the
   * first of a group can start.
   */
  static List<Filter> affinity(Pod pod, Cluster cluster) {
    List<AffinityTerm> terms = pod.affinity();
    if (terms.isEmpty()) {
      return List.of();
    }
    if (!terms.stream().allMatch(AffinityTerm::certain)) {
      return List.of(namespacesUnknown(node -> true));
    }
    List<PodSelector> selectors = terms.stream().map(AffinityTerm::pods).toList();
    Map<AffinityTerm, Set<String>> occupied = new LinkedHashMap<>();
    terms.forEach(term -> occupied.put(term, domainsOf(cluster.count(selectors, true), term)));
    boolean matchesItself = selectors.stream().allMatch(selector -> selector.matches(pod));
    boolean first = matchesItself && occupied.values().stream().allMatch(Set::isEmpty);
    Function<Node, List<AffinityTerm>> unmet =
        node ->
            terms.stream()
                .filter(
                    term ->
                        first
                            ? node.domain(term.topologyKey()) == null
                            : !isIn(node, term, occupied))
                .toList();
    Filter filter =
        Filter.excluding(
            PlacementCode.POD_AFFINITY,
            "the pods that the pod's affinity requires are not nearby",
            node -> !unmet.apply(node).isEmpty(),
            node ->
                "Make the affinity to %s preferred, or run such a pod near %s."
                    .formatted(inWords(unmet.apply(node)), node.name()));
    return List.of(matchesItself ? filter.forNeighbours() : filter);
  }

  /** A node must have no pod in its domain that one of this pod's terms matches. */
  static List<Filter> antiAffinity(Pod pod, Cluster cluster) {
    Map<AffinityTerm, Set<String>> occupied = new LinkedHashMap<>();
    for (AffinityTerm term : pod.antiAffinity()) {
      occupied.put(term, domainsOf(cluster.count(List.of(term.pods()), true), term));
    }
    return avoiding(
        occupied,
        PlacementCode.POD_ANTI_AFFINITY,
        "a pod that the pod's anti-affinity forbids is nearby",
        (terms, node) ->
            "Make the anti-affinity to %s preferred, or move those away from %s."
                .formatted(terms, node));
  }

  /** A node must have no pod in its domain with a term that matches this pod. */
  static List<Filter> existingAntiAffinity(Pod pod, Cluster cluster) {
    return avoiding(
        cluster.termsRepelling(pod),
        PlacementCode.EXISTING_ANTI_AFFINITY,
        "a pod nearby has an anti-affinity that forbids this one",
        (terms, node) ->
            "Move the pods that keep out %s away from %s, or make their anti-affinity preferred."
                .formatted(terms, node));
  }

  private static List<Filter> avoiding(
      Map<AffinityTerm, Set<String>> occupied,
      PlacementCode code,
      String message,
      BinaryOperator<String> fix) {
    if (occupied.isEmpty()) {
      return List.of();
    }
    List<AffinityTerm> certain = occupied.keySet().stream().filter(AffinityTerm::certain).toList();
    List<AffinityTerm> uncertain =
        occupied.keySet().stream().filter(term -> !term.certain()).toList();
    Function<Node, List<AffinityTerm>> broken =
        node -> certain.stream().filter(term -> isIn(node, term, occupied)).toList();
    return List.of(
        Filter.excluding(
                code,
                message,
                node -> !broken.apply(node).isEmpty(),
                node -> fix.apply(inWords(broken.apply(node)), node.name()))
            .forNeighbours(),
        namespacesUnknown(node -> uncertain.stream().anyMatch(term -> isIn(node, term, occupied))));
  }

  private static Filter namespacesUnknown(Predicate<Node> catches) {
    return Filter.doubting(
        PlacementCode.NAMESPACES_UNKNOWN,
        "an affinity term selects namespaces by their labels, which are not known",
        catches);
  }

  private static Set<String> domainsOf(Map<Node, Integer> counts, AffinityTerm term) {
    Set<String> domains = new HashSet<>();
    for (Node node : counts.keySet()) {
      String domain = node.domain(term.topologyKey());
      if (domain != null) {
        domains.add(domain);
      }
    }
    return domains;
  }

  private static boolean isIn(
      Node node, AffinityTerm term, Map<AffinityTerm, Set<String>> domains) {
    String domain = node.domain(term.topologyKey());
    return domain != null && domains.getOrDefault(term, Set.of()).contains(domain);
  }

  private static String inWords(List<AffinityTerm> terms) {
    return terms.stream().map(AffinityTerm::toString).distinct().collect(joining(" and "));
  }
}
