package dev.plimsoll.api.k8s;

import dev.plimsoll.spi.lister.ObjectRef;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** How full a node is. Pods that have finished do not count. */
public interface NodeSummary {
  /** Returns the node's name. */
  String name();

  /** Returns how many pods it may run. */
  OptionalLong podCapacity();

  /** Returns cpu, memory, ephemeral-storage and storage, then each other resource in play. */
  Map<String, Amounts> resources();

  /** Returns its pods. */
  List<Pod> pods();

  /** Returns whether its Ready condition is true, or nothing if it has no such condition. */
  default Optional<Boolean> ready() {
    return Optional.empty();
  }

  /** Returns false if it is cordoned. */
  default boolean schedulable() {
    return true;
  }

  /** Returns its taints. */
  default List<Taint> taints() {
    return List.of();
  }

  /** A mark on a node that repels the pods which do not tolerate it. */
  interface Taint {
    /** Returns its key. */
    String key();

    /** Returns its value, which may be empty. */
    String value();

    /** Returns {@code NoSchedule}, {@code PreferNoSchedule} or {@code NoExecute}. */
    String effect();
  }

  /** One resource on a node. */
  interface Amounts {
    /** Returns what the node has, if it says. */
    Optional<Quantity> capacity();

    /** Returns what pods may request in all, if it says. */
    Optional<Quantity> allocatable();

    /** Returns the sum of its pods' requests, as the scheduler counts them. */
    Quantity requests();

    /** Returns the sum of its pods' limits. A container with none adds 0, so this is no ceiling. */
    Quantity limits();

    /** Returns the sum over pods whose usage is known: 0 with no pods, nothing if no pod's is. */
    Optional<Quantity> used();

    /** Returns allocatable less requests, but no less than 0. */
    default Optional<Quantity> unrequested() {
      return allocatable().map(room -> room.minus(requests()).max(Quantity.ZERO));
    }

    /** Returns capacity less what is used, but no less than 0. */
    default Optional<Quantity> unused() {
      return capacity().flatMap(room -> used().map(used -> room.minus(used).max(Quantity.ZERO)));
    }
  }

  /** One pod's part in a node's figures. Each map is by resource. */
  interface Pod {
    /** Returns the pod. */
    ObjectRef ref();

    /** Returns what the scheduler sets aside for it. */
    Map<String, Quantity> requests();

    /** Returns its limits, counted in the same way. */
    Map<String, Quantity> limits();

    /** Returns what it is known to use. */
    Map<String, Quantity> used();

    /** Returns the rules that set each request. */
    Map<String, Set<Rule>> rules();
  }

  /** A rule of the scheduler's. More may be added. */
  enum Rule {
    /** The sum of the containers. */
    CONTAINERS,
    /** Init containers that keep running are added. */
    SIDECARS,
    /** An init container, with the sidecars before it, needs more than the running pod. */
    INIT_CONTAINER,
    /** A resize is under way, and the status counts in place of the spec. */
    RESIZE,
    /** The pod's own {@code spec.resources} replaces the containers'. */
    POD_LEVEL,
    /** The runtime's overhead is added. */
    OVERHEAD
  }
}
