package dev.plimsoll.k8s.simulation.internal.cluster;

import dev.plimsoll.k8s.model.HostPort;
import dev.plimsoll.k8s.model.NodeState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node in one run, with the pods that are on it. Only its {@link Cluster} adds to it. */
public final class Node {
  /** What it was read as, or the node that it was made like. */
  public final Picture.Host host;

  public final boolean added;
  private final List<Resident> pods = new ArrayList<>();
  private NodeState state;
  private long[] free;
  private long slots;
  private long scoredCpu;
  private long scoredMemory;
  private int hostPorts;
  private int claims;
  boolean closed;

  Node(Picture.Host host, NodeState state, boolean added) {
    this.host = host;
    this.state = state;
    this.added = added;
    free = host.allocatable().clone();
    slots = host.slots();
  }

  void count(Resident pod, int sign) {
    if (sign > 0) {
      pods.add(pod);
    } else {
      pods.remove(pod);
    }
    long[] amounts = pod.demand.amounts();
    for (int resource = 0; resource < amounts.length; resource++) {
      credit(resource, -sign * amounts[resource]);
    }
    slots -= sign;
    scoredCpu += sign * pod.demand.scoredCpu();
    scoredMemory += sign * pod.demand.scoredMemory();
    hostPorts += sign * pod.pod().hostPorts().size();
    claims += sign * (pod.pod().volumes().claims().size() + pod.pod().volumes().ephemeral().size());
  }

  /** Gives it more of a resource, or less. */
  public void credit(int resource, long amount) {
    if (resource >= free.length) {
      free = Arrays.copyOf(free, resource + 1);
    }
    free[resource] += amount;
  }

  public void creditSlots(long more) {
    slots += more;
  }

  public NodeState state() {
    return state;
  }

  void become(NodeState other) {
    state = other;
  }

  public String name() {
    return state.name();
  }

  /** Returns whether the scenario drains it or has it fail. */
  public boolean isClosed() {
    return closed;
  }

  public List<Resident> pods() {
    return pods;
  }

  /** Returns the value of a topology label, or null if it is in no such domain. */
  public @Nullable String domain(String topologyKey) {
    return state.labels().get(topologyKey);
  }

  public long allocatable(int resource) {
    return resource < host.allocatable().length ? host.allocatable()[resource] : 0;
  }

  /** Returns what is left of a resource, which is negative if it is overcommitted. */
  public long free(int resource) {
    return resource < free.length ? free[resource] : 0;
  }

  /** Returns whether it has room for a demand. What a pod does not request may be overcommitted. */
  public boolean hasRoomFor(Demand demand) {
    for (int resource = 0; resource < demand.amounts().length; resource++) {
      if (demand.of(resource) > Math.max(0, free(resource))) {
        return false;
      }
    }
    return slots > 0;
  }

  public long freeSlots() {
    return slots;
  }

  public long scoredCpu() {
    return scoredCpu;
  }

  public long scoredMemory() {
    return scoredMemory;
  }

  public boolean isTaken(HostPort port) {
    return hostPorts > 0
        && pods.stream()
            .flatMap(pod -> pod.pod().hostPorts().stream())
            .anyMatch(port::conflictsWith);
  }

  /** Returns how many claims its pods have, one that they share counting for each. */
  public int claims() {
    return claims;
  }
}
