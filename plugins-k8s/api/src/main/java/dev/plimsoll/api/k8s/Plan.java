package dev.plimsoll.api.k8s;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The nodes to add, and then those to cordon together and drain one by one. Methods may be added,
 * here and in the nested types.
 */
public interface Plan {
  /** Returns each pool, by name. */
  List<Pool> pools();

  /** Returns the nodes to add. */
  List<Addition> add();

  /** Returns the nodes that can go, in the order to drain them. */
  List<String> remove();

  /** Returns why each other node stays, by name. */
  Map<String, List<Reason>> kept();

  /** Returns the changes that would let more nodes go, with the best first. */
  List<Change> changes();

  /** Returns what is wrong, and that no added node would mend. */
  List<Trouble> unhelped();

  /** Returns whether the search ran out of effort, so that a better plan may exist. */
  boolean isCutShort();

  /** One pool's size. */
  interface Pool {
    /** Returns its name, or nothing for the nodes that are in no pool. */
    Optional<String> name();

    /** Returns how many nodes it has now. */
    int nodes();

    /** Returns how many it has after the scenario and the plan. */
    int nodesAfter();

    /** Returns the fewest of its nodes whose room adds up to what its pods request afterwards. */
    int lowerBound();
  }

  /** Nodes to add. */
  interface Addition {
    /** Returns the node that they are like. */
    String like();

    /** Returns how many they are. */
    int count();

    /** Returns their pool. */
    Optional<String> pool();

    /** Returns their zone. */
    Optional<String> zone();
  }

  /** Something that a team could change. */
  interface Change {
    /** Returns the workload, or the node, to change. */
    ObjectRef object();

    /** Returns what keeps nodes now, with the change as its fix. */
    Reason reason();

    /** Returns the nodes whose pods could then be packed onto the others. */
    List<String> frees();
  }

  /** What befalls one workload whatever is added. */
  interface Trouble {
    /** Returns the workload, or a node that stands for its pool. */
    ObjectRef workload();

    /** Returns its pods that get no node, or may not. */
    List<ObjectRef> pods();

    /** Returns why. */
    List<Reason> reasons();
  }
}
