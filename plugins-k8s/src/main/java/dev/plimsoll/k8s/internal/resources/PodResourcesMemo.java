package dev.plimsoll.k8s.internal.resources;

import dev.plimsoll.spi.lister.KubeObject;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what recent pods count for, since replicas count for the same. The table is fixed, and
 * keeps the last pod under each hash. Thread-safe: entries are immutable, so a race only loses one.
 */
public final class PodResourcesMemo {
  private static final int SLOTS = 1 << 12;

  private record Entry(List<Object> inputs, PodResources resources) {}

  private final @Nullable Entry[] recent = new Entry[SLOTS];

  /** Returns what {@link PodResources#of} would. */
  public PodResources of(KubeObject pod) {
    List<Object> inputs = PodResources.inputsOf(pod);
    int hash = inputs.hashCode();
    int slot = (hash ^ hash >>> 16) & (SLOTS - 1);
    Entry known = recent[slot];
    if (known == null || !known.inputs.equals(inputs)) {
      known = new Entry(inputs, PodResources.of(pod));
      recent[slot] = known;
    }
    return known.resources;
  }
}
