package dev.plimsoll.k8s.model;

import dev.plimsoll.api.k8s.NodeSummary;
import dev.plimsoll.spi.lister.Value;

/** A node's taint. */
public record Taint(String key, String value, String effect) implements NodeSummary.Taint {
  public static final Taint UNSCHEDULABLE =
      new Taint("node.kubernetes.io/unschedulable", "", "NoSchedule");
  public static final Taint NOT_READY = new Taint("node.kubernetes.io/not-ready", "", "NoSchedule");
  public static final Taint UNREACHABLE =
      new Taint("node.kubernetes.io/unreachable", "", "NoExecute");

  public static Taint of(Value taint) {
    return new Taint(
        taint.get("key").text(),
        taint.get("value").scalar().orElse(""),
        taint.get("effect").text());
  }

  /** The third effect, PreferNoSchedule, only lowers a node's score. */
  public boolean forbidsScheduling() {
    return effect.equals("NoSchedule") || effect.equals("NoExecute");
  }

  /** Kubernetes sets and removes the taints under its own prefix as a node's conditions change. */
  public boolean isTemporary() {
    return key.startsWith("node.kubernetes.io/");
  }

  /** Returns whether the node controller sets it on a node that is not ready. */
  public boolean isOfReadiness() {
    return key.equals(NOT_READY.key) || key.equals(UNREACHABLE.key);
  }

  @Override
  public String toString() {
    return key + (value.isEmpty() ? "" : "=" + value) + ":" + effect;
  }
}
