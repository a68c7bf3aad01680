package dev.plimsoll.k8s.model;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A pod as admission and the scheduler see it. It has no name, so that the replicas of a workload
 * are equal and can share a verdict.
 *
 * @param requests what its shape counts for
 */
public record Pod(
    String namespace,
    Map<String, String> labels,
    PodShape shape,
    Map<String, Quantity> requests,
    List<HostPort> hostPorts,
    Volumes volumes,
    Constraints constraints) {
  public static final Projection FIELDS =
      Projection.of(
              "metadata.deletionTimestamp",
              "spec.nodeName",
              "spec.containers.ports",
              "spec.initContainers.ports",
              "status.conditions.type",
              "status.conditions.status")
          .and(PodResources.FIELDS)
          .and(Constraints.FIELDS)
          .and(Volumes.FIELDS)
          .and(MirrorPod.FIELDS);

  /**
   * Reads a pod.
   *
   * @param sibling one whose constraints are used if they are the same, which spares reading them
   */
  public static Pod of(KubeObject pod, Optional<Pod> sibling) {
    Value spec = pod.field("spec");
    Map<String, String> own = pod.labels();
    Optional<Pod> twin =
        sibling.filter(
            other -> other.labels.equals(own) && other.namespace.equals(pod.namespace()));
    Map<String, String> labels = twin.map(Pod::labels).orElseGet(() -> Map.copyOf(own));
    Map<String, Object> members = Constraints.membersOf(spec);
    Constraints constraints =
        twin.map(Pod::constraints)
            .filter(other -> other.spec().equals(members))
            .orElseGet(() -> Constraints.of(members, pod.namespace(), labels));
    return of(pod.namespace(), labels, PodResources.held(pod), spec, constraints);
  }

  /** Returns the pod that a template gives, before admission. */
  public static Pod ofTemplate(String namespace, Map<String, String> labels, Value spec) {
    Constraints constraints = Constraints.of(Constraints.membersOf(spec), namespace, labels);
    return of(namespace, labels, PodShape.ofTemplate(spec), spec, constraints);
  }

  private static Pod of(
      String namespace,
      Map<String, String> labels,
      PodShape shape,
      Value spec,
      Constraints constraints) {
    return new Pod(
        namespace,
        labels,
        shape,
        shape.requests(),
        HostPort.allOf(spec),
        Volumes.of(spec.get("volumes")),
        constraints);
  }

  /** Pods that differ nearly always do so in these, which are quick to go through. */
  @Override
  public int hashCode() {
    return (31 * labels.hashCode() + requests.hashCode()) * 31
        + constraints.nodeAffinity().hashCode();
  }

  public Pod withShape(PodShape other) {
    return other.equals(shape)
        ? this
        : new Pod(namespace, labels, other, other.requests(), hostPorts, volumes, constraints);
  }

  public Pod withHostPorts(List<HostPort> ports) {
    return new Pod(namespace, labels, shape, requests, ports, volumes, constraints);
  }

  public Pod withVolumes(Volumes other) {
    return new Pod(namespace, labels, shape, requests, hostPorts, other, constraints);
  }

  /** Returns it with a merge patch applied to the members of its spec that constrain it. */
  public Pod patched(Map<String, ?> patch) {
    Constraints changed =
        Constraints.of(JsonMerge.of(constraints.spec(), patch), namespace, labels);
    return new Pod(namespace, labels, shape, requests, hostPorts, volumes, changed);
  }

  /** Returns it with more tolerations, each as its JSON. */
  public Pod tolerating(List<?> more) {
    List<Object> all = new ArrayList<>(more);
    if (constraints.spec().get("tolerations") instanceof List<?> own) {
      all.addAll(0, own);
    }
    return more.isEmpty() ? this : patched(Map.of("tolerations", all));
  }

  /** Returns whether its Ready condition is true, or nothing if it has no such condition. */
  public static Optional<Boolean> readiness(KubeObject pod) {
    for (Value condition : pod.field("status.conditions").elements()) {
      if (condition.get("type").text().equals("Ready")) {
        return Optional.of(condition.get("status").scalar().orElse("").equalsIgnoreCase("True"));
      }
    }
    return Optional.empty();
  }

  /** Returns whether it is a DaemonSet's pod or a static one, which no drain moves. */
  public static boolean belongsToNode(KubeObject pod) {
    return MirrorPod.is(pod)
        || pod.controller()
            .filter(owner -> owner.kind().equals("DaemonSet") || owner.kind().equals("Node"))
            .isPresent();
  }
}
