package dev.plimsoll.k8s.vpa.internal.report;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.spi.lister.ObjectRef;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;

/** What one container of a workload requests in each of its pods, and what its VPA proposes. */
record Saving(
    ObjectRef workload,
    String container,
    List<Requirements> current,
    List<Requirements> proposals) {
  int replicas() {
    return current.size();
  }

  /** Returns what one pod requests, which is the mean if they differ. */
  Quantity requests(String resource) {
    return mean(current, resource);
  }

  Quantity proposed(String resource) {
    return mean(proposals, resource);
  }

  /** Returns what all the pods would give back, which is negative if they would grow. */
  Quantity saved(String resource) {
    return sum(current, resource).minus(sum(proposals, resource));
  }

  /** Returns the saving of both resources as one figure, in which a core counts as four GiB. */
  double weight() {
    return cores() + memoryAsCores();
  }

  /** Like {@link #weight}, but growth counts as much as a saving. */
  double movement() {
    return Math.abs(cores()) + Math.abs(memoryAsCores());
  }

  private double cores() {
    return saved(ResourceLists.CPU).amount().doubleValue();
  }

  private double memoryAsCores() {
    return saved(ResourceLists.MEMORY).amount().doubleValue() / (4L << 30);
  }

  /** Returns one proposal that is enough for every pod. */
  Requirements largestProposal() {
    return proposals.stream()
        .reduce(
            Requirements.NONE,
            (a, b) ->
                new Requirements(
                    ResourceLists.max(a.requests(), b.requests()),
                    ResourceLists.max(a.limits(), b.limits())));
  }

  private static Quantity sum(List<Requirements> pods, String resource) {
    return pods.stream()
        .map(pod -> ResourceLists.amount(pod.requests(), resource))
        .reduce(Quantity.ZERO, Quantity::plus);
  }

  private static Quantity mean(List<Requirements> pods, String resource) {
    return Quantity.of(
        sum(pods, resource)
            .amount()
            .divide(
                BigDecimal.valueOf(pods.size()),
                ResourceLists.decimals(resource),
                RoundingMode.HALF_UP));
  }
}
