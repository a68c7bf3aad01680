package dev.plimsoll.k8s.model;

import dev.plimsoll.spi.lister.Value;
import java.util.List;

/** The taints that a pod puts up with. */
public record Tolerations(List<Toleration> all) {
  private static final List<String> OPERATORS = List.of("", "Equal", "Exists", "Gt", "Lt");

  /**
   * An empty key or effect stands for any.
   *
   * @param brief whether it lets the pod stay for only some seconds
   */
  public record Toleration(
      String key, String operator, String value, String effect, boolean brief) {
    static Toleration of(Value toleration) {
      String operator = toleration.get("operator").text();
      if (!OPERATORS.contains(operator)) {
        throw toleration.get("operator").malformed("is not Equal, Exists, Gt or Lt");
      }
      return new Toleration(
          toleration.get("key").text(),
          operator,
          toleration.get("value").scalar().orElse(""),
          toleration.get("effect").text(),
          toleration.get("tolerationSeconds").isPresent());
    }

    boolean covers(Taint taint) {
      return (effect.isEmpty() || effect.equals(taint.effect()))
          && (key.isEmpty() || key.equals(taint.key()))
          && switch (operator) {
            case "Exists" -> true;
            case "Gt", "Lt" -> NodeSelector.isBeyond(taint.value(), operator, value);
            default -> value.equals(taint.value());
          };
    }
  }

  public static Tolerations of(Value list) {
    return new Tolerations(list.elements().stream().map(Toleration::of).toList());
  }

  public boolean cover(Taint taint) {
    for (Toleration toleration : all) {
      if (toleration.covers(taint)) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether the pod would never be evicted for a taint. */
  public boolean coverForEver(Taint taint) {
    return cover(taint) && all.stream().noneMatch(one -> one.brief && one.covers(taint));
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
