package dev.plimsoll.api.k8s;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.resolver.Reason;
import java.util.List;
import java.util.OptionalInt;

/** The cluster once it has settled after a {@link Scenario}. Methods may be added. */
public interface Forecast {
  /**
   * Returns the pods that were waiting or lost their nodes, and the new ones that may get none or
   * that go to a node which joins.
   */
  List<Placement> pods();

  /** Returns the workloads that the scenario changed or took pods from. */
  List<Workload> workloads();

  /** Returns what befalls each workload, or may, besides that its pods get no node. */
  List<Finding> findings();

  /**
   * Returns the objects that differ from those that were read, in one way in which things could go.
   * A context that is given them shows the cluster afterwards.
   */
  List<Value> objects();

  /**
   * Returns the cluster's version of Kubernetes in words, with the one whose rules were used if
   * that differs.
   */
  String rules();

  /** Returns whether the cluster is newer than the rules. */
  boolean isOutdated();

  /** How one workload fares. */
  interface Workload {
    /** Returns the workload, or the pod if nothing controls that. */
    ObjectRef ref();

    /** Returns how many pods it wants. */
    int replicas();

    /** Returns how many of its pods were on nodes that neither fail nor are drained. */
    int surviving();

    /** Returns how many of its pods have a working node in the end, if that is certain. */
    OptionalInt afterwards();
  }

  /** Something that befalls a workload. */
  interface Finding {
    /** Returns the workload. */
    ObjectRef workload();

    /** Returns what it is. A fix has been tried in the scenario, and worked. */
    Reason reason();

    /** Returns whether it happens however the scheduler chooses. */
    boolean isCertain();

    /** Returns how bad it is. What is not certain is a warning at most. */
    Severity severity();
  }
}
