package dev.plimsoll.k8s.vpa.internal.kubernetes;

import dev.plimsoll.k8s.model.PodResources;
import dev.plimsoll.k8s.model.workload.PodsResolver;
import dev.plimsoll.k8s.vpa.internal.Lenient;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A VPA with the target that it names rightly.
 *
 * @param pods those of the target that are neither finished nor being deleted
 */
record Workload(Vpa vpa, KubeObject object, List<KubeObject> pods) {
  /** Returns nothing if the VPA or its target is at fault, which {@link TargetRule} reports. */
  static Optional<Workload> of(KubeObject vpaObject, KubernetesVpa cluster) {
    Vpa vpa = Lenient.read(vpaObject, Vpa::of).answer().orElse(null);
    if (vpa == null) {
      return Optional.empty();
    }
    Controllers controllers = cluster.controllers;
    Map<Optional<ObjectRef>, Boolean> leadsThere = new HashMap<>();
    Predicate<KubeObject> isOwn =
        pod ->
            Lenient.read(pod, Workload::isActive).answer().orElse(false)
                && leadsThere.computeIfAbsent(
                    pod.controller(),
                    first -> controllers.above(pod, Optional.empty()).endsAt(vpa.target()));
    return controllers
        .find(vpa.target())
        .filter(target -> controllers.fromTarget(vpa.target(), target).endsAt(vpa.target()))
        .flatMap(
            target ->
                controllers
                    .selector(vpa)
                    .answer()
                    .map(
                        selector ->
                            new Workload(
                                vpa,
                                target,
                                PodsResolver.select(cluster.pods, target.namespace(), selector)
                                    .stream()
                                    .filter(isOwn)
                                    .toList())));
  }

  private static boolean isActive(KubeObject pod) {
    return !PodResources.isFinished(pod) && !pod.field("metadata.deletionTimestamp").isPresent();
  }

  PodTemplate template() {
    return PodTemplate.of(object);
  }

  /** Returns how many pods it wants, or 0 if it does not say. */
  long replicas() {
    return object.field("spec.replicas").integer().orElse(0);
  }
}
