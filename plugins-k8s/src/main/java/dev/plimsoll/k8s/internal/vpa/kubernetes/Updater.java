package dev.plimsoll.k8s.internal.vpa.kubernetes;

import dev.plimsoll.api.k8s.vpa.Explanation.Action;
import dev.plimsoll.k8s.internal.resources.PodShape;
import dev.plimsoll.k8s.internal.vpa.Code;
import dev.plimsoll.k8s.internal.vpa.Lenient;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.resolver.Reason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What the updater would do about one running pod. */
record Updater(Thresholds thresholds, Disruption disruption, Admission admission) {
  static final Projection POD_FIELDS =
      Drift.POD_FIELDS
          .and(Disruption.POD_FIELDS)
          .and(Projection.of("status.conditions.lastTransitionTime"));

  private static final Duration LONGEST_DEFERRED = Duration.ofMinutes(5);
  private static final Duration LONGEST_IN_PROGRESS = Duration.ofHours(1);

  /** Decides, and adds to the reasons all that stands in the way. */
  Action decide(
      KubeObject pod,
      PodShape shape,
      Vpa vpa,
      Proposal proposal,
      boolean inPlaceAllowed,
      Instant now,
      List<Reason> reasons) {
    if (!Disruption.isLive(pod)) {
      reasons.add(
          Code.POD_EXCLUDED.because(
              pod.ref()
                  + " is unscheduled, finished or being deleted, so the updater does not see it",
              ""));
      return Action.ON_CREATE;
    }

    Optional<Reason> stuck = stuckResize(pod, now).filter(any -> vpa.resizesInPlace());
    boolean inPlace = vpa.resizesInPlace() && inPlaceAllowed && stuck.isEmpty();
    boolean counted = !inPlace || !thresholds.inPlaceSkipsBudget();
    stuck.ifPresent(reasons::add);

    // These stand whether or not an update is due, so they are worth knowing of early.
    List<Reason> obstacles = new ArrayList<>();
    disruption.tooFew(vpa, pod).filter(any -> counted).ifPresent(obstacles::add);
    Optional<Reason> admissionProblem = admission.problem(now);
    admissionProblem.filter(Code.ADMISSION_UNAVAILABLE::is).ifPresent(obstacles::add);

    Drift drift = new Drift(pod, shape, vpa, proposal);
    boolean due = drift.callsForUpdate(thresholds, now);
    if (!due && !proposal.capped().isEmpty()) {
      reasons.add(
          Code.WITHIN_BOUNDS.because(
              "the requests of "
                  + pod.ref()
                  + " are within the recommendation's bounds, and it is too young or too close to"
                  + " the target to be updated",
              ""));
    } else if (due) {
      if (!drift.meetsEvictionRequirements()) {
        obstacles.add(
            Code.EVICTION_BLOCKED.because(
                "the change does not go the way that the evictionRequirements of "
                    + vpa.ref()
                    + " demand",
                "Relax spec.updatePolicy.evictionRequirements."));
      }
      disruption.beyondTolerance(pod).filter(any -> counted).ifPresent(obstacles::add);
      if (!inPlace && vpa.mode() != Vpa.Mode.IN_PLACE) {
        disruption.budgetRefusal(pod).ifPresent(obstacles::add);
      }
    }
    reasons.addAll(obstacles);
    if (!due || !obstacles.isEmpty() || (!inPlace && vpa.mode() == Vpa.Mode.IN_PLACE)) {
      return Action.NONE;
    }
    // Files seldom hold leases, so there the admission controller is taken to be alive.
    if (admissionProblem.isPresent() && pod.origin().isEmpty()) {
      reasons.add(admissionProblem.get());
      return Action.UNKNOWN;
    }
    return inPlace ? Action.RESIZE : Action.EVICT;
  }

  /** A resize that the kubelet has refused or sat on, which the updater gives up on. */
  private static Optional<Reason> stuckResize(KubeObject pod, Instant now) {
    return pod.field("status.conditions").elements().stream()
        .filter(
            condition -> {
              String type = condition.get("type").text();
              Duration patience =
                  type.equals("PodResizePending") ? LONGEST_DEFERRED : LONGEST_IN_PROGRESS;
              return type.startsWith("PodResize")
                  && (condition.get("reason").text().matches("Infeasible|Error")
                      || Lenient.time(condition.get("lastTransitionTime"))
                          .filter(since -> since.plus(patience).isBefore(now))
                          .isPresent());
            })
        .findFirst()
        .map(
            condition ->
                Code.RESIZE_INFEASIBLE.because(
                    "the kubelet has not carried out a resize of "
                        + pod.ref()
                        + ": "
                        + (condition.get("type").text() + " " + condition.get("reason").text())
                            .strip(),
                    "Make room on its node, or lower maxAllowed."));
  }
}
