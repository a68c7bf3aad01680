package dev.plimsoll.k8s.vpa.internal.kubernetes;

import dev.plimsoll.api.k8s.vpa.Explanation.Action;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What the updater would do about one running pod. Each method adds to the reasons it is given. */
record Updater(Thresholds thresholds) {
  static final Projection POD_FIELDS =
      Drift.POD_FIELDS.and(Disruption.POD_FIELDS).and(Resize.POD_FIELDS);

  /** Decides about a pod that has no startup boost. */
  Action decide(
      KubeObject pod,
      PodShape shape,
      Vpa vpa,
      Proposal proposal,
      boolean inPlaceAllowed,
      Circumstances shared,
      List<Reason> reasons) {
    if (!Disruption.isLive(pod)) {
      reasons.add(
          Code.POD_EXCLUDED.because(
              pod.ref()
                  + " is unscheduled, finished or being deleted, so the updater does not see it",
              ""));
      return Action.ON_CREATE;
    }

    Optional<Reason> resize = Resize.unfinished(pod, shared.now());
    Optional<Reason> stuck =
        resize.filter(reason -> vpa.resizesInPlace() && Code.RESIZE_INFEASIBLE.is(reason));
    stuck.ifPresent(reasons::add);
    boolean inPlace = vpa.resizesInPlace() && inPlaceAllowed && stuck.isEmpty();
    boolean exempt = inPlace && thresholds.inPlaceSkipsBudget();

    // These stand whether or not an update is due, so they are worth knowing of early.
    List<Reason> obstacles = new ArrayList<>();
    shared.group().tooFew(vpa).filter(any -> !exempt).ifPresent(obstacles::add);
    Optional<Reason> admissionProblem = shared.admissionProblem().get();
    admissionProblem.filter(Code.ADMISSION_UNAVAILABLE::is).ifPresent(obstacles::add);
    resize.filter(Code.RESIZE_UNDER_WAY::is).ifPresent(obstacles::add);

    Drift drift = new Drift(shape, Drift.observedIn(pod), vpa, proposal);
    boolean due = drift.callsForUpdate(pod, thresholds, shared.now());
    if (!due && !proposal.capped().isEmpty() && !drift.isHeldBelowBounds()) {
      reasons.add(
          Code.WITHIN_BOUNDS.because(
              "the requests of "
                  + pod.ref()
                  + " are within the recommendation's bounds, and it is too young or too close to"
                  + " the target to be updated",
              ""));
    } else if (due) {
      if (vpa.resizesInPlace() && pod.field("status.phase").text().equals("Pending")) {
        obstacles.add(
            Code.POD_EXCLUDED.because(
                pod.ref() + " is Pending, and the updater resizes it only once it runs", ""));
      }
      if (!drift.meetsEvictionRequirements()) {
        obstacles.add(
            Code.EVICTION_BLOCKED.because(
                "no container's change goes the way that all the evictionRequirements of "
                    + vpa.ref()
                    + " demand",
                "Relax spec.updatePolicy.evictionRequirements."));
      }
      if (!exempt || Resize.mayRestart(pod.field("spec"))) {
        shared.group().beyondTolerance(pod).ifPresent(obstacles::add);
      }
      if (!inPlace && vpa.mode() != Vpa.Mode.IN_PLACE) {
        shared.group().budgetRefusal(pod).ifPresent(obstacles::add);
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
    if (inPlace) {
      reasons.addAll(Resize.restarts(pod, shape.with(proposal.changes())));
    }
    return inPlace ? Action.RESIZE : Action.EVICT;
  }

  /**
   * Decides about a boosted pod, which in any mode is only ever resized, once the boost is over.
   * minReplicas does not hold that up, and no flag lifts the eviction tolerance for it.
   */
  Action unboost(
      KubeObject pod,
      Boosts.Boost boost,
      boolean inPlaceAllowed,
      Circumstances shared,
      List<Reason> reasons) {
    reasons.add(boost.reason());
    if (!boost.over() || !inPlaceAllowed || !Disruption.isLive(pod)) {
      return Action.NONE;
    }
    List<Reason> obstacles = new ArrayList<>();
    Resize.unfinished(pod, shared.now()).ifPresent(obstacles::add);
    shared.group().beyondTolerance(pod).ifPresent(obstacles::add);
    reasons.addAll(obstacles);
    return obstacles.isEmpty() ? Action.RESIZE : Action.NONE;
  }
}
