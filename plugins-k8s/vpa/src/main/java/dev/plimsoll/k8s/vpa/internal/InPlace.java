package dev.plimsoll.k8s.vpa.internal;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.KubernetesVersion;
import dev.plimsoll.k8s.model.LimitRanges;
import dev.plimsoll.k8s.model.MirrorPod;
import dev.plimsoll.k8s.model.PodResources;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.model.QosClass;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Whether the API server would take new resources as a resize of a running pod. */
public final class InPlace {
  public static final Projection POD_FIELDS =
      PodResources.FIELDS
          .and(
              Projection.of(
                  "spec.os.name",
                  "spec.containers.resizePolicy",
                  "status.qosClass",
                  "status.containerStatuses.state.running"))
          .and(MirrorPod.FIELDS);

  private InPlace() {}

  /** Returns why it would not. */
  public static List<Reason> refusals(
      KubeObject pod,
      PodShape before,
      PodShape after,
      LimitRanges ranges,
      KubernetesVersion version) {
    // Without the subresource a resize is an update of the pod, and one that changes nothing
    // passes.
    if (!version.resizesInPlace() && after.equals(before)) {
      return List.of();
    }
    PodShape admitted = ranges.withDefaults(after);
    List<Reason> reasons = new ArrayList<>();
    Legality.qosChange(
            pod.ref(),
            QosClass.named(pod.field("status.qosClass").text()).orElseGet(before::qos),
            admitted.qos())
        .ifPresent(reasons::add);
    reasons.addAll(Legality.refusals(pod.ref(), admitted, ranges));
    obstacle(pod, before, admitted, version)
        .ifPresent(
            why ->
                reasons.add(
                    Code.RESIZE_INFEASIBLE.because(
                        pod.ref() + " cannot be resized in place: " + why,
                        "Use a mode that recreates the pod.")));
    return reasons;
  }

  private static Optional<String> obstacle(
      KubeObject pod, PodShape before, PodShape after, KubernetesVersion version) {
    if (!version.resizesInPlace()) {
      return Optional.of("that is off by default in Kubernetes " + version + ", and on from 1.33");
    }
    if (before.hasPodLevelResources()) {
      return Optional.of("it has pod-level resources");
    }
    if (MirrorPod.is(pod)) {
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
    if (!version.lowersMemoryLimitsInPlace() && tightensMemoryWithoutRestart(pod, before, after)) {
      return Optional.of(
          "Kubernetes "
              + version
              + " lowers or adds a memory limit only if the container's resizePolicy is"
              + " RestartContainer");
    }
    return Optional.empty();
  }

  private static boolean tightensMemoryWithoutRestart(
      KubeObject pod, PodShape before, PodShape after) {
    List<Value> specs = pod.field("spec.containers").elements();
    for (int i = 0; i < specs.size(); i++) {
      Quantity old = before.containers().get(i).spec().limits().get(ResourceLists.MEMORY);
      Quantity limit = after.containers().get(i).spec().limits().get(ResourceLists.MEMORY);
      if (limit != null
          && (old == null || limit.compareTo(old) < 0)
          && !restartsForMemory(specs.get(i))) {
        return true;
      }
    }
    return false;
  }

  private static boolean restartsForMemory(Value container) {
    return container.get("resizePolicy").elements().stream()
        .anyMatch(
            policy ->
                policy.get("resourceName").text().equals(ResourceLists.MEMORY)
                    && policy.get("restartPolicy").text().equals("RestartContainer"));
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
