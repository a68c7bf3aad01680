package dev.plimsoll.k8s.simulation.internal.cluster;

/**
 * A pod's requests as numbers, since each is compared with many nodes.
 *
 * @param amounts by {@link Resources#indexOf}; millicores, and whole units of all else
 * @param scoredCpu what scoring counts, which takes a container with no request for a small one
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared, nor changed.
public record Demand(long[] amounts, long scoredCpu, long scoredMemory) {
  public long of(int resource) {
    return resource < amounts.length ? amounts[resource] : 0;
  }

  /** Returns one figure to order pods by, in which a core weighs as much as four GiB. */
  public long size() {
    return of(Resources.CPU) + (of(Resources.MEMORY) >> 22);
  }
}
