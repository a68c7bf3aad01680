package dev.plimsoll.benchmarks.cluster;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The JSON of the generator's objects: all of their members but the version and the kind. */
final class Manifests {
  static final String VPA_STATUS =
      """
      {"recommendation": {"containerRecommendations": [{"containerName": "app",
        "target": {"cpu": "400m", "memory": "300Mi"},
        "lowerBound": {"cpu": "400m", "memory": "300Mi"},
        "upperBound": {"cpu": "400m", "memory": "300Mi"}}]}}
      """;

  private static final String HASH = "7d9f8c6b5";
  private static final String TIME = "2026-01-01T00:00:00Z";
  private static final String CONTAINERS =
      container("app", 250, 256) + "," + container("proxy", 50, 64);

  private Manifests() {}

  static String replicaSetOf(String workload) {
    return workload + "-" + HASH;
  }

  static String namespace(String name) {
    return "\"metadata\": {\"name\": \"" + name + "\"}";
  }

  static String node(String name, int zone) {
    return """
    "metadata": {"name": "%1$s", "labels": {"topology.kubernetes.io/zone": "zone-%2$d"}},
    "status": {"capacity": %3$s, "allocatable": %3$s, "conditions": [{"type": "Ready", "status": "True"}]}
    """
        .formatted(
            name,
            zone,
            """
            {"cpu": "16", "memory": "64Gi", "ephemeral-storage": "200Gi", "pods": "110"}
            """);
  }

  static String deployment(String name, int replicas) {
    return """
    "metadata": {"name": "%1$s", "labels": {%3$s}},
    "spec": {"replicas": %2$d, "selector": {"matchLabels": {"app": "%1$s"}},
      "template": {"metadata": {"labels": {%3$s}}, "spec": {%4$s}}}
    """
        .formatted(name, replicas, labels(name), podSpec(name));
  }

  static String replicaSet(String workload, int replicas, String ownerUid) {
    return """
    "metadata": {"name": "%1$s-%2$s", "labels": {%4$s, "pod-template-hash": "%2$s"}, %6$s},
    "spec": {"replicas": %3$d, "selector": {"matchLabels": {"app": "%1$s", "pod-template-hash": "%2$s"}},
      "template": {"metadata": {"labels": {%4$s, "pod-template-hash": "%2$s"}}, "spec": {%5$s}}}
    """
        .formatted(
            workload,
            HASH,
            replicas,
            labels(workload),
            podSpec(workload),
            owner("apps/v1", "Deployment", workload, ownerUid));
  }

  static String pod(String name, String workload, String node, String ownerUid) {
    return """
    "metadata": {"name": "%s", "generateName": "%s-", "labels": {%s, "pod-template-hash": "%s"},
      "annotations": {"prometheus.io/scrape": "true"}, %s},
    "spec": {"nodeName": "%s", %s}
    """
        .formatted(
            name,
            replicaSetOf(workload),
            labels(workload),
            HASH,
            owner("apps/v1", "ReplicaSet", replicaSetOf(workload), ownerUid),
            node,
            podSpec(workload));
  }

  static String podStatus(int serial) {
    String condition = "{\"type\": \"%s\", \"status\": \"True\", \"lastTransitionTime\": \"%s\"}";
    String container =
        """
        {"name": "%1$s", "ready": true, "started": true, "restartCount": 0,
         "image": "registry.example/%1$s:1.4.2", "imageID": "registry.example/%1$s@sha256:%2$064x",
         "containerID": "containerd://%2$064x", "state": {"running": {"startedAt": "%3$s"}}}
        """;
    // Each pod has times of its own, as in a real cluster, so that they cannot be shared.
    String time = Instant.parse(TIME).plusSeconds(serial).toString();
    return """
    {"phase": "Running", "podIP": "%1$s", "podIPs": [{"ip": "%1$s"}], "startTime": "%2$s",
     "conditions": [%3$s], "containerStatuses": [%4$s]}
    """
        .formatted(
            address(serial),
            time,
            Stream.of("PodScheduled", "Initialized", "ContainersReady", "Ready")
                .map(type -> condition.formatted(type, time))
                .collect(joining(",")),
            Stream.of("app", "proxy")
                .map(name -> container.formatted(name, serial, time))
                .collect(joining(",")));
  }

  static String service(String name) {
    return """
    "metadata": {"name": "%1$s", "labels": {%2$s}},
    "spec": {"clusterIP": "None", "selector": {"app": "%1$s"}, "ports": [{"port": 8080}]}
    """
        .formatted(name, labels(name));
  }

  static String endpoint(int serial, String node, String namespace, String pod, String uid) {
    return """
    {"addresses": ["%s"], "nodeName": "%s", "conditions": {"ready": true},
     "targetRef": {"kind": "Pod", "namespace": "%s", "name": "%s", "uid": "%s"}}
    """
        .formatted(address(serial), node, namespace, pod, uid);
  }

  static String endpointSlice(String service, String ownerUid, List<String> endpoints) {
    return """
    "metadata": {"name": "%1$s-x7k2p", "labels": {"kubernetes.io/service-name": "%1$s"}, %2$s},
    "addressType": "IPv4", "ports": [{"port": 8080}], "endpoints": [%3$s]
    """
        .formatted(service, owner("v1", "Service", service, ownerUid), String.join(",", endpoints));
  }

  static String configMap(String name, int bytes) {
    return """
    "metadata": {"name": "%s"}, "data": {"config": "%s"}
    """
        .formatted(name, "x".repeat(bytes));
  }

  static String vpa(String name) {
    return """
    "metadata": {"name": "%1$s"},
    "spec": {"targetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "%1$s"},
      "updatePolicy": {"updateMode": "InPlaceOrRecreate"}}
    """
        .formatted(name);
  }

  private static String labels(String workload) {
    return """
    "app": "%s", "app.kubernetes.io/part-of": "team-%d", "tier": "backend"
    """
        .formatted(workload, Math.floorMod(workload.hashCode(), 20));
  }

  private static String owner(String apiVersion, String kind, String name, String uid) {
    return """
    "ownerReferences": [{"apiVersion": "%s", "kind": "%s", "name": "%s", "uid": "%s",
      "controller": true, "blockOwnerDeletion": true}]
    """
        .formatted(apiVersion, kind, name, uid);
  }

  private static String podSpec(String workload) {
    return """
    "containers": [%s], "volumes": [{"name": "config", "configMap": {"name": "%s"}}]
    """
        .formatted(CONTAINERS, workload);
  }

  private static String container(String name, int millicores, int mebibytes) {
    return """
    {"name": "%1$s", "image": "registry.example/%1$s:1.4.2", "ports": [{"containerPort": 8080}],
     "env": [%2$s], "volumeMounts": [{"name": "config", "mountPath": "/etc/config"}],
     "resources": {"requests": {"cpu": "%3$dm", "memory": "%4$dMi"}, "limits": {"cpu": "%5$dm", "memory": "%6$dMi"}},
     "livenessProbe": %7$s, "readinessProbe": %7$s}
    """
        .formatted(
            name,
            IntStream.range(0, 6)
                .mapToObj(
                    "{\"name\": \"SETTING_%1$d\", \"value\": \"value-of-setting-%1$d\"}"::formatted)
                .collect(joining(",")),
            millicores,
            mebibytes,
            2 * millicores,
            2 * mebibytes,
            "{\"httpGet\": {\"path\": \"/healthz\", \"port\": 8080}, \"periodSeconds\": 10}");
  }

  private static String address(int serial) {
    return "100." + (64 + (serial >> 16)) + "." + (serial >> 8 & 255) + "." + (serial & 255);
  }
}
