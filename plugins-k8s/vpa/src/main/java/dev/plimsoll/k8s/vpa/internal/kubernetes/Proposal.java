package dev.plimsoll.k8s.vpa.internal.kubernetes;

import static dev.plimsoll.k8s.model.ResourceLists.amount;
import static java.util.Objects.requireNonNull;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.k8s.model.LimitRanges;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.k8s.vpa.internal.kubernetes.Vpa.Recommendation;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * A VPA's recommendation made to fit one pod, in the admission controller's steps and with its
 * rounding. As there, an amount of 0 stands for one that is not set.
 *
 * @param capped each container's target and bounds, after LimitRanges and the policy
 * @param changes the requests and limits that would be written
 */
record Proposal(Map<String, Recommendation> capped, Map<String, Requirements> changes) {
  private static final BigDecimal MOST_UNITS = BigDecimal.valueOf(Long.MAX_VALUE);

  private static final List<Function<Recommendation, Map<String, Quantity>>> FIGURES =
      List.of(Recommendation::target, Recommendation::lower, Recommendation::upper);

  static Proposal of(Vpa vpa, PodShape pod, LimitRanges ranges) {
    Optional<LimitRanges.Item> podRange =
        ranges.merged(LimitRanges.POD).filter(any -> !vpa.recommendations().isEmpty());
    Optional<LimitRanges.Item> containerRange = ranges.merged(LimitRanges.CONTAINER);

    Map<String, Recommendation> capped = new LinkedHashMap<>();
    for (PodShape.Container container : pod.containers()) {
      Recommendation given = vpa.recommendations().get(container.name());
      if (given != null) {
        capped.put(
            container.name(),
            new Recommendation(
                new TreeMap<>(given.target()),
                new TreeMap<>(given.lower()),
                new TreeMap<>(given.upper()),
                given.uncapped()));
      } else if (podRange.isPresent() && !container.current().requests().isEmpty()) {
        capped.put(
            container.name(),
            new Recommendation(
                new TreeMap<>(container.current().requests()),
                new TreeMap<>(),
                new TreeMap<>(),
                Map.of()));
      }
    }
    List<PodShape.Container> covered =
        pod.containers().stream()
            .filter(container -> capped.containsKey(container.name()))
            .toList();
    for (Function<Recommendation, Map<String, Quantity>> figure : FIGURES) {
      Function<PodShape.Container, Map<String, Quantity>> figures =
          container -> figure.apply(requireNonNull(capped.get(container.name())));
      podRange.ifPresent(
          range ->
              ResourceLists.COMPUTE.forEach(resource -> fitPod(resource, covered, figures, range)));
      covered.forEach(
          container ->
              figures
                  .apply(container)
                  .replaceAll(
                      (resource, wanted) ->
                          fitContainer(
                              resource,
                              wanted,
                              container.current(),
                              vpa.policy(container.name()),
                              containerRange)));
    }

    Map<String, Requirements> changes = new HashMap<>();
    for (PodShape.Container container : covered) {
      Map<String, Quantity> requests = requireNonNull(capped.get(container.name())).target();
      Map<String, Quantity> limits = new HashMap<>();
      if (!vpa.policy(container.name()).requestsOnly()) {
        ResourceLists.COMPUTE.forEach(
            resource ->
                limits.put(
                    resource,
                    limitFor(
                        resource,
                        amount(requests, resource),
                        container.current(),
                        containerRange)));
        limits.values().removeIf(limit -> limit.signum() == 0);
      }
      changes.put(container.name(), new Requirements(requests, limits));
    }
    return new Proposal(capped, changes);
  }

