package dev.plimsoll.api.k8s;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Where the default scheduler could put a pod, or why it could not. Methods may be added. */
public interface Placement {
  /** A drain would delete the pod, and no controller would make another. */
  String BARE_POD = "BarePod";

  /** A PodDisruptionBudget would refuse the pod's eviction. */
  String DISRUPTION_BUDGET = "DisruptionBudget";

  /** What a budget would do is not known. */
  String BUDGET_UNKNOWN = "BudgetUnknown";

  /** Why a pod needs a node. More may be added. */
  enum Cause {
    /** It was waiting for one already. */
    WAITING,
    /** A controller makes it, for a manifest or for a node that joins. */
    MADE,
    /** A drain evicts it. */
    EVICTED,
    /** Its node fails. */
    LOST,
    /** A pod of higher priority takes its room. */
    PREEMPTED,
    /** Its autoscaler's proposal does not fit where it is. */
    RESIZED
  }

  /** Returns the pod. If it loses its node, the rest is about the pod that replaces it. */
  ObjectRef pod();

  /** Returns its workload, or the pod if nothing controls it. */
  ObjectRef workload();

  /** Returns why it needs a node. */
  Cause cause();

  /** Returns whether its priority is below the default, as that of a placeholder is. */
  boolean isExpendable();

  /**
   * Returns what it adds to the shortfall: its request of each resource that the nearest node
   * lacks.
   */
  Map<String, Quantity> lacking();

  /** Returns the pool of that node, if that is in one. */
  Optional<String> pool();

  /** Returns its labels. */
  Map<String, String> labels();

  /** Returns the node that it is on now, if any. */
  Optional<String> from();

  /**
   * Returns whether a node takes it, or nothing if the scheduler's own choices, or something that
   * is not modelled, could decide.
   */
  Optional<Boolean> fits();

  /** Returns a node that takes it, if it fits. The scheduler may prefer another. */
  Optional<String> node();

  /** Returns the rules that exclude nodes, what was not modelled, and what hinders its eviction. */
  List<Obstacle> obstacles();

  /** Returns the node that comes nearest to taking it, if every node is excluded. */
  Optional<String> nearestMiss();

  /**
   * Returns the changes that together would let it onto the nearest miss, each as a sentence. They
   * have been tried.
   */
  List<String> smallestChange();

  /** One thing that stands in a pod's way, or might. */
  interface Obstacle {
    /** Returns what it is, with a fix if that alone is enough. */
    Reason reason();

    /** Returns how many nodes it concerns, or nothing if it is about the pod alone. */
    OptionalInt nodes();
  }
}
