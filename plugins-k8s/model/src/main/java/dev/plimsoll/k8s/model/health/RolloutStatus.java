package dev.plimsoll.k8s.model.health;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.k8s.model.report.Review;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the controller of a Deployment, a StatefulSet or a DaemonSet says of it. */
public record RolloutStatus(KubeObject object) {
  public static final List<ResourceKind> KINDS =
      List.of(Kinds.DEPLOYMENT, Kinds.STATEFUL_SET, Kinds.DAEMON_SET);

  public static final Projection FIELDS =
      StatusCondition.FIELDS
          .and(Review.FIELDS)
          .and(
              Projection.of(
                  "metadata.creationTimestamp",
                  "metadata.deletionTimestamp",
                  "metadata.generation",
                  "spec.paused",
                  "spec.replicas",
                  "status.observedGeneration",
                  "status.replicas",
                  "status.updatedReplicas",
                  "status.desiredNumberScheduled",
                  "status.currentNumberScheduled",
                  "status.updatedNumberScheduled"));

  private static final Pattern QUOTA =
      Pattern.compile("(exceeded|failed) quota: .*", Pattern.DOTALL);

  public boolean is(ResourceKind kind) {
    return object.ref().kind().equals(kind.kind());
  }

  /**
   * Returns whether its controller has seen it, so that it is no mere manifest, and it is to stay.
   */
  public boolean isLive() {
    return (object.field("status.observedGeneration").isPresent() || made() > 0)
        && !object.field("metadata.deletionTimestamp").isPresent();
  }

  /** Returns whether its status is of its present spec. */
  public boolean isCurrent() {
    return number("status.observedGeneration") >= number("metadata.generation");
  }

  public long wanted() {
    return is(Kinds.DAEMON_SET)
        ? number("status.desiredNumberScheduled")
        : object.field("spec.replicas").integer().orElse(1);
  }

  /** Returns how many pods it has, whether or not they run. */
  public long made() {
    return number(is(Kinds.DAEMON_SET) ? "status.currentNumberScheduled" : "status.replicas");
  }

  /** Returns how many of those have its present template. */
  public long updated() {
    return number(
        is(Kinds.DAEMON_SET) ? "status.updatedNumberScheduled" : "status.updatedReplicas");
  }

  /** Returns whether pods of an older template are left, and it is not paused. */
  public boolean isRolling() {
    return updated() < made() && !object.field("spec.paused").isTrue();
  }

  /** Returns why the API server refuses its pods. Only a Deployment's status tells. */
  public Optional<String> refusal() {
    StatusCondition failure = StatusCondition.of(object, "ReplicaFailure");
    return failure.isTrue()
            && !failure.reason().equals("FailedDelete")
            && (made() < wanted() || isRolling())
        ? Optional.of(failure.message().replaceFirst("^pods? \"[^\"]*\" is forbidden: ", ""))
        : Optional.empty();
  }

  /** Returns that refusal, if it is a quota's. */
  public Optional<String> quotaRefusal() {
    return refusal().map(QUOTA::matcher).filter(Matcher::find).map(Matcher::group);
  }

  private long number(String path) {
    return object.field(path).integer().orElse(0);
  }
}
