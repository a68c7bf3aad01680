package dev.plimsoll.k8s.simulation;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.NodeState;
import dev.plimsoll.k8s.model.ResourceLists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A node with the pods that are on it. Only its {@link Cluster} adds to it. Not thread-safe. */
final class Node {
  static final String PODS = "pods";

  private final NodeState state;
  private final List<Pod> pods = new ArrayList<>();
  private final Map<String, Quantity> unrequested;
  private final List<HostPort> hostPorts = new ArrayList<>();
  private final long podCapacity;
  private final Map<Long, Optional<Node>> afterPreemption = new HashMap<>();
  private int claims;

  /**
   * Creates an empty node.
   *
   * @param podsIfUnstated how many pods it takes if it does not say
   */
  Node(NodeState state, long podsIfUnstated) {
    this.state = state;
    unrequested = new HashMap<>(state.allocatable());
    Quantity stated = state.allocatable().get(PODS);
    podCapacity = stated == null ? podsIfUnstated : stated.amount().longValue();
  }

  void add(Pod pod) {
    pods.add(pod);
    pod.requests()
        .forEach((name, amount) -> unrequested.put(name, unrequested(name).minus(amount)));
    hostPorts.addAll(pod.hostPorts());
    claims += pod.volumes().claims().size();
    afterPreemption.clear();
  }

  NodeState state() {
    return state;
  }

  String name() {
    return state.name();
  }

  /** Returns the value of a topology label, or null if it is in no such domain. */
  @Nullable String domain(String topologyKey) {
    return state.labels().get(topologyKey);
  }

  /** Returns what is left of a resource, which is negative if it is overcommitted. */
  Quantity unrequested(String resource) {
    return unrequested.getOrDefault(resource, Quantity.ZERO);
  }

  long freePodSlots() {
    return podCapacity - pods.size();
  }

  boolean isTaken(HostPort port) {
    return hostPorts.stream().anyMatch(port::conflictsWith);
  }

  int claims() {
    return claims;
  }

  /** Returns the mean share of its CPU and its memory that is left. */
  double spareShare() {
    return (spareShare(ResourceLists.CPU) + spareShare(ResourceLists.MEMORY)) / 2;
  }

  private double spareShare(String resource) {
    double all = ResourceLists.amount(state.allocatable(), resource).amount().doubleValue();
    return all <= 0 ? 0 : unrequested(resource).amount().doubleValue() / all;
  }

  /** Returns a copy without the pods that may be of a lower priority, if it has any. */
  Optional<Node> withoutPodsBelow(long priority) {
    return afterPreemption.computeIfAbsent(
        priority,
        first -> {
          Node copy = new Node(state, podCapacity);
          pods.stream()
              .filter(pod -> pod.priority().orElse(Long.MIN_VALUE) >= priority)
              .forEach(copy::add);
          return Optional.of(copy).filter(any -> copy.pods.size() < pods.size());
        });
  }
}
