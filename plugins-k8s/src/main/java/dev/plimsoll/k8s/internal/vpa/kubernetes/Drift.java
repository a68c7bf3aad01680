package dev.plimsoll.k8s.internal.vpa.kubernetes;

import static dev.plimsoll.k8s.internal.resources.ResourceLists.amount;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.internal.resources.PodShape;
import dev.plimsoll.k8s.internal.vpa.Lenient;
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

  private final KubeObject pod;
  private final Vpa vpa;

  private final List<PodShape.Container> containers;
  private final List<Gap> gaps = new ArrayList<>();

  /** One resource of one container: what it requests, if anything, and what is recommended. */
  private record Gap(
      String resource, @Nullable Quantity request, Quantity target, Vpa.Recommendation bounds) {
    boolean isOutOfBounds() {
      return request == null
          || request.compareTo(bounds.lower().getOrDefault(resource, request)) < 0
          || request.compareTo(bounds.upper().getOrDefault(resource, request)) > 0;
    }

    boolean meets(Vpa.Requirement rule) {
      int wanted = rule.direction() == Vpa.Direction.TARGET_HIGHER_THAN_REQUESTS ? 1 : -1;
      return rule.resources().contains(resource)
          && (request == null || Integer.signum(target.compareTo(request)) == wanted);
    }
  }

  Drift(KubeObject pod, PodShape shape, Vpa vpa, Proposal proposal) {
    this.pod = pod;
    this.vpa = vpa;

    // A container that was injected after the admission controller ran is beyond its reach.
    Optional<List<String>> observed =
        pod.annotation(OBSERVED).map(names -> List.of(names.split(", ")));
    containers =
        shape.containers().stream()
            .filter(
                c ->
                    proposal.capped().containsKey(c.name())
                        && observed.map(names -> names.contains(c.name())).orElse(true))
            .toList();
    for (PodShape.Container container : containers) {
      Vpa.Recommendation bounds = requireNonNull(proposal.capped().get(container.name()));
      bounds
          .target()
          .forEach(
              (resource, target) ->
                  gaps.add(
                      new Gap(
                          resource, container.current().requests().get(resource), target, bounds)));
    }
  }

  boolean callsForUpdate(Thresholds thresholds, Instant now) {
    double difference = difference();
    boolean old =
        Lenient.time(pod.field("status.startTime"))
            .filter(start -> !start.plus(thresholds.lifetime()).isAfter(now))
            .isPresent();
    Duration quick =
        vpa.quickOomSeconds().stream()
            .mapToObj(Duration::ofSeconds)
            .findFirst()
            .orElse(thresholds.quickOom());
    return gaps.stream().anyMatch(Gap::isOutOfBounds)
        || (old && difference >= thresholds.changeThreshold())
        || (difference != 0 && ranOutOfMemoryWithin(quick));
  }

  /** Each requirement needs one container and one resource that moves its way. */
  boolean meetsEvictionRequirements() {
    return vpa.evictionRequirements().stream()
        .allMatch(rule -> gaps.stream().anyMatch(gap -> gap.meets(rule)));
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

  private boolean ranOutOfMemoryWithin(Duration quick) {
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
