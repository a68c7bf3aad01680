package dev.plimsoll.k8s.model.health;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.k8s.model.MirrorPod;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.model.PodResources;
import dev.plimsoll.k8s.model.report.Review;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** How far a pod has come. Its object has {@link #FIELDS}. */
public record PodStanding(KubeObject object) {
  public static final Projection FIELDS =
      StatusCondition.FIELDS
          .and(Review.FIELDS)
          .and(MirrorPod.FIELDS)
          .and(
              Projection.of(
                  "metadata.creationTimestamp",
                  "metadata.deletionTimestamp",
                  "spec.nodeName",
                  "spec.priority",
                  "spec.schedulingGates",
                  "status.phase"));

  /** How long a pod may take to become ready before that alone is a finding. */
  public static final Duration PATIENCE = Duration.ofMinutes(5);

  public String node() {
    return object.field("spec.nodeName").scalar().orElse("");
  }

  public boolean isFinished() {
    return PodResources.isFinished(object);
  }

  public boolean isTerminating() {
    return object.field("metadata.deletionTimestamp").isPresent();
  }

  /** Returns whether it counts towards its workload's replicas. */
  public boolean isActive() {
    return !isTerminating() && !isFinished();
  }

  /**
   * Returns whether it is active, or is a StatefulSet's, which makes no other until it has gone.
   */
  public boolean holdsAPlace() {
    return !isFinished() && (!isTerminating() || isOf(Kinds.STATEFUL_SET));
  }

  /** Returns whether it is ready, and is not to go. */
  public boolean isServing() {
    return isReady() && !isTerminating();
  }

  /** One that runs and has no conditions, as in a trimmed dump, is taken to be ready. */
  public boolean isReady() {
    return Pod.readiness(object)
        .orElseGet(() -> object.field("status.phase").text().equals("Running"));
  }

  /**
   * Returns whether it should have a node and has none. A placeholder or a gated pod is meant to
   * wait.
   */
  public boolean isWaiting() {
    return node().isEmpty()
        && isActive()
        && object.field("spec.schedulingGates").elements().isEmpty()
        && object.field("spec.priority").integer().orElse(0) >= 0;
  }

  public boolean isOfJob() {
    return isOf(Kinds.JOB);
  }

  private boolean isOf(ResourceKind kind) {
    return object.controller().filter(owner -> owner.kind().equals(kind.kind())).isPresent();
  }

  /** Returns why the scheduler says that it has found no node for it. */
  public Optional<String> schedulersWord() {
    StatusCondition scheduled = StatusCondition.of(object, "PodScheduled");
    return scheduled.isFalse() && scheduled.reason().equals("Unschedulable")
        ? Optional.of(
            scheduled
                .message()
                .replaceFirst("(?s)\\.? (no new claims to deallocate, )?preemption: .*", ""))
        : Optional.empty();
  }

  public Optional<Instant> created() {
    return StatusCondition.time(object.field("metadata.creationTimestamp"));
  }

  /** Returns when it last became ready, stopped being so, got its node or was made. */
  public Optional<Instant> changed() {
    return StatusCondition.of(object, "Ready")
        .since()
        .or(() -> StatusCondition.of(object, "PodScheduled").since())
        .or(this::created);
  }

  /** Returns whether it is not ready, but has had too little time for that to mean anything. */
  public boolean isStarting(Instant now) {
    return isActive() && !isReady() && changed().filter(now.minus(PATIENCE)::isBefore).isPresent();
  }

  /** Returns whether it is terminating, and is not long overdue. */
  public boolean isStopping(Instant now) {
    return StatusCondition.time(object.field("metadata.deletionTimestamp"))
        .filter(now.minus(Duration.ofMinutes(1))::isBefore)
        .isPresent();
  }
}
