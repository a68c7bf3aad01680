package dev.plimsoll.benchmarks.cluster;

import dev.plimsoll.spi.lister.ResourceKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Makes a cluster one namespace at a time. Each has 30 Deployments of 10 pods, with a ReplicaSet, a
 * Service, an EndpointSlice and a ConfigMap each, a VPA for every second one, and 10 nodes. A pod
 * has two containers, and comes to about 6 kB in etcd.
 */
public final class Generator {
  public static final int REPLICAS = 10;
  public static final int WORKLOADS = 30;
  public static final int PODS_IN_NAMESPACE = WORKLOADS * REPLICAS;

  public static final Set<String> RELATED_KINDS =
      Set.of("Pod", "Namespace", "Deployment", "ReplicaSet", "Service");

  /** A node has 30 pods, each with a Deployment, a ReplicaSet and a Service, in one namespace. */
  public static final int RELATED_TO_NODE = 4 * WORKLOADS + 1;

  /** Where objects go. */
  public interface Target {
    /** Creates an object, then gives it its status unless that is empty. Returns its UID. */
    String create(ResourceKind kind, String namespace, String json, String status);
  }

  private final Target target;

  public Generator(Target target) {
    this.target = target;
  }

  public static String namespaceOf(int workload) {
    return "ns-" + workload / WORKLOADS;
  }

  public static String nameOf(int workload) {
    return "app-" + workload;
  }

  public static String podOf(int workload, int replica) {
    return Manifests.replicaSetOf(nameOf(workload)) + "-" + replica;
  }

  public static String node(int number) {
    return "node-" + number;
  }

  public static int nodesFor(int pods) {
    return pods / WORKLOADS;
  }

  /** Makes the namespace of this number, with its nodes. */
  public void addNamespace(int number) {
    String namespace = namespaceOf(number * WORKLOADS);
    create("v1", "Namespace", "", Manifests.namespace(namespace), "");
    for (int n = number * REPLICAS; n < (number + 1) * REPLICAS; n++) {
      create("v1", "Node", "", Manifests.node(node(n), n % 3), "");
    }
    for (int workload = number * WORKLOADS; workload < (number + 1) * WORKLOADS; workload++) {
      addWorkload(namespace, workload, REPLICAS, workload % 2 == 0);
    }
  }

  /** Makes a Deployment and what goes with it. Each of its pods is on another node. */
  public void addWorkload(String namespace, int workload, int replicas, boolean withVpa) {
    String name = nameOf(workload);
    String deployment =
        create("apps/v1", "Deployment", namespace, Manifests.deployment(name, replicas), "");
    String replicaSet =
        create(
            "apps/v1",
            "ReplicaSet",
            namespace,
            Manifests.replicaSet(name, replicas, deployment),
            "");
    List<String> endpoints = new ArrayList<>();
    for (int replica = 0; replica < replicas; replica++) {
      String pod = podOf(workload, replica);
      String node = node(workload / WORKLOADS * REPLICAS + replica);
      int serial = workload * REPLICAS + replica;
      String uid =
          create(
              "v1",
              "Pod",
              namespace,
              Manifests.pod(pod, /* workload= */ name, node, replicaSet),
              Manifests.podStatus(serial));
      endpoints.add(Manifests.endpoint(serial, node, namespace, pod, uid));
    }
    String service = create("v1", "Service", namespace, Manifests.service(name), "");
    create(
        "discovery.k8s.io/v1",
        "EndpointSlice",
        namespace,
        Manifests.endpointSlice(name, service, endpoints),
        "");
    create("v1", "ConfigMap", namespace, Manifests.configMap(name, 200 + workload % 200 * 37), "");
    if (withVpa) {
      create(
          "autoscaling.k8s.io/v1",
          "VerticalPodAutoscaler",
          namespace,
          Manifests.vpa(name),
          Manifests.VPA_STATUS);
    }
  }

  private String create(
      String apiVersion, String kind, String namespace, String members, String status) {
    return target.create(
        ResourceKind.parse(apiVersion, kind),
        namespace,
        "{\"apiVersion\": \"%s\", \"kind\": \"%s\", %s}".formatted(apiVersion, kind, members),
        status);
  }
}
