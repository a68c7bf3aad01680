package dev.plimsoll.api.k8s;

/** A workload's scale. */
public interface Replicas {
  /** Returns how many replicas are wanted. */
  int replicas();

  /** Returns how many there are; 0 if the status does not say. */
  int statusReplicas();

  /** Returns the selector of its pods, as the server spells it; empty if it has none. */
  String selector();
}
