package dev.plimsoll.k8s.model;

import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Value;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * One term of a pod affinity or anti-affinity.
 *
 * @param namespaceLabels selects more namespaces than those of {@code pods}
 */
public record AffinityTerm(
    PodSelector pods, Optional<LabelSelector> namespaceLabels, String topologyKey) {
  static AffinityTerm of(Value term, String namespace, Map<String, String> labels) {
    Set<String> named = new HashSet<>();
    term.get("namespaces").elements().forEach(name -> named.add(name.scalar().orElse("")));
    Optional<LabelSelector> selector =
        Optional.of(term.get("namespaceSelector"))
            .filter(Value::isPresent)
            .map(LabelSelector::from);
    Optional<Set<String>> namespaces =
        selector.filter(LabelSelector::isEmpty).isPresent()
            ? Optional.empty()
            : Optional.of(named.isEmpty() && selector.isEmpty() ? Set.of(namespace) : named);
    return new AffinityTerm(
        PodSelector.of(term, namespaces, labels),
        selector.filter(some -> !some.isEmpty() && term.get("labelSelector").isPresent()),
        term.get("topologyKey").text());
  }

  @Override
  public String toString() {
    return "pods with " + pods + " in the same " + topologyKey;
  }
}
