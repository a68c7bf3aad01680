package dev.plimsoll.api.k8s;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Where the default scheduler could put a pod, or why it could not. Methods may be added. */
public interface Placement {
  /** A drain would delete the pod, and no controller would make another. */
  String BARE_POD = "BarePod";

  /** A PodDisruptionBudget would refuse the pod's eviction. */
  String DISRUPTION_BUDGET = "DisruptionBudget";

  /** Returns the pod. */
  ObjectRef pod();

  /** Returns the node that it is on now, if any. */
  Optional<String> from();

  /** Returns whether a node takes it, or nothing if something that is not modelled could decide. */
  Optional<Boolean> fits();

  /** Returns a node that takes it, if it fits. The scheduler may prefer another. */
  Optional<String> node();

  /** Returns the rules that exclude nodes, what was not modelled, and what hinders its eviction. */
  List<Obstacle> obstacles();

  /** Returns the node that comes nearest to taking it, if every node is excluded. */
  Optional<String> nearestMiss();

  /** Returns the changes that together would let it onto the nearest miss, each as a sentence. */
  List<String> smallestChange();

  /** One thing that stands in a pod's way, or might. */
  interface Obstacle {
    /** Returns what it is, and how to get past it. */
    Reason reason();

    /** Returns how many nodes it concerns, or nothing if it is about the pod alone. */
    OptionalInt nodes();
  }
}
