package dev.plimsoll.benchmarks.cluster;

import com.google.common.base.Suppliers;
import dev.plimsoll.spi.lister.ResourceKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Makes a cluster one namespace at a time. Each has 30 Deployments of 10 pods, with a ReplicaSet, a
 * Service, an EndpointSlice and a ConfigMap each, a VPA for every second one, and 10 nodes. No two
 * {@link GeneratedWorkload}s have the same template, and a pod comes to about 6 kB in etcd.
 */
public final class Generator {
  public static final int REPLICAS = 10;
  public static final int WORKLOADS = 30;
  public static final int PODS_IN_NAMESPACE = WORKLOADS * REPLICAS;

  public static final Set<String> RELATED_KINDS =
      Set.of("Pod", "Namespace", "Deployment", "ReplicaSet", "Service");

  /** A node has 30 pods, each with a Deployment, a ReplicaSet and a Service, in one namespace. */
  public static final int RELATED_TO_NODE = 4 * WORKLOADS + 1;

  private static final Supplier<String> NO_STATUS = Suppliers.ofInstance("");

  /**
   * An object to create, whose text is made only if it is asked for.
   *
   * @param members all of its JSON but the braces, the version and the kind
   * @param status empty if it is not set separately
   */
  public record Draft(
      ResourceKind kind,
      String namespace,
      String name,
      Supplier<String> members,
      Supplier<String> status) {
    String json() {
      return "{\"apiVersion\": \""
          + kind.apiVersion()
          + "\", \"kind\": \""
          + kind.kind()
          + "\", "
          + members.get()
          + "}";
    }
  }

  /** Where objects go. */
  public interface Target {
    /** Creates an object, and returns its UID. */
    String create(Draft draft);
  }

  private final Target target;
  private final int revision;
  private final boolean varied;

  public Generator(Target target) {
    this(target, 0);
  }

  /** Each revision has ReplicaSets and pods of its own, as a rollout would make. */
  public Generator(Target target, int revision) {
    this(target, revision, false);
  }

  private Generator(Target target, int revision, boolean varied) {
    this.varied = varied;
    this.target = target;
    this.revision = revision;
  }

  /**
   * Returns one whose pods each have their own requests and environment, with an anti-affinity and
   * a budget.
   */
  public Generator varied() {
    return new Generator(target, revision, true);
  }

  public static String namespaceOf(int workload) {
    return "ns-" + workload / WORKLOADS;
  }

  public static String nameOf(int workload) {
    return new GeneratedWorkload(workload, 0, false).name;
  }

  public static String podOf(int workload, int replica) {
    return new GeneratedWorkload(workload, 0, false).podName(replica);
  }

  public static String node(int number) {
    int address = number * 40_503;
    return "ip-10-"
        + (address >> 16 & 255)
        + "-"
        + (address >> 8 & 255)
        + "-"
        + (address & 255)
        + ".eu-west-1.compute.internal";
  }

  public static int nodesFor(int pods) {
    return pods / WORKLOADS;
  }

  /** Makes the namespace of this number, with its nodes. */
  public void addNamespace(int number) {
    String namespace = namespaceOf(number * WORKLOADS);
    create("v1", "Namespace", "", namespace, () -> Manifests.namespace(namespace), NO_STATUS);
    IntStream.range(number * REPLICAS, (number + 1) * REPLICAS)
        .forEach(
            n -> create("v1", "Node", "", node(n), () -> Manifests.node(node(n), n), NO_STATUS));
    for (int workload = number * WORKLOADS; workload < (number + 1) * WORKLOADS; workload++) {
      addWorkload(namespace, workload, REPLICAS, workload % 2 == 0);
    }
  }

  /** Makes a Deployment and what goes with it. Each of its pods is on another node. */
  public void addWorkload(String namespace, int number, int replicas, boolean withVpa) {
    GeneratedWorkload workload = new GeneratedWorkload(number, revision, varied);
    String name = workload.name;
    String deployment =
        create(
            "apps/v1",
            "Deployment",
            namespace,
            name,
            () -> workload.deployment(replicas),
            NO_STATUS);
    String replicaSet =
        create(
            "apps/v1",
            "ReplicaSet",
            namespace,
            workload.replicaSet,
            () -> workload.replicaSet(replicas, deployment),
            NO_STATUS);
    List<Supplier<String>> endpoints = new ArrayList<>();
    for (int i = 0; i < replicas; i++) {
      int replica = i;
      String pod = workload.podName(replica);
      String node = node(number / WORKLOADS * REPLICAS + replica);
      String uid =
          create(
              "v1",
              "Pod",
              namespace,
              pod,
              () -> workload.pod(replica, node, replicaSet),
              () -> workload.podStatus(replica));
      endpoints.add(() -> Manifests.endpoint(workload.address(replica), node, namespace, pod, uid));
    }
    String service = create("v1", "Service", namespace, name, workload::service, NO_STATUS);
    String slice = name + "-x7k2p";
    create(
        "discovery.k8s.io/v1",
        "EndpointSlice",
        namespace,
        slice,
        () ->
            Manifests.endpointSlice(
                slice,
                /* service= */ name,
                service,
                endpoints.stream().map(Supplier::get).toList()),
        NO_STATUS);
    create(
        "v1",
        "ConfigMap",
        namespace,
        name,
        () -> Manifests.configMap(name, 200 + number % 200 * 37),
        NO_STATUS);
    if (varied) {
      create("policy/v1", "PodDisruptionBudget", namespace, name, workload::budget, NO_STATUS);
    }
    if (withVpa) {
      create(
          "autoscaling.k8s.io/v1",
          "VerticalPodAutoscaler",
          namespace,
          name,
          workload::vpa,
          workload::vpaStatus);
    }
  }

  private String create(
      String apiVersion,
      String kind,
      String namespace,
      String name,
      Supplier<String> members,
      Supplier<String> status) {
    return target.create(
        new Draft(ResourceKind.parse(apiVersion, kind), namespace, name, members, status));
  }
}
