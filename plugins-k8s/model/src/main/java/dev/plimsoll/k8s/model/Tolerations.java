package dev.plimsoll.k8s.internal.scheduling;

import dev.plimsoll.spi.lister.Value;
import java.util.List;

/** The taints that a pod puts up with. */
record Tolerations(List<Toleration> all) {
  /** An empty key or effect stands for any. */
  record Toleration(String key, boolean anyValue, String value, String effect) {
    static Toleration of(Value toleration) {
      String operator = toleration.get("operator").text();
      if (!List.of("", "Equal", "Exists").contains(operator)) {
        throw toleration.get("operator").malformed("is not Equal or Exists");
      }
      return new Toleration(
          toleration.get("key").text(),
          operator.equals("Exists"),
          toleration.get("value").scalar().orElse(""),
          toleration.get("effect").text());
    }

    boolean covers(Taint taint) {
      return (effect.isEmpty() || effect.equals(taint.effect()))
          && (key.isEmpty() || key.equals(taint.key()))
          && (anyValue || value.equals(taint.value()));
    }
  }

  static Tolerations of(Value list) {
    return new Tolerations(list.elements().stream().map(Toleration::of).toList());
  }

  boolean cover(Taint taint) {
    return all.stream().anyMatch(toleration -> toleration.covers(taint));
  }

  /** Returns the taints that keep the pod off a node. */
  List<Taint> lackingFor(NodeState node) {
    return node.taints().isEmpty()
        ? List.of()
        : node.taints().stream()
            .filter(taint -> taint.forbidsScheduling() && !cover(taint))
            .toList();
  }
}