  /** Scales every container alike, until the pod's requests and limits are in range. */
  private static void fitPod(
      String resource,
      List<PodShape.Container> containers,
      Function<PodShape.Container, Map<String, Quantity>> figures,
      LimitRanges.Item range) {
    Quantity min = amount(range.min(), resource);
    Quantity max = amount(range.max(), resource);
    Quantity requests = Quantity.ZERO;
    Quantity limits = Quantity.ZERO;
    for (PodShape.Container container : containers) {
      Quantity wanted = amount(figures.apply(container), resource);
      requests = requests.plus(wanted);
      limits = limits.plus(limitFor(resource, wanted, container.current(), Optional.of(range)));
    }
    boolean tooSmall = requests.compareTo(min) < 0;
    boolean tooLarge = max.signum() != 0 && limits.compareTo(max) > 0;
    if (limits.signum() == 0
        || requests.signum() == 0
        || !(tooSmall || tooLarge || limits.compareTo(min) < 0)) {
      return;
    }
    Quantity from = tooSmall ? requests : limits;
    Quantity to = !tooSmall && tooLarge ? max : min;
    RoundingMode rounding =
        tooSmall && resource.equals(ResourceLists.CPU) ? RoundingMode.CEILING : RoundingMode.FLOOR;
    containers.forEach(
        container ->
            figures
                .apply(container)
                .computeIfPresent(
                    resource, (same, wanted) -> scale(resource, wanted, from, to, rounding)));
  }

  /** The policy comes after the LimitRange, and so overrides it. */
  private static Quantity fitContainer(
      String resource,
      Quantity wanted,
      Requirements current,
      Vpa.Policy policy,
      Optional<LimitRanges.Item> range) {
    Quantity fitted = wanted;
    if (range.isPresent() && ResourceLists.COMPUTE.contains(resource)) {
      Quantity min = amount(range.get().min(), resource);
      fitted =
          clamp(
              fitted,
              requestFor(resource, min, current, range).max(min),
              requestFor(resource, amount(range.get().max(), resource), current, range));
    }
    fitted = clamp(fitted, amount(policy.min(), resource), amount(policy.max(), resource));
    return policy.requestsOnly()
        ? fitted.min(current.limits().getOrDefault(resource, fitted))
        : fitted;
  }

  private static Quantity clamp(Quantity amount, Quantity min, Quantity max) {
    Quantity raised = min.signum() == 0 ? amount : amount.max(min);
    return max.signum() == 0 ? raised : raised.min(max);
  }

  /** Returns the limit that keeps its proportion to a new request. */
  private static Quantity limitFor(
      String resource, Quantity request, Requirements current, Optional<LimitRanges.Item> range) {
    Quantity oldLimit = limitOrDefault(resource, current, range);
    Quantity oldRequest = amount(current.requests(), resource);
    if (oldLimit.signum() == 0) {
      return Quantity.ZERO;
    }
    return oldRequest.signum() == 0 || oldRequest.equals(oldLimit)
        ? request
        : scale(resource, oldLimit, oldRequest, request, RoundingMode.FLOOR);
  }

  /** Returns the request at which the limit, in proportion, would be this one. */
  private static Quantity requestFor(
      String resource, Quantity limit, Requirements current, Optional<LimitRanges.Item> range) {
    Quantity oldLimit = limitOrDefault(resource, current, range);
    Quantity oldRequest = amount(current.requests(), resource);
    if (oldLimit.signum() == 0) {
      return Quantity.ZERO;
    }
    return oldRequest.signum() == 0
        ? limit
        : scale(resource, oldRequest, oldLimit, limit, RoundingMode.FLOOR);
  }

  private static Quantity limitOrDefault(
      String resource, Requirements current, Optional<LimitRanges.Item> range) {
    Quantity limit = amount(current.limits(), resource);
    return limit.signum() != 0
        ? limit
        : range.map(item -> amount(item.defaults().limits(), resource)).orElse(Quantity.ZERO);
  }

  /** Returns amount × to ÷ from, in whole millicores or bytes. */
  private static Quantity scale(
      String resource, Quantity amount, Quantity from, Quantity to, RoundingMode rounding) {
    int decimals = ResourceLists.decimals(resource);
    BigDecimal scaled =
        amount
            .roundedUp(decimals)
            .amount()
            .multiply(to.roundedUp(decimals).amount())
            .divide(from.roundedUp(decimals).amount(), decimals, rounding);
    return amount.withAmount(scaled.min(MOST_UNITS.movePointLeft(decimals)));
  }
}
