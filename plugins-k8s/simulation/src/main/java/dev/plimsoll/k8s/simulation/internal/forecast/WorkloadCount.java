package dev.plimsoll.k8s.simulation.internal.forecast;

import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.spi.lister.ObjectRef;
import java.util.OptionalInt;

/** How one workload fares, in one run or in all. */
record WorkloadCount(ObjectRef ref, int replicas, int surviving, OptionalInt afterwards)
    implements Forecast.Workload {
  /** Returns what it and the same workload in another run agree on. */
  WorkloadCount and(OptionalInt elsewhere) {
    return afterwards.equals(elsewhere)
        ? this
        : new WorkloadCount(ref, replicas, surviving, OptionalInt.empty());
  }
}
