package dev.plimsoll.k8s.internal.vpa.kubernetes;

import static dev.plimsoll.k8s.internal.resources.ResourceLists.amount;
import static java.util.Objects.requireNonNull;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.internal.resources.PodShape;
import dev.plimsoll.k8s.internal.vpa.Lenient;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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
  private final Proposal proposal;
  private final List<PodShape.Container> containers;

  Drift(KubeObject pod, PodShape shape, Vpa vpa, Proposal proposal) {
    this.pod = pod;
    this.vpa = vpa;
    this.proposal = proposal;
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
    return isOutOfBounds()
        || (old && difference >= thresholds.changeThreshold())
        || (difference != 0 && ranOutOfMemoryWithin(quick));
  }

  /** Each requirement needs one container and one resource that moves its way. */
  boolean meetsEvictionRequirements() {
    return vpa.evictionRequirements().stream()
        .allMatch(
            rule ->
                containers.stream()
                    .anyMatch(
                        container ->
                            rule.resources().stream()
                                .anyMatch(
                                    resource -> {
                                      Quantity target =
                                          recommendation(container).target().get(resource);
                                      Quantity request =
                                          container.current().requests().get(resource);
                                      return target != null
                                          && (request == null
                                              || Integer.signum(target.compareTo(request))
                                                  == (rule.targetHigher() ? 1 : -1));
                                    })));
  }

  private boolean isOutOfBounds() {
    return containers.stream()
        .anyMatch(
            container ->
                recommendation(container).target().keySet().stream()
                    .anyMatch(
                        resource -> {
                          Quantity request = container.current().requests().get(resource);
                          return request == null
                              || request.compareTo(
                                      recommendation(container)
                                          .lower()
                                          .getOrDefault(resource, request))
                                  < 0
                              || request.compareTo(
                                      recommendation(container)
                                          .upper()
                                          .getOrDefault(resource, request))
                                  > 0;
                        }));
  }

  /** Sums, over resources, the pod's change as a share of its request. */
  private double difference() {
    Map<String, Quantity> requests = new HashMap<>();
    Map<String, Quantity> targets = new HashMap<>();
    containers.forEach(
        container ->
            recommendation(container)
                .target()
                .forEach(
                    (resource, target) -> {
                      targets.merge(resource, target, Quantity::plus);
                      requests.merge(
                          resource,
                          amount(container.current().requests(), resource),
                          Quantity::plus);
                    }));
    return targets.keySet().stream()
        .mapToDouble(
            resource -> {
              double request = Math.max(1, millis(amount(requests, resource)));
              return Math.abs(request - millis(amount(targets, resource))) / request;
            })
        .sum();
  }

  private boolean ranOutOfMemoryWithin(Duration quick) {
    return pod.field("status.containerStatuses").elements().stream()
        .filter(
            status ->
                containers.stream()
                    .anyMatch(
                        c ->
                            c.name().equals(status.get("name").text())
                                && !vpa.policy(c.name()).off()))
        .map(status -> status.at("lastState.terminated"))
        .filter(end -> end.get("reason").text().equals("OOMKilled"))
        .anyMatch(
            end ->
                Duration.between(
                            Lenient.time(end.get("startedAt")).orElse(Instant.EPOCH),
                            Lenient.time(end.get("finishedAt")).orElse(Instant.EPOCH))
                        .compareTo(quick)
                    < 0);
  }

  private Vpa.Recommendation recommendation(PodShape.Container container) {
    return requireNonNull(proposal.capped().get(container.name()));
  }

  private static double millis(Quantity amount) {
    return amount.roundedUp(3).amount().movePointRight(3).doubleValue();
  }
}
