package dev.plimsoll.k8s.vpa.internal;

import static dev.plimsoll.k8s.model.ResourceLists.amount;
import static dev.plimsoll.k8s.model.report.ResourceUnit.legible;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.k8s.model.LimitRanges;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.model.QosClass;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the API server checks of any pod's new resources. */
public final class Legality {
  private Legality() {}

  public static Optional<Reason> qosChange(ObjectRef pod, QosClass before, QosClass after) {
    return before == after
        ? Optional.empty()
        : Optional.of(
            Code.QOS_CHANGE.because(
                "%s would go from %s to %s, and a resize in place may not change the QoS class"
                    .formatted(pod, before.label(), after.label()),
                before == QosClass.BEST_EFFORT
                    ? "Give the pod's template a request."
                    : "Let the VPA control both requests and limits, or start the pods in the class"
                        + " that they will end in."));
  }

  /** Returns why the API server would refuse a pod with these resources, quotas aside. */
  public static List<Reason> refusals(ObjectRef pod, PodShape admitted, LimitRanges ranges) {
    List<Reason> reasons = new ArrayList<>(ofAmounts(pod, admitted));
    for (String violation : ranges.violations(pod.toString(), admitted)) {
      reasons.add(
          Code.LIMIT_RANGE_VIOLATED.because(
              violation,
              "Keep the VPA's minAllowed and maxAllowed, and the limits in proportion to them,"
                  + " within the LimitRange."));
    }
    reasons.addAll(ofPodLevel(pod, admitted));
    return reasons;
  }

  /** VPA sizes containers with no regard to the pod's own {@code spec.resources}. */
  private static List<Reason> ofPodLevel(ObjectRef pod, PodShape after) {
    if (!after.hasPodLevelResources()) {
      return List.of();
    }
    List<Reason> reasons = new ArrayList<>();
    String fix =
        "Remove the pod's spec.resources, or set maxAllowed so that its containers stay within"
            + " them.";
    Map<String, Quantity> requests = after.total(Requirements::requests);
    for (String resource : ResourceLists.COMPUTE) {
      Quantity podRequest = after.podLevel().requests().get(resource);
      if (podRequest != null && amount(requests, resource).compareTo(podRequest) > 0) {
        reasons.add(
            Code.POD_REFUSED.because(
                "the containers of %s would request %s of %s, above the pod-level request of %s, so the API server refuses the new pod"
                    .formatted(
                        pod, legible(resource, amount(requests, resource)), resource, podRequest),
                fix));
      }
      Quantity podLimit = after.podLevel().limits().get(resource);
      for (PodShape.Container container : after.containers()) {
        Quantity limit = amount(container.spec().limits(), resource);
        if (podLimit != null && limit.compareTo(podLimit) > 0) {
          reasons.add(
              Code.POD_REFUSED.because(
                  "container %s of %s would get a %s limit of %s, above the pod-level limit of %s, so the API server refuses the new pod"
                      .formatted(
                          container.name(), pod, resource, legible(resource, limit), podLimit),
                  fix));
        }
      }
    }
    return reasons;
  }

  /** No limit is not a limit of 0. */
  public static List<Reason> ofAmounts(ObjectRef pod, PodShape after) {
    List<Reason> reasons = new ArrayList<>();
    for (PodShape.Container container : after.containers()) {
      for (String resource : ResourceLists.COMPUTE) {
        Quantity request = amount(container.spec().requests(), resource);
        Quantity limit = container.spec().limits().get(resource);
        String whose = "container " + container.name() + " of " + pod + " would get a " + resource;
        if (request.signum() < 0 || (limit != null && limit.signum() < 0)) {
          reasons.add(
              Code.NEGATIVE_QUANTITY.because(
                  whose + (request.signum() < 0 ? " request of " + request : " limit of " + limit),
                  "Correct the recommendation, or the VPA's bounds."));
        } else if (limit != null && request.compareTo(limit) > 0) {
          reasons.add(
              Code.REQUEST_ABOVE_LIMIT.because(
                  whose + " request of " + request + ", above its limit of " + limit,
                  "Raise the limit, or set maxAllowed to " + limit + "."));
        }
      }
    }
    return reasons;
  }
}
