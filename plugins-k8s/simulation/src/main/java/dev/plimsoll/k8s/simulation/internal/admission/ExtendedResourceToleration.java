package dev.plimsoll.k8s.simulation.internal.admission;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.model.Taint;
import dev.plimsoll.k8s.model.Tolerations;
import dev.plimsoll.k8s.simulation.internal.cluster.Cluster;
import dev.plimsoll.k8s.simulation.internal.cluster.Draft;
import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Picture;
import dev.plimsoll.k8s.simulation.internal.cluster.Resources;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The admission plugin that lets a pod tolerate the taint named after each device that it requests.
 * It is off by default and on at the large providers, and no API says which, so the cluster's own
 * pods have to show it.
 */
final class ExtendedResourceToleration {
  private static final List<String> PROVIDERS_LABELS =
      List.of(
          "cloud.google.com/gke-nodepool",
          "eks.amazonaws.com/nodegroup",
          "kubernetes.azure.com/cluster");
  private static final Projection TEMPLATES_TOLERATIONS =
      Projection.of("spec.template.spec.tolerations");
  private static final Reason UNKNOWN =
      ForecastCode.ADMISSION_UNKNOWN.because(
          "whether the API server runs ExtendedResourceToleration is not known, and without it the"
              + " pod lacks a toleration for its device");

  private ExtendedResourceToleration() {}

  static Resolution<Pod> apply(Draft draft, Cluster cluster) {
    Pod pod = draft.pod();
    List<Taint> lacking =
        taintsOf(pod).filter(taint -> !pod.constraints().tolerations().cover(taint)).toList();
    if (draft.admitted() || lacking.isEmpty() || !matters(lacking, cluster)) {
      return Resolution.of(pod);
    }
    Picture picture = cluster.picture;
    Optional<Boolean> on =
        picture
            .read(List.of("ExtendedResourceToleration"), () -> isOn(picture))
            .flatMap(known -> known);
    Pod tolerating =
        pod.tolerating(
            Lists.transform(
                lacking,
                taint ->
                    Map.of("key", taint.key(), "operator", "Exists", "effect", taint.effect())));
    return Resolution.of(on.orElseGet(() -> cluster.chance.hopes(UNKNOWN)) ? tolerating : pod)
        .withReasons(on.isPresent() ? List.of() : List.of(UNKNOWN));
  }

  private static Stream<Taint> taintsOf(Pod pod) {
    return pod.requests().keySet().stream()
        .filter(Resources::isExtended)
        .map(resource -> new Taint(resource, "", "NoSchedule"));
  }

  private static boolean matters(List<Taint> lacking, Cluster cluster) {
    return cluster
        .picture
        .read(
            List.of("taints like", lacking),
            () ->
                cluster.nodes().stream()
                    .flatMap(node -> node.state().taints().stream())
                    .anyMatch(
                        taint -> lacking.contains(new Taint(taint.key(), "", taint.effect()))))
        .orElse(true);
  }

  private static Optional<Boolean> isOn(Picture picture) {
    for (Picture.Entry entry : picture.entries()) {
      Pod pod = entry.draft().pod();
      // A pod of a manifest that lies over the cluster has not been through admission.
      Optional<Taint> taint =
          taintsOf(pod)
              .findFirst()
              .filter(any -> entry.object().origin().isEmpty() || !picture.isExhaustive());
      if (taint.isPresent() && !pod.constraints().tolerations().cover(taint.get())) {
        return Optional.of(false);
      }
      if (taint.isPresent()
          && entry
              .draft()
              .controller()
              .filter(owner -> templateLacks(taint.get(), owner, picture))
              .isPresent()) {
        return Optional.of(true);
      }
    }
    return Optional.of(true)
        .filter(
            any ->
                picture.hosts().stream()
                    .anyMatch(
                        host ->
                            PROVIDERS_LABELS.stream()
                                .anyMatch(host.state().labels()::containsKey)));
  }

  private static boolean templateLacks(Taint taint, ObjectRef controller, Picture picture) {
    return picture
        .lister(controller.resourceKind().anyVersion(), TEMPLATES_TOLERATIONS)
        .get(controller)
        .filter(
            owner ->
                controller.resourceKind().anyVersion().equals(Kinds.REPLICA_SET)
                    || owner.field("spec.template.spec.tolerations").isPresent())
        .filter(
            owner -> !Tolerations.of(owner.field("spec.template.spec.tolerations")).cover(taint))
        .isPresent();
  }
}
