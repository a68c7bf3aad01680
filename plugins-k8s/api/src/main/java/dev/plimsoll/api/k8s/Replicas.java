package dev.plimsoll.api.k8s;

import static java.util.Objects.requireNonNull;

import java.util.OptionalInt;

/** A workload's scale. */
public interface Replicas {
  /** Returns how many replicas are wanted. */
  int replicas();

  /** Returns how many there are; 0 if the status does not say. */
  int statusReplicas();

  /** Returns the selector of its pods, as the server spells it; empty if it has none. */
  String selector();

  /** Returns how many are ready, if the workload's status has a place for that. */
  default OptionalInt readyReplicas() {
    return OptionalInt.empty();
  }

  /** Returns a copy that knows how many are ready. */
  default Replicas withReadyReplicas(int ready) {
    return new PlainReplicas(replicas(), statusReplicas(), selector(), OptionalInt.of(ready));
  }

  /** Returns a scale that does not know how many are ready. */
  static Replicas of(int replicas, int statusReplicas, String selector) {
    return new PlainReplicas(
        replicas, statusReplicas, requireNonNull(selector), OptionalInt.empty());
  }
}
