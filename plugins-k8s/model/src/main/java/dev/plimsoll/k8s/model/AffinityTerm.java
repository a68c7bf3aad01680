package dev.plimsoll.k8s.simulation;

import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Value;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One term of a required pod affinity or anti-affinity.
 *
 * @param certain false if it selects namespaces by labels that are not known. Its pods are then
 *     those of every namespace, which may be too many
 */
record AffinityTerm(PodSelector pods, String topologyKey, boolean certain) {
  /** Finds the namespaces that have some labels, if the labels of all are known. */
  @FunctionalInterface
  interface Namespaces {
    Optional<Set<String>> matching(LabelSelector selector);
  }

  static AffinityTerm of(
      Value term, String namespace, Map<String, String> labels, Namespaces known) {
    Set<String> named = new HashSet<>();
    term.get("namespaces").elements().forEach(name -> named.add(name.scalar().orElse("")));
    Optional<Set<String>> namespaces = Optional.of(named.isEmpty() ? Set.of(namespace) : named);
    boolean certain = true;
    if (term.get("namespaceSelector").isPresent()) {
      LabelSelector selector = LabelSelector.from(term.get("namespaceSelector"));
      Optional<Set<String>> selected =
          selector.isEmpty() ? Optional.empty() : known.matching(selector);
      certain = selector.isEmpty() || selected.isPresent();
      selected.ifPresent(named::addAll);
      namespaces = selected.map(any -> named);
    }
    return new AffinityTerm(
        PodSelector.of(term, namespaces, labels), term.get("topologyKey").text(), certain);
  }

  @Override
  public String toString() {
    return "pods with " + pods + " in the same " + topologyKey;
  }
}
