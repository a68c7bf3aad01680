package dev.plimsoll.k8s.model;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The pods that an affinity term or a spread constraint is about.
 *
 * @param namespaces nothing for every namespace
 * @param labels each must match
 */
public record PodSelector(Optional<Set<String>> namespaces, List<LabelSelector> labels) {
  public static final PodSelector NONE = new PodSelector(Optional.of(Set.of()), List.of());

  /**
   * Reads a term's {@code labelSelector}, without which it selects nothing, and narrows that by the
   * pod's own values of its {@code matchLabelKeys} and {@code mismatchLabelKeys}.
   */
  static PodSelector of(Value term, Optional<Set<String>> namespaces, Map<String, String> own) {
    if (!term.get("labelSelector").isPresent()) {
      return NONE;
    }
    List<Object> byOwnLabels = new ArrayList<>(sameKeys(term.get("matchLabelKeys"), "In", own));
    byOwnLabels.addAll(sameKeys(term.get("mismatchLabelKeys"), "NotIn", own));
    return new PodSelector(
        namespaces,
        Stream.of(term.get("labelSelector"), Value.of(Map.of("matchExpressions", byOwnLabels)))
            .map(LabelSelector::from)
            .filter(selector -> !selector.isEmpty())
            .toList());
  }

  private static List<Map<String, Object>> sameKeys(
      Value keys, String operator, Map<String, String> own) {
    List<Map<String, Object>> expressions = new ArrayList<>();
    for (Value key : keys.elements()) {
      String value = own.get(key.text());
      if (value != null) {
        expressions.add(Map.of("key", key.text(), "operator", operator, "values", List.of(value)));
      }
    }
    return expressions;
  }

  public boolean matches(Pod pod) {
    for (LabelSelector selector : labels) {
      if (!selector.matches(pod.labels())) {
        return false;
      }
    }
    return namespaces.isEmpty() || namespaces.get().contains(pod.namespace());
  }

  @Override
  public String toString() {
    return labels.isEmpty()
        ? "any labels"
        : labels.stream().map(LabelSelector::toString).collect(joining(","));
  }
}
