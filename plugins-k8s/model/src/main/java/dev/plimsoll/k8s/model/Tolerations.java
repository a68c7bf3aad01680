package dev.plimsoll.k8s.model;

import dev.plimsoll.spi.lister.Value;
import java.util.List;

/** The taints that a pod puts up with. */
public record Tolerations(List<Toleration> all) {
  /** An empty key or effect stands for any. */
  public record Toleration(String key, boolean anyValue, String value, String effect) {
    public static Toleration of(Value toleration) {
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

    public boolean covers(Taint taint) {
      return (effect.isEmpty() || effect.equals(taint.effect()))
          && (key.isEmpty() || key.equals(taint.key()))
          && (anyValue || value.equals(taint.value()));
    }
  }

  public static Tolerations of(Value list) {
    return new Tolerations(list.elements().stream().map(Toleration::of).toList());
  }

  public boolean cover(Taint taint) {
    return all.stream().anyMatch(toleration -> toleration.covers(taint));
  }

  /** Returns the taints that keep the pod off a node. */
  public List<Taint> lackingFor(NodeState node) {
    return node.taints().isEmpty()
        ? List.of()
        : node.taints().stream()
            .filter(taint -> taint.forbidsScheduling() && !cover(taint))
            .toList();
  }
}
