package dev.plimsoll.k8s.simulation.internal.cluster;

import com.google.common.base.CaseFormat;
import dev.plimsoll.spi.resolver.Reason;

/** The codes of the reasons in a forecast. */
public enum ForecastCode {
  // These exclude nodes.
  SCHEDULING_GATED,
  INSUFFICIENT_CPU,
  INSUFFICIENT_MEMORY,
  INSUFFICIENT_EPHEMERAL_STORAGE,
  INSUFFICIENT_RESOURCE,
  TOO_MANY_PODS,
  NODE_UNSCHEDULABLE,
  NODE_NOT_READY,
  UNTOLERATED_TAINT,
  NODE_SELECTOR,
  NODE_AFFINITY,
  HOST_PORT,
  POD_AFFINITY,
  POD_ANTI_AFFINITY,
  EXISTING_ANTI_AFFINITY,
  TOPOLOGY_LABEL_MISSING,
  TOPOLOGY_SPREAD,
  VOLUME_AFFINITY,
  VOLUME_CONFLICT,
  VOLUME_LIMIT,
  UNBOUND_CLAIM,
  CLAIM_UNUSABLE,
  NO_NODES,
  FITS_NO_NODE,
  // These keep a pod from being made.
  QUOTA_EXCEEDED,
  LIMIT_RANGE_VIOLATED,
  POD_REFUSED,
  WAITS_FOR_PREDECESSOR,
  ROLLOUT_BLOCKED,
  // These are about a pod that has to go.
  BARE_POD,
  LOCAL_DATA,
  JOB_FAILS,
  DISRUPTION_BUDGET,
  STUCK_TERMINATING,
  PINNED_BY_TEMPLATE,
  TOLERATES_CORDON,
  DO_NOT_DISRUPT,
  PREEMPTION,
  PREEMPTED,
  NO_ROOM_FOR_ALL,
  // These leave a verdict open.
  SCHEDULER_CHOICE,
  OTHER_SCHEDULER,
  NEWER_FEATURE,
  DEVICE_CLAIM,
  ADMISSION_UNKNOWN,
  BUDGET_UNKNOWN,
  VOLUME_UNKNOWN,
  NAMESPACES_UNKNOWN,
  PODS_UNKNOWN,
  TERMINATING_PODS,
  UNREADY_POD,
  AWAITS_NODE_REMOVAL,
  DEPENDS_ON_UNDECIDED;

  private final String word = CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, name());

  public Reason because(String message) {
    return because(message, "");
  }

  public Reason because(String message, String fix) {
    return new Reason(word, message, fix);
  }

  public boolean is(Reason reason) {
    return reason.code().equals(word);
  }
}
