package dev.plimsoll.k8s.simulation;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.NodeSelector;
import dev.plimsoll.k8s.model.Tolerations;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * What the scheduler reads of a pod. It has no name, so that the replicas of a workload are equal
 * and can share a verdict.
 *
 * @param priority nothing if a manifest names a priority class, whose value admission would fill in
 */
record Pod(
    String namespace,
    Map<String, String> labels,
    Map<String, Quantity> requests,
    boolean terminating,
    String scheduler,
    List<String> gates,
    OptionalLong priority,
    boolean mayPreempt,
    Tolerations tolerations,
    NodeSelector nodeSelector,
    NodeSelector nodeAffinity,
    List<HostPort> hostPorts,
    List<AffinityTerm> affinity,
    List<AffinityTerm> antiAffinity,
    List<SpreadConstraint> spread,
    Volumes volumes,
    boolean claimsDevices) {
  private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";

  static final Projection FIELDS =
      Projection.of(
              "metadata.deletionTimestamp",
              "spec.schedulerName",
              "spec.schedulingGates",
              "spec.priority",
              "spec.priorityClassName",
              "spec.preemptionPolicy",
              "spec.tolerations",
              "spec.nodeSelector",
              "spec.affinity.nodeAffinity." + REQUIRED,
              "spec.affinity.podAffinity." + REQUIRED,
              "spec.affinity.podAntiAffinity." + REQUIRED,
              "spec.topologySpreadConstraints",
              "spec.hostNetwork",
              "spec.containers.ports",
              "spec.initContainers.ports",
              "spec.initContainers.restartPolicy",
              "spec.resourceClaims.name")
          .and(Volumes.FIELDS);

  /**
   * Reads a pod or a template.
   *
   * @param name empty for a pod that is yet to be made
   */
  static Pod of(
      String namespace,
      String name,
      Map<String, String> labels,
      Value spec,
      Map<String, Quantity> requests,
      boolean terminating,
      AffinityTerm.Namespaces namespaces) {
    Value affinity = spec.get("affinity");
    Function<String, List<AffinityTerm>> terms =
        kind ->
            affinity.get(kind).get(REQUIRED).elements().stream()
                .map(term -> AffinityTerm.of(term, namespace, labels, namespaces))
                .toList();
    OptionalLong priority = spec.get("priority").integer();
    return new Pod(
        namespace,
        labels,
        requests,
        terminating,
        spec.get("schedulerName").text(),
        spec.get("schedulingGates").elements().stream()
            .map(gate -> gate.get("name").text())
            .toList(),
        spec.get("priorityClassName").text().isEmpty()
            ? OptionalLong.of(priority.orElse(0))
            : priority,
        !spec.get("preemptionPolicy").text().equals("Never"),
        Tolerations.of(spec.get("tolerations")),
        NodeSelector.ofLabels(spec.get("nodeSelector")),
        NodeSelector.of(affinity.get("nodeAffinity").get(REQUIRED)),
        HostPort.allOf(spec),
        terms.apply("podAffinity"),
        terms.apply("podAntiAffinity"),
        SpreadConstraint.hardOnes(spec.get("topologySpreadConstraints"), namespace, labels),
        Volumes.of(spec.get("volumes"), name),
        !spec.get("resourceClaims").elements().isEmpty());
  }

  /** Returns whether a node that refuses it now could take it once other pods have been placed. */
  boolean dependsOnOtherPods() {
    return !affinity.isEmpty() || !spread.isEmpty();
  }
}
