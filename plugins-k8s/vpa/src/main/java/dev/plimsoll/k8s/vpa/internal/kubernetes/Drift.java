package dev.plimsoll.k8s.vpa.internal.kubernetes;

import static dev.plimsoll.k8s.model.ResourceLists.amount;
import static dev.plimsoll.k8s.model.report.ResourceUnit.legible;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.k8s.vpa.internal.Lenient;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** How far a pod is from its recommendation, by the updater's measures. */
final class Drift {
  private static final String OBSERVED = "vpaObservedContainers";

  static final Projection POD_FIELDS =
      Projection.of(
              "status.startTime",
              "status.containerStatuses.lastState.terminated.reason",
              "status.containerStatuses.lastState.terminated.startedAt",
              "status.containerStatuses.lastState.terminated.finishedAt")
          .and(Projection.annotations(OBSERVED));

  private final Vpa vpa;
  private final PodShape shape;
  private final Proposal proposal;

  private final List<PodShape.Container> containers;
  private final List<Gap> gaps = new ArrayList<>();

  /** One resource of one container: what it requests, if anything, and what is recommended. */
  private record Gap(
      String container,
      String resource,
      @Nullable Quantity request,
      Quantity target,
      Vpa.Recommendation bounds) {
    boolean isOutOfBounds() {
      return request == null
          || request.compareTo(lower(request)) < 0
          || request.compareTo(upper(request)) > 0;
    }

    /** Says how a request that is out of bounds is so. */
    String breach() {
      if (request == null) {
        return "container " + container + " has no " + resource + " request";
      }
      return "container %s requests %s of %s, %s"
          .formatted(
              container,
              legible(resource, request),
              resource,
              request.compareTo(lower(request)) < 0
                  ? "below the lower bound of " + legible(resource, lower(request))
                  : "above the upper bound of " + legible(resource, upper(request)));
    }

    private Quantity lower(Quantity ifNone) {
      return bounds.lower().getOrDefault(resource, ifNone);
    }

    private Quantity upper(Quantity ifNone) {
      return bounds.upper().getOrDefault(resource, ifNone);
    }
  }

  /** A container that was injected after the admission controller ran is beyond its reach. */
  static Predicate<String> observedIn(KubeObject pod) {
    Optional<List<String>> observed =
        pod.annotation(OBSERVED).map(names -> List.of(names.split(", ")));
    return name -> observed.map(names -> names.contains(name)).orElse(true);
  }

  Drift(PodShape shape, Predicate<String> observed, Vpa vpa, Proposal proposal) {
    this.vpa = vpa;
    this.shape = shape;
    this.proposal = proposal;
    containers =
        shape.containers().stream()
            .filter(c -> proposal.capped().containsKey(c.name()) && observed.test(c.name()))
            .toList();
    for (PodShape.Container container : containers) {
      Vpa.Recommendation bounds = requireNonNull(proposal.capped().get(container.name()));
      bounds
          .target()
          .forEach(
              (resource, target) ->
                  gaps.add(
                      new Gap(
                          container.name(),
                          resource,
                          container.current().requests().get(resource),
                          target,
                          bounds)));
    }
  }

  /** Says how the first request that is out of bounds is so. */
  Optional<String> outOfBounds() {
    return gaps.stream().filter(Gap::isOutOfBounds).findFirst().map(Gap::breach);
  }

  /** Returns whether a request is below its lower bound as that was before any cap. */
  boolean isHeldBelowBounds() {
    return gaps.stream()
        .anyMatch(
            gap -> {
              Vpa.Recommendation given = vpa.recommendations().get(gap.container);
              return given != null
                  && gap.request != null
                  && gap.request.compareTo(amount(given.lower(), gap.resource)) < 0;
            });
  }

  boolean callsForUpdate(KubeObject pod, Thresholds thresholds, Instant now) {
    double difference = difference();
    Duration quick =
        vpa.quickOomSeconds().stream()
            .mapToObj(Duration::ofSeconds)
            .findFirst()
            .orElse(thresholds.quickOom());
    return ranOutOfMemoryWithin(pod, quick)
        ? difference != 0
        : gaps.stream().anyMatch(Gap::isOutOfBounds)
            || (difference >= thresholds.changeThreshold()
                && startedBy(pod, now.minus(thresholds.lifetime())));
  }

  private static boolean startedBy(KubeObject pod, Instant time) {
    return Lenient.time(pod.field("status.startTime"))
        .filter(start -> !start.isAfter(time))
        .isPresent();
  }

  /**
   * One container with a recommendation has to meet every requirement. One that lacks a CPU or a
   * memory request meets them all.
   */
  boolean meetsEvictionRequirements() {
    for (PodShape.Container container : shape.containers()) {
      Vpa.Recommendation recommended = proposal.capped().get(container.name());
      Map<String, Quantity> requests = container.current().requests();
      if (recommended != null
          && (!requests.keySet().containsAll(ResourceLists.COMPUTE)
              || vpa.evictionRequirements().stream()
                  .allMatch(rule -> meets(rule, requests, recommended.target())))) {
        return true;
      }
    }
    return false;
  }

  /** One of the requirement's resources has to move its way. */
  private static boolean meets(
      Vpa.Requirement rule, Map<String, Quantity> requests, Map<String, Quantity> target) {
    int wanted = rule.direction() == Vpa.Direction.TARGET_HIGHER_THAN_REQUESTS ? 1 : -1;
    return rule.resources().stream()
        .anyMatch(
            resource ->
                amount(target, resource).minus(amount(requests, resource)).signum() == wanted);
  }

  /** Sums, over resources, the pod's change as a share of its request. */
  private double difference() {
    Map<String, Quantity> requests = new HashMap<>();
    Map<String, Quantity> targets = new HashMap<>();
    for (Gap gap : gaps) {
      targets.merge(gap.resource, gap.target, Quantity::plus);
      requests.merge(gap.resource, requireNonNullElse(gap.request, Quantity.ZERO), Quantity::plus);
    }
    double sum = 0;
    for (String resource : targets.keySet()) {
      double request = Math.max(1, millis(amount(requests, resource)));
      sum += Math.abs(request - millis(amount(targets, resource))) / request;
    }
    return sum;
  }

  private boolean ranOutOfMemoryWithin(KubeObject pod, Duration quick) {
    for (Value status : pod.field("status.containerStatuses").elements()) {
      Value end = status.at("lastState.terminated");
      if (isControlled(status.get("name").text())
          && end.get("reason").text().equals("OOMKilled")
          && lifetime(end).compareTo(quick) < 0) {
        return true;
      }
    }
    return false;
  }

  private boolean isControlled(String name) {
    return containers.stream().anyMatch(container -> container.name().equals(name))
        && !vpa.policy(name).off();
  }

  private static Duration lifetime(Value terminated) {
    return Duration.between(
        Lenient.time(terminated.get("startedAt")).orElse(Instant.EPOCH),
        Lenient.time(terminated.get("finishedAt")).orElse(Instant.EPOCH));
  }

  private static double millis(Quantity amount) {
    return amount.roundedUp(3).amount().movePointRight(3).doubleValue();
  }
}
