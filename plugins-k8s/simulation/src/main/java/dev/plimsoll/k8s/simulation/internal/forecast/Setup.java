package dev.plimsoll.k8s.simulation.internal.forecast;

import static java.util.stream.Collectors.toSet;

import com.google.common.math.LongMath;
import dev.plimsoll.api.k8s.ForecastOf;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.k8s.model.Applied;
import dev.plimsoll.k8s.simulation.internal.cluster.Picture;
import dev.plimsoll.k8s.simulation.internal.controllers.WorkloadSpec;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.stream.Stream;

/**
 * What is to be played out, which is the same for every run.
 *
 * @param released the workloads of the manifests that lie over the cluster
 * @param newPods the pods of those manifests that have yet to be admitted
 * @param newNodes the names of the nodes of those manifests that the cluster lacks
 */
public record Setup(
    Picture picture,
    Scenario scenario,
    List<WorkloadSpec> released,
    Set<ObjectRef> newPods,
    Set<String> newNodes) {
  private static final Projection MARKS = Projection.of(Applied.FIELD, "spec.nodeName");

  /**
   * Returns why a scenario is refused, if it would make too many pods or nodes. It reads no pod.
   */
  static Optional<String> excess(
      Scenario scenario, List<WorkloadSpec> released, IntSupplier nodes) {
    long added = scenario.added().values().stream().mapToLong(Integer::longValue).sum();
    if (added > ForecastOf.MOST_NODES) {
      return Optional.of(
          "the scenario adds %,d nodes, and the limit is %,d"
              .formatted(added, ForecastOf.MOST_NODES));
    }
    long pods = 0;
    for (WorkloadSpec workload : released) {
      pods =
          LongMath.saturatedAdd(
              pods,
              workload.is(Kinds.DAEMON_SET)
                  ? nodes.getAsInt() + added
                  : workload.checked(workload::replicas));
    }
    return pods > ForecastOf.MOST_PODS
        ? Optional.of(
            "the manifests ask for %,d pods in all, and the limit is %,d"
                .formatted(pods, ForecastOf.MOST_PODS))
        : Optional.empty();
  }

  static Setup of(Picture picture, Scenario scenario, List<WorkloadSpec> released) {
    return new Setup(
        picture,
        scenario,
        released,
        unknownToCluster(picture.listers, Kinds.POD)
            .filter(pod -> !pod.field("spec.nodeName").isPresent())
            .map(KubeObject::ref)
            .collect(toSet()),
        unknownToCluster(picture.listers, Kinds.NODE).map(KubeObject::name).collect(toSet()));
  }

  static Stream<KubeObject> unknownToCluster(Listers listers, ResourceKind kind) {
    return listers.overlaid(kind, MARKS).stream()
        .filter(
            object ->
                object.origin().isPresent()
                    && object.defect().isEmpty()
                    && Applied.of(object).isEmpty());
  }

  public Setup with(Scenario other) {
    return new Setup(picture, other, released, newPods, newNodes);
  }
}
