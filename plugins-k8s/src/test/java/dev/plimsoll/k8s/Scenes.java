package dev.plimsoll.k8s;

import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.api.k8s.vpa.AuditOf;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.ResourceKind;
import java.util.List;

/** Manifests for the autoscalers' tests, in YAML's flow style. */
final class Scenes {
  static final String SIZED =
      "requests: {cpu: 200m, memory: 256Mi}, limits: {cpu: 400m, memory: 512Mi}";
  static final String WEB = "apiVersion: apps/v1, kind: Deployment, name: web";

  private Scenes() {}

  static String object(String apiVersion, String kind, String metadata, String rest) {
    return "---\n{apiVersion: %s, kind: %s, metadata: {%s}, %s}\n"
        .formatted(apiVersion, kind, metadata, rest);
  }

  static String ownedBy(String reference) {
    return ", ownerReferences: [{" + reference + ", controller: true}]";
  }

  static String workload(String kind, String metadata, int replicas) {
    return object(
        "apps/v1",
        kind,
        metadata,
        "spec: {replicas: "
            + replicas
            + ", selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}},"
            + " spec: {containers: [{name: app, image: a}]}}}");
  }

  /** A running pod of ReplicaSet web-1. */
  static String pod(String name, String resources) {
    return object(
        "v1",
        "Pod",
        "name: "
            + name
            + ", labels: {app: web}"
            + ownedBy("apiVersion: apps/v1, kind: ReplicaSet, name: web-1"),
        "spec: {nodeName: a, containers: [{name: app, image: a, resources: {"
            + resources
            + "}}]}, status: {phase: Running}");
  }

  /** Deployment web, its ReplicaSet, and pods a and b. */
  static String web(String resources) {
    return workload("Deployment", "name: web", 2)
        + workload("ReplicaSet", "name: web-1" + ownedBy(WEB), 2)
        + pod("a", resources)
        + pod("b", resources);
  }

  /** A VPA whose target and both bounds are the given amounts. */
  static String vpa(String name, String spec, String amounts) {
    return object(
        "autoscaling.k8s.io/v1",
        "VerticalPodAutoscaler",
        "name: " + name,
        "spec: {"
            + (spec.contains("targetRef") ? "" : "targetRef: {" + WEB + "}, ")
            + spec
            + "}, "
            + "status: {recommendation: {containerRecommendations: [{containerName: app, target: {%s}, lowerBound: {%1$s}, upperBound: {%1$s}}]}}"
                .formatted(amounts));
  }

  static String kvpa(String name, String spec, String status) {
    return object(
        "autoscaling.katalyst.kubewharf.io/v1alpha1",
        "KatalystVerticalPodAutoscaler",
        "name: " + name,
        "spec: {"
            + (spec.contains("targetRef") ? "" : "targetRef: {" + WEB + "}, ")
            + spec
            + "}, status: {"
            + status
            + "}");
  }

  static String limitRange(String item) {
    return object("v1", "LimitRange", "name: range", "spec: {limits: [{" + item + "}]}");
  }

  static ObjectRef ref(ResourceKind kind, String name) {
    return ObjectRef.of(kind, "default", name);
  }

  static String spell(Requirements resources) {
    return resources.requests() + " " + resources.limits();
  }

  static List<String> findings(Plimsoll plimsoll) {
    return plimsoll
        .resolve(new AuditOf(LabelSelector.EVERYTHING))
        .answer()
        .orElseThrow()
        .findings()
        .stream()
        .map(finding -> finding.reason().code() + " " + finding.object().name())
        .toList();
  }
}
