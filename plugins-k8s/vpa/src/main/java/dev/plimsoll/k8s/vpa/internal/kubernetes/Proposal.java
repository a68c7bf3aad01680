package dev.plimsoll.k8s.vpa.internal.kubernetes;

import static dev.plimsoll.k8s.model.ResourceLists.amount;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.api.k8s.ResourceList;
import dev.plimsoll.k8s.model.LimitRanges;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.k8s.vpa.internal.kubernetes.Vpa.Recommendation;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  static Proposal of(Vpa vpa, PodShape pod, LimitRanges ranges) {
    Optional<LimitRanges.Item> podRange =
        ranges.merged(LimitRanges.POD).filter(any -> !vpa.recommendations().isEmpty());
    Optional<LimitRanges.Item> containerRange = ranges.merged(LimitRanges.CONTAINER);
    List<PodShape.Container> covered = new ArrayList<>();
    List<Recommendation> given = new ArrayList<>();
    for (PodShape.Container container : pod.containers()) {
      Recommendation own = vpa.recommendations().get(container.name());
      Map<String, Quantity> requests = container.current().requests();
      if (own != null || (podRange.isPresent() && !requests.isEmpty())) {
        covered.add(container);
        given.add(own != null ? own : new Recommendation(requests, Map.of(), Map.of(), Map.of()));
      }
    }
    Fitting fitting = new Fitting(vpa, covered, given, podRange, containerRange);
    ResourceList[] targets = fitting.of(Recommendation::target);
    ResourceList[] lower = fitting.of(Recommendation::lower);
    ResourceList[] upper = fitting.of(Recommendation::upper);

    Map<String, Recommendation> capped = new LinkedHashMap<>();
    Map<String, Requirements> changes = new HashMap<>();
    for (int i = 0; i < targets.length; i++) {
      PodShape.Container container = covered.get(i);
      capped.put(
          container.name(),
          new Recommendation(targets[i], lower[i], upper[i], given.get(i).uncapped()));
      ResourceList limits = ResourceList.EMPTY;
      for (String resource : ResourceLists.COMPUTE) {
        Quantity limit =
            vpa.policy(container.name()).requestsOnly()
                ? Quantity.ZERO
                : limitFor(
                    resource, amount(targets[i], resource), container.current(), containerRange);
        limits = limit.signum() == 0 ? limits : limits.with(resource, limit);
      }
      changes.put(container.name(), new Requirements(targets[i], limits));
    }
    return new Proposal(capped, changes);
  }

  /**
   * The containers that a proposal covers, with what is recommended for each and what bounds it.
   */
  private record Fitting(
      Vpa vpa,
      List<PodShape.Container> containers,
      List<Recommendation> given,
      Optional<LimitRanges.Item> podRange,
      Optional<LimitRanges.Item> containerRange) {

    /** Returns one figure of each container's recommendation, made to fit. */
    ResourceList[] of(Function<Recommendation, Map<String, Quantity>> figure) {
      ResourceList[] figures = new ResourceList[given.size()];
      for (int i = 0; i < figures.length; i++) {
        figures[i] = ResourceList.of(figure.apply(given.get(i)));
      }
      if (podRange.isPresent()) {
        ResourceLists.COMPUTE.forEach(
            resource -> fitPod(resource, containers, figures, podRange.get()));
      }
      for (int i = 0; i < figures.length; i++) {
        PodShape.Container container = containers.get(i);
        Vpa.Policy policy = vpa.policy(container.name());
        figures[i] =
            figures[i].map(
                (resource, wanted) ->
                    fitContainer(resource, wanted, container.current(), policy, containerRange));
      }
      return figures;
    }
  }

  /** Scales every container alike, until the pod's requests and limits are in range. */
  private static void fitPod(
      String resource,
      List<PodShape.Container> containers,
      ResourceList[] figures,
      LimitRanges.Item range) {
    Quantity min = amount(range.min(), resource);
    Quantity max = amount(range.max(), resource);
    Quantity requests = Quantity.ZERO;
    Quantity limits = Quantity.ZERO;
    for (int i = 0; i < figures.length; i++) {
      Quantity wanted = amount(figures[i], resource);
      requests = requests.plus(wanted);
      limits =
          limits.plus(limitFor(resource, wanted, containers.get(i).current(), Optional.of(range)));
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
    Arrays.setAll(
        figures,
        i ->
            figures[i].map(
                (name, wanted) ->
                    name.equals(resource) ? scale(resource, wanted, from, to, rounding) : wanted));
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
