package dev.plimsoll.k8s.model;

import static dev.plimsoll.k8s.model.ResourceLists.amount;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A pod's quality of service, which no resize may change. */
public enum QosClass {
  GUARANTEED,
  BURSTABLE,
  BEST_EFFORT;

  /** Computes it over all containers, init ones included, or from the pod's own resources alone. */
  public static QosClass of(List<Requirements> containers) {
    boolean anything = false;
    boolean guaranteed = true;
    for (String resource : ResourceLists.COMPUTE) {
      Quantity requests = Quantity.ZERO;
      Quantity limits = Quantity.ZERO;
      for (Requirements container : containers) {
        requests = requests.plus(amount(container.requests(), resource).max(Quantity.ZERO));
        limits = limits.plus(amount(container.limits(), resource).max(Quantity.ZERO));
        guaranteed &= amount(container.limits(), resource).signum() > 0;
      }
      anything |= requests.signum() > 0 || limits.signum() > 0;
      guaranteed &= requests.equals(limits);
    }
    return !anything ? BEST_EFFORT : guaranteed ? GUARANTEED : BURSTABLE;
  }

  public static Optional<QosClass> named(String name) {
    return Stream.of(values()).filter(qos -> qos.label().equals(name)).findFirst();
  }

  public String label() {
    return this == GUARANTEED ? "Guaranteed" : this == BURSTABLE ? "Burstable" : "BestEffort";
  }
}
