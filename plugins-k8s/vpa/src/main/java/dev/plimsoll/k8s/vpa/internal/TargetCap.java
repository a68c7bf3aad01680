package dev.plimsoll.k8s.vpa.internal;

import static dev.plimsoll.k8s.model.report.ResourceUnit.legible;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import java.util.Optional;

/**
 * The most that either kind of VPA recommends of one resource for one container.
 *
 * @param maxAllowed 0 if the policy has none
 */
public record TargetCap(ObjectRef vpa, String container, String resource, Quantity maxAllowed) {
  /** Says why a target is below the uncapped one, if it is. */
  public Optional<Reason> between(Quantity uncapped, Quantity target) {
    if (target.compareTo(uncapped) >= 0) {
      return Optional.empty();
    }
    boolean byPolicy = target.equals(maxAllowed);
    return Optional.of(
        Code.TARGET_CAPPED.because(
            "%s of %s caps the %s target of container %s at %s, which would otherwise be %s"
                .formatted(
                    byPolicy ? "maxAllowed" : "the recommender",
                    vpa,
                    resource,
                    container,
                    legible(resource, target),
                    legible(resource, uncapped)),
            byPolicy
                ? "Raise maxAllowed, unless the container is meant to have less than it would use."
                : "Check the recommender's own maximum, or wait if maxAllowed was just raised."));
  }
}
