package dev.plimsoll.k8s.simulation;

import dev.plimsoll.k8s.model.NodeSelector;
import java.util.List;
import java.util.Map;

/** What is known of a PersistentVolumeClaim, and of its volume. */
sealed interface Claim {
  /** The scheduler refuses every pod that has this claim. */
  record Unusable(String why) implements Claim {}

  /** Where its volume is, or will be, is not known. */
  record Undecided(PlacementCode code, String why) implements Claim {}

  /**
   * A claim with a volume.
   *
   * @param zones the values that the volume allows for each zone or region label that it has
   * @param singlePod whether its access mode is ReadWriteOncePod
   */
  record Bound(
      String volume, NodeSelector affinity, Map<String, List<String>> zones, boolean singlePod)
      implements Claim {}
}
