package dev.plimsoll.k8s.vpa.internal.kubernetes;

import static dev.plimsoll.k8s.model.ResourceLists.amount;
import static dev.plimsoll.k8s.model.report.ResourceUnit.legible;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.k8s.vpa.internal.TargetCap;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.List;

/** What keeps the requests that a VPA writes below those that its recommender arrived at. */
final class Caps {
  private Caps() {}

  static List<Reason> of(Vpa vpa, PodShape pod, Proposal proposal) {
    List<Reason> reasons = new ArrayList<>();
    for (PodShape.Container container : pod.containers()) {
      Vpa.Recommendation given = vpa.recommendations().get(container.name());
      Vpa.Recommendation fitted = proposal.capped().get(container.name());
      if (given != null && fitted != null) {
        for (String resource : fitted.target().keySet()) {
          reasons.addAll(of(vpa, container, resource, given, amount(fitted.target(), resource)));
        }
      }
    }
    return reasons;
  }

  private static List<Reason> of(
      Vpa vpa,
      PodShape.Container container,
      String resource,
      Vpa.Recommendation given,
      Quantity written) {
    Vpa.Policy policy = vpa.policy(container.name());
    Quantity target = amount(given.target(), resource);
    Quantity max = amount(policy.max(), resource);
    Quantity allowed = max.signum() == 0 ? target : target.min(max);
    List<Reason> reasons = new ArrayList<>();
    new TargetCap(vpa.ref(), container.name(), resource, max)
        .between(target.max(given.uncapped().getOrDefault(resource, target)), allowed)
        .ifPresent(reasons::add);
    if (written.compareTo(allowed) >= 0) {
      return reasons;
    }
    if (policy.requestsOnly() && written.equals(container.current().limits().get(resource))) {
      Quantity lower = amount(given.lower(), resource);
      reasons.add(
          Code.LIMIT_CAPS_REQUEST.because(
              "%s leaves limits alone (RequestsOnly), so the %s request of container %s is held at its limit of %s, below %s"
                  .formatted(
                      vpa.ref(),
                      resource,
                      container.name(),
                      legible(resource, written),
                      (written.compareTo(lower) < 0
                              ? "the lower bound of " + legible(resource, lower) + " and "
                              : "")
                          + "the target of "
                          + legible(resource, allowed)),
              "Raise the limit to %s or more, or set controlledValues to RequestsAndLimits."
                  .formatted(legible(resource, allowed))));
    } else {
      reasons.add(
          Code.TARGET_CAPPED.because(
              "a LimitRange holds the %s request of container %s at %s, below the target of %s"
                  .formatted(
                      resource,
                      container.name(),
                      legible(resource, written),
                      legible(resource, allowed)),
              "Raise the LimitRange's max, or bring the limit closer to the request."));
    }
    return reasons;
  }
}
