package dev.plimsoll.k8s.vpa.internal.kubernetes;

import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.k8s.vpa.internal.Lenient;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** A running pod's resizes: the one that its kubelet is at, and what another would restart. */
final class Resize {
  static final Projection POD_FIELDS =
      Projection.of(
          "spec.containers.resizePolicy",
          "status.conditions.type",
          "status.conditions.status",
          "status.conditions.reason",
          "status.conditions.lastTransitionTime");

  private static final Duration LONGEST_DEFERRED = Duration.ofMinutes(5);
  private static final Duration LONGEST_IN_PROGRESS = Duration.ofHours(1);

  private Resize() {}

  /**
   * Returns {@code ResizeUnderWay} while the updater waits for the kubelet, and {@code
   * ResizeInfeasible} once it has given up. A pending resize counts before one in progress.
   */
  static Optional<Reason> unfinished(KubeObject pod, Instant now) {
    return condition(pod, "PodResizePending")
        .map(pending -> judge(pod, pending, "Deferred", LONGEST_DEFERRED, now))
        .or(
            () ->
                condition(pod, "PodResizeInProgress")
                    .map(running -> judge(pod, running, "", LONGEST_IN_PROGRESS, now)));
  }

  private static Reason judge(
      KubeObject pod, Value condition, String harmlessReason, Duration patience, Instant now) {
    String reason = condition.get("reason").text();
    String state = (condition.get("type").text() + " " + reason).strip();
    boolean overdue =
        Lenient.time(condition.get("lastTransitionTime"))
            .filter(since -> since.plus(patience).isBefore(now))
            .isPresent();
    return reason.equals(harmlessReason) && !overdue
        ? Code.RESIZE_UNDER_WAY.because(
            pod.ref() + " is being resized (" + state + "), and the updater waits for that", "")
        : Code.RESIZE_INFEASIBLE.because(
            "the kubelet has not carried out a resize of " + pod.ref() + ": " + state,
            "Make room on its node, or lower maxAllowed.");
  }

  /** Returns a pod's condition, unless it is false. */
  static Optional<Value> condition(KubeObject pod, String type) {
    return pod.field("status.conditions").elements().stream()
        .filter(
            condition ->
                condition.get("type").text().equals(type)
                    && condition.get("status").scalar().orElse("True").equalsIgnoreCase("True"))
        .findFirst();
  }

  /** The updater counts a resize as a disruption if any container has a policy of restarting. */
  static boolean mayRestart(Value podSpec) {
    return podSpec.get("containers").elements().stream()
        .anyMatch(container -> !restartsOn(container).isEmpty());
  }

  /** Says which containers the kubelet would restart to give them their new resources. */
  static List<Reason> restarts(KubeObject pod, PodShape after) {
    List<Reason> reasons = new ArrayList<>();
    List<Value> specs = pod.field("spec.containers").elements();
    for (int i = 0; i < specs.size(); i++) {
      PodShape.Container container = after.containers().get(i);
      restartsOn(specs.get(i)).stream()
          .filter(resource -> changes(container, resource))
          .findFirst()
          .ifPresent(
              resource ->
                  reasons.add(
                      Code.RESIZE_RESTARTS.because(
                          "container %s of %s is restarted, as its resizePolicy for %s asks"
                              .formatted(container.name(), pod.ref(), resource),
                          "")));
    }
    return reasons;
  }

  private static boolean changes(PodShape.Container container, String resource) {
    Requirements from = container.current();
    Requirements to = container.spec();
    return !Objects.equals(from.requests().get(resource), to.requests().get(resource))
        || !Objects.equals(from.limits().get(resource), to.limits().get(resource));
  }

  private static List<String> restartsOn(Value container) {
    return container.get("resizePolicy").elements().stream()
        .filter(policy -> policy.get("restartPolicy").text().equals("RestartContainer"))
        .map(policy -> policy.get("resourceName").text())
        .toList();
  }
}
