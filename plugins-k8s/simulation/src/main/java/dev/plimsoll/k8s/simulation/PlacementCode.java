package dev.plimsoll.k8s.simulation;

import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.spi.resolver.Reason;

/** The codes of the reasons that come with a placement. */
enum PlacementCode {
  // These exclude nodes.
  SCHEDULING_GATED("SchedulingGated"),
  INSUFFICIENT_CPU("InsufficientCpu"),
  INSUFFICIENT_MEMORY("InsufficientMemory"),
  INSUFFICIENT_EPHEMERAL_STORAGE("InsufficientEphemeralStorage"),
  INSUFFICIENT_RESOURCE("InsufficientResource"),
  TOO_MANY_PODS("TooManyPods"),
  NODE_UNSCHEDULABLE("NodeUnschedulable"),
  NODE_NOT_READY("NodeNotReady"),
  UNTOLERATED_TAINT("UntoleratedTaint"),
  NODE_SELECTOR("NodeSelector"),
  NODE_AFFINITY("NodeAffinity"),
  HOST_PORT("HostPort"),
  POD_AFFINITY("PodAffinity"),
  POD_ANTI_AFFINITY("PodAntiAffinity"),
  EXISTING_ANTI_AFFINITY("ExistingAntiAffinity"),
  TOPOLOGY_LABEL_MISSING("TopologyLabelMissing"),
  TOPOLOGY_SPREAD("TopologySpread"),
  VOLUME_AFFINITY("VolumeAffinity"),
  CLAIM_UNUSABLE("ClaimUnusable"),
  NO_NODES("NoNodes"),
  FITS_NO_NODE("FitsNoNode"),

  // These leave a verdict open.
  OTHER_SCHEDULER("OtherScheduler"),
  UNBOUND_CLAIM("UnboundClaim"),
  DEVICE_CLAIM("DeviceClaim"),
  PREEMPTION("Preemption"),
  NOMINATED_POD("NominatedPod"),
  VOLUME_UNKNOWN("VolumeUnknown"),
  VOLUME_CONFLICT("VolumeConflict"),
  VOLUME_LIMIT("VolumeLimit"),
  NAMESPACES_UNKNOWN("NamespacesUnknown"),
  PODS_UNKNOWN("PodsUnknown"),
  DEPENDS_ON_UNDECIDED("DependsOnUndecided"),

  // These are about a pod's eviction.
  BARE_POD(Placement.BARE_POD),
  DISRUPTION_BUDGET(Placement.DISRUPTION_BUDGET),
  BUDGET_UNKNOWN("BudgetUnknown");

  private final String word;

  PlacementCode(String word) {
    this.word = word;
  }

  Reason because(String message, String fix) {
    return new Reason(word, message, fix);
  }
}
