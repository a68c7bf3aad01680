package dev.plimsoll.k8s.internal.vpa;

import static dev.plimsoll.k8s.internal.resources.ResourceLists.amount;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.internal.resources.PodShape;
import dev.plimsoll.k8s.internal.resources.QosClass;
import dev.plimsoll.k8s.internal.resources.ResourceLists;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.List;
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
