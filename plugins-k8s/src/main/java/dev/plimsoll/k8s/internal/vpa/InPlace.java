package dev.plimsoll.k8s.internal.vpa;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.internal.resources.PodResources;
import dev.plimsoll.k8s.internal.resources.PodShape;
import dev.plimsoll.k8s.internal.resources.QosClass;
import dev.plimsoll.k8s.internal.resources.ResourceLists;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Whether Kubernetes 1.34's API server would take new resources as a resize of a running pod. */
public final class InPlace {
  private static final String MIRROR = "kubernetes.io/config.mirror";

  public static final Projection POD_FIELDS =
      PodResources.FIELDS
          .and(
              Projection.of(
                  "spec.os.name", "status.qosClass", "status.containerStatuses.state.running"))
          .and(Projection.annotations(MIRROR));

  private InPlace() {}

  /** Returns why it would not. */
  public static List<Reason> refusals(
      KubeObject pod, PodShape before, PodShape after, LimitRanges ranges) {
    PodShape admitted = ranges.withDefaults(after);
    List<Reason> reasons = new ArrayList<>();
    Legality.qosChange(
            pod.ref(),
            QosClass.named(pod.field("status.qosClass").text()).orElseGet(before::qos),
            admitted.qos())
        .ifPresent(reasons::add);
    reasons.addAll(Legality.ofAmounts(pod.ref(), admitted));
    reasons.addAll(ranges.violations(pod.ref(), admitted));
    obstacle(pod, before, admitted)
        .ifPresent(
            why ->
                reasons.add(
                    Code.RESIZE_INFEASIBLE.because(
                        pod.ref() + " cannot be resized in place: " + why,
                        "Use a mode that recreates the pod.")));
    return reasons;
  }

  private static Optional<String> obstacle(KubeObject pod, PodShape before, PodShape after) {
    if (before.hasPodLevelResources()) {
      return Optional.of("it has pod-level resources");
    }
    if (pod.annotation(MIRROR).isPresent()) {
      return Optional.of("it is a static pod");
    }
    if (pod.field("spec.os.name").text().equals("windows")) {
      return Optional.of("it is a Windows pod");
    }
    if (pod.field("status.containerStatuses").elements().stream()
        .filter(status -> status.at("state.running").isPresent())
        .limit(1)
        .anyMatch(status -> !status.get("resources").isPresent())) {
      return Optional.of("its node does not support that");
    }
    if (!fixedParts(before).equals(fixedParts(after))) {
      return Optional.of("only cpu and memory may change, and not those of an init container");
    }
    return Optional.empty();
  }

  private static List<Map<String, Quantity>> fixedParts(PodShape pod) {
    List<Map<String, Quantity>> parts = new ArrayList<>();
    for (PodShape.Container container : pod.allContainers()) {
      for (Map<String, Quantity> side :
          List.of(container.spec().requests(), container.spec().limits())) {
        Map<String, Quantity> fixed = new HashMap<>(side);
        if (container.sidecar() || pod.containers().contains(container)) {
          ResourceLists.COMPUTE.forEach(fixed::remove);
        }
        parts.add(fixed);
      }
    }
    return parts;
  }
}
