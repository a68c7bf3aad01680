package dev.plimsoll.k8s.simulation.internal.scheduler;

import com.google.common.base.Joiner;
import dev.plimsoll.k8s.model.AffinityTerm;
import dev.plimsoll.k8s.model.Constraints;
import dev.plimsoll.k8s.model.JsonMerge;
import dev.plimsoll.k8s.simulation.internal.cluster.Census;
import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The rules of required pod affinity and anti-affinity. Terminating pods count for them. */
final class AffinityRules {
  private AffinityRules() {}

  /**
   * A node needs, in its domain for each term, a pod that matches all the terms. If there is no
   * such pod anywhere and this pod would be one, any node that has the labels will do, so that the
   * first of a group can start.
   */
  static List<Filter> affinity(Attempt attempt) {
    List<AffinityTerm> terms = attempt.constraints().affinity();
    if (terms.isEmpty()) {
      return List.of();
    }
    Census census = attempt.cluster().census;
    List<Census.Query> queries = terms.stream().map(term -> census.queryOf(terms, term)).toList();
    List<Census.Tally> tallies = queries.stream().map(census::tally).toList();
    boolean matchesItself =
        queries.get(0).selectors().stream().allMatch(pods -> pods.matches(attempt.pod()));
    Predicate<Node> unmet =
        node ->
            (matchesItself && tallies.stream().allMatch(Census.Tally::isEmpty))
                ? terms.stream().anyMatch(term -> node.domain(term.topologyKey()) == null)
                : tallies.stream().anyMatch(tally -> tally.at(node) == 0);
    return List.of(
        Filter.of(
                Filter.Effect.EXCLUDES,
                unmet,
                ForecastCode.POD_AFFINITY,
                "the pods that the pod's affinity requires are not nearby")
            .mendedBy(6, node -> preferring("affinity", "podAffinity", terms)));
  }

  /** A node must have no pod in its domain that one of this pod's terms matches. */
  static List<Filter> antiAffinity(Attempt attempt) {
    List<AffinityTerm> terms = attempt.constraints().antiAffinity();
    if (terms.isEmpty()) {
      return List.of();
    }
    Census census = attempt.cluster().census;
    List<Census.Tally> tallies =
        terms.stream().map(term -> census.tally(census.queryOf(List.of(term), term))).toList();
    return List.of(
        Filter.of(
                Filter.Effect.YIELDS,
                node -> anyAt(node, tallies),
                ForecastCode.POD_ANTI_AFFINITY,
                "a pod that the pod's anti-affinity forbids is nearby")
            .mendedBy(5, node -> preferring("anti-affinity", "podAntiAffinity", terms)));
  }

  /** A node must have no pod in its domain with a term that matches this pod. */
  static List<Filter> existingAntiAffinity(Attempt attempt) {
    List<Census.Tally> tallies = attempt.cluster().census.repelling(attempt.pod());
    return tallies.isEmpty()
        ? List.of()
        : List.of(
            Filter.of(
                Filter.Effect.YIELDS,
                node -> anyAt(node, tallies),
                ForecastCode.EXISTING_ANTI_AFFINITY,
                "a pod nearby has an anti-affinity that forbids this one"));
  }

  private static boolean anyAt(Node node, List<Census.Tally> tallies) {
    for (Census.Tally tally : tallies) {
      if (tally.at(node) > 0) {
        return true;
      }
    }
    return false;
  }

  private static Remedy preferring(String what, String member, List<AffinityTerm> terms) {
    return Remedy.ofPod(
        "Make the %s to %s preferred.".formatted(what, Joiner.on(" and ").join(terms)),
        Map.of("affinity", Map.of(member, Map.of(Constraints.REQUIRED, JsonMerge.REMOVE))));
  }
}
