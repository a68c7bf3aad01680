package dev.plimsoll.benchmarks.cluster;

import java.util.List;

/**
 * The JSON of the generator's plainer objects: all of their members but the version and the kind.
 */
final class Manifests {
  private Manifests() {}

  static String namespace(String name) {
    return "\"metadata\": {\"name\": \"" + name + "\"}";
  }

  /** Nodes of one type differ a little in their memory, as real ones do. */
  static String node(String name, int number) {
    String amounts =
        "{\"cpu\": \"32\", \"memory\": \"%dKi\", \"ephemeral-storage\": \"200Gi\", \"pods\":"
            + " \"110\"}";
    int memory = 130_390_000 + number % 13 * 8;
    return """
    "metadata": {"name": "%1$s", "labels": {"kubernetes.io/hostname": "%1$s", "kubernetes.io/os": "linux",
      "kubernetes.io/arch": "amd64", "node.kubernetes.io/instance-type": "m%2$di.8xlarge",
      "topology.kubernetes.io/region": "eu-west-1", "topology.kubernetes.io/zone": "zone-%3$d"}},
    "status": {"capacity": %4$s, "allocatable": %5$s, "conditions": [
      {"type": "MemoryPressure", "status": "False"}, {"type": "DiskPressure", "status": "False"},
      {"type": "PIDPressure", "status": "False"}, {"type": "Ready", "status": "True"}]}
    """
        .formatted(
            name,
            6 + number % 2,
            number % 3,
            amounts.formatted(memory),
            amounts.formatted(memory - 3_000_000));
  }

  static String endpoint(String address, String node, String namespace, String pod, String uid) {
    return """
    {"addresses": ["%s"], "nodeName": "%s", "conditions": {"ready": true},
     "targetRef": {"kind": "Pod", "namespace": "%s", "name": "%s", "uid": "%s"}}
    """
        .formatted(address, node, namespace, pod, uid);
  }

  static String endpointSlice(
      String name, String service, String ownerUid, List<String> endpoints) {
    return """
    "metadata": {"name": "%s", "labels": {"kubernetes.io/service-name": "%s"}, %s},
    "addressType": "IPv4", "ports": [{"port": 8080}], "endpoints": [%s]
    """
        .formatted(
            name, service, owner("v1", "Service", service, ownerUid), String.join(",", endpoints));
  }

  static String configMap(String name, int bytes) {
    return """
    "metadata": {"name": "%s"}, "data": {"config": "%s"}
    """
        .formatted(name, "x".repeat(bytes));
  }

  static String owner(String apiVersion, String kind, String name, String uid) {
    return """
    "ownerReferences": [{"apiVersion": "%s", "kind": "%s", "name": "%s", "uid": "%s",
      "controller": true, "blockOwnerDeletion": true}]
    """
        .formatted(apiVersion, kind, name, uid);
  }
}
