package dev.plimsoll.k8s.simulation.internal.forecast;

import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.spi.lister.ObjectRef;
import java.util.OptionalInt;

/**
 * How one workload fares, in one run or in all.
 *
 * @param changed false if all that it has to do with the scenario is that some of its pods were
 *     waiting
 */
record WorkloadCount(
    ObjectRef ref, int replicas, int surviving, OptionalInt afterwards, boolean changed)
    implements Forecast.Workload {
  /** Returns what it and the same workload in another run agree on. */
  WorkloadCount and(WorkloadCount other) {
    return new WorkloadCount(
        ref,
        Math.max(replicas, other.replicas),
        surviving,
        afterwards.equals(other.afterwards) ? afterwards : OptionalInt.empty(),
        changed || other.changed);
  }

  /** Returns the same workload in a run that leaves it alone. */
  WorkloadCount untouched() {
    return new WorkloadCount(ref, replicas, surviving, OptionalInt.of(surviving), false);
  }

  WorkloadCount inDoubt() {
    return new WorkloadCount(ref, replicas, surviving, OptionalInt.empty(), changed);
  }
}
