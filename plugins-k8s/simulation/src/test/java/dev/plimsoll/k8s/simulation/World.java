package dev.plimsoll.k8s.simulation;

import dev.plimsoll.api.k8s.Scenario;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * A small cluster and a scenario for it, generated from a seed. Many share one control plane
 * without touching each other, since each has its own namespace, nodes, zones and storage class.
 * The JSON here has single quotes.
 */
final class World {
  static final String LABEL = "world";
  static final String ZONE = "topology.kubernetes.io/zone";
  static final String GPU = "example.com/gpu";

  /** What all worlds share. */
  static final List<String> COMMON =
      List.of(
          object("scheduling.k8s.io/v1", "PriorityClass", "'name': 'high'", "'value': 100"),
          object("scheduling.k8s.io/v1", "PriorityClass", "'name': 'spare'", "'value': -5"),
          object(
              "node.k8s.io/v1",
              "RuntimeClass",
              "'name': 'sandbox'",
              "'handler': 'sandbox', 'overhead': {'podFixed': {'cpu': '250m'}}, 'scheduling':"
                  + " {'tolerations': [{'key': 'team', 'operator': 'Exists'}]}"));

  private static final String REQUIRED = "'requiredDuringSchedulingIgnoredDuringExecution'";

  /**
   * A workload, or a pod by itself.
   *
   * @param cpu what each pod requests, in millicores; 0 for no resources at all
   * @param podSpec the members of the pods' spec, each with its comma
   * @param spec further members of its own spec, each with its comma
   */
  record Workload(
      String kind,
      String name,
      int replicas,
      int cpu,
      int version,
      String container,
      String podSpec,
      String spec) {
    Workload with(int otherReplicas, int otherCpu, int otherVersion) {
      return new Workload(
          kind, name, otherReplicas, otherCpu, otherVersion, container, podSpec, spec);
    }

    String image() {
      return "none:" + version;
    }
  }

  final String id;

  /** What is each node's JSON but for its name, by name. */
  final Map<String, String> nodes = new LinkedHashMap<>();

  /** The workloads as they are once the release has been applied, by name. */
  final Map<String, Workload> workloads = new LinkedHashMap<>();

  final List<String> beforeWorkloads = new ArrayList<>();
  final List<String> firstWorkloads = new ArrayList<>();
  final List<String> afterWorkloads = new ArrayList<>();
  final List<String> release = new ArrayList<>();
  Scenario scenario;

  private final SplittableRandom random;

  World(int seed) {
    this(seed, 0);
  }

  /** Takes how many more nodes it has than usual, each of which brings three more workloads. */
  World(int seed, int larger) {
    id = "w" + seed;
    random = new SplittableRandom(seed).split();
    beforeWorkloads.add(object("v1", "Namespace", "'name': '" + id + "'", "'spec': {}"));
    for (int n = 0, count = 3 + larger + random.nextInt(3); n < count; n++) {
      addNode(id + "-n" + n);
    }
    for (int n = 0, count = 2 + 3 * larger + random.nextInt(3); n < count; n++) {
      Workload workload = workload("app" + n);
      workloads.put(workload.name, workload);
      firstWorkloads.add(manifest(workload));
    }
    addPolicies();
    Scenario drawn = Scenario.NONE;
    while (drawn.equals(Scenario.NONE) && release.isEmpty()) {
      drawn = drawScenario();
    }
    scenario = drawn;
  }

  private Scenario drawScenario() {
    List<String> names = new ArrayList<>(nodes.keySet());
    Collections.shuffle(names, new Random(random.nextLong()));
    if (chance(45)) {
      addRelease();
    }
    Scenario drawn =
        chance(20) ? Scenario.NONE.adding(pick(names), 1 + random.nextInt(2)) : Scenario.NONE;
    drawn = chance(15) ? drawn.losing(names.subList(2, 3)) : drawn;
    return chance(45) ? drawn.draining(names.subList(0, chance(15) ? 2 : 1)) : drawn;
  }

  private void addNode(String name) {
    boolean gpu = chance(12);
    String taint = gpu ? GPU : sometimes(12, "team");
    nodes.put(
        name,
        """
        'labels': {'%s': '%s', 'kubernetes.io/hostname': 'NAME', '%s': '%2$s-%s', 'disk': '%s'}},
        'spec': {'taints': [%s]},
        'status': {'capacity': {'cpu': '%s', 'memory': '8Gi', 'pods': '%s'%s}, 'conditions': [{'type': 'Ready', 'status': 'True'}]
        """
            .formatted(
                LABEL,
                id,
                ZONE,
                pick("a", "b", "c"),
                pick("ssd", "ssd", "hdd"),
                taint.isEmpty() ? "" : "{'key': '" + taint + "', 'effect': 'NoSchedule'}",
                pick("2", "4", "4"),
                chance(10) ? 3 : 110,
                gpu ? ", '" + GPU + "': '1'" : ""));
    beforeWorkloads.add(node(name, name));
  }

  /** Returns a node like one of those that it starts with. */
  String node(String name, String like) {
    return "{'apiVersion': 'v1', 'kind': 'Node', 'metadata': {'name': '%s', %s}}"
        .formatted(name, nodes.get(like).replace("NAME", name));
  }

  private Workload workload(String name) {
    String kind =
        pick(
            "Deployment",
            "Deployment",
            "Deployment",
            "Deployment",
            "Deployment",
            "Deployment",
            "StatefulSet",
            "StatefulSet",
            "DaemonSet",
            "Job",
            "Pod");
    boolean daemon = kind.equals("DaemonSet");
    boolean pinned = kind.equals("Deployment") && chance(3);
    int replicas = kind.equals("Pod") || pinned ? 1 : 1 + random.nextInt(3);
    int cpu =
        daemon || pinned
            ? pick(List.of(100, 250))
            : pick(List.of(0, 100, 250, 500, 500, 1000, 1500));
    String container =
        sometimes(pinned ? 0 : 5, "'ports': [{'containerPort': 80, 'hostPort': 80}],");
    String podSpec =
        "'nodeSelector': {'%s': '%s'%s},"
                .formatted(LABEL, id, sometimes(pinned ? 0 : 10, ", 'disk': 'ssd'"))
            + (pinned ? "'nodeName': '" + id + "-n0'," : placement(name, daemon))
            + sometimes(
                20,
                "'tolerations': ["
                    + (chance(10)
                        ? "{'operator': 'Exists'}"
                        : "{'key': 'team', 'operator': 'Exists'}")
                    + "],")
            + sometimes(10, "'priorityClassName': '" + pick("high", "spare") + "',")
            + sometimes(6, "'runtimeClassName': 'sandbox',")
            + sometimes(kind.equals("Job") ? 100 : 0, "'restartPolicy': 'Never',");
    String spec =
        switch (kind) {
          case "Deployment" ->
              sometimes(
                  35,
                  "'strategy': "
                      + pick("{'type': 'Recreate'}", rolling(0, 1), rolling(1, 0), rolling(2, 1))
                      + ",");
          case "StatefulSet" ->
              sometimes(30, "'podManagementPolicy': 'Parallel',")
                  + (chance(50) ? claimTemplate(name) : "");
          case "DaemonSet" -> sometimes(25, "'updateStrategy': " + rolling(1, 0) + ",");
          case "Job" ->
              "'parallelism': %d, 'completions': %d, 'backoffLimit': %s,"
                  .formatted(replicas + random.nextInt(2), replicas, pick("0", "6"));
          default -> "";
        };
    return new Workload(
        kind,
        name,
        replicas,
        cpu,
        1,
        container + sometimes(daemon || pinned || replicas > 1 ? 0 : 10, "GPU"),
        podSpec,
        spec);
  }

  private static String rolling(int surge, int unavailable) {
    return "{'rollingUpdate': {'maxSurge': %d, 'maxUnavailable': %d}}"
        .formatted(surge, unavailable);
  }

  private String placement(String name, boolean daemon) {
    if (daemon) {
      return sometimes(
          30,
          "'affinity': {'nodeAffinity': {%s: {'nodeSelectorTerms': [{'matchExpressions': [{'key': 'disk', 'operator': 'In', 'values': ['ssd']}]}]}}},"
              .formatted(REQUIRED));
    }
    String term = "{%s: [{'labelSelector': {'matchLabels': {'app': '%s'}}, 'topologyKey': '%s'}]}";
    String affinity =
        chance(18)
            ? "'podAntiAffinity': "
                + term.formatted(REQUIRED, name, chance(25) ? ZONE : "kubernetes.io/hostname")
            : sometimes(5, "'podAffinity': " + term.formatted(REQUIRED, "app0", ZONE));
    return "'affinity': {"
        + affinity
        + "},"
        + sometimes(
            12,
            "'topologySpreadConstraints': [{'maxSkew': 1, 'topologyKey': '%s', 'whenUnsatisfiable': 'DoNotSchedule', 'labelSelector': {'matchLabels': {'app': '%s'}}%s}],"
                .formatted(ZONE, name, sometimes(30, ", 'nodeTaintsPolicy': 'Honor'")));
  }

  /** Its class makes no volumes, but has some that are free, each in a zone or on a node. */
  private String claimTemplate(String workload) {
    String name = id + "-" + workload;
    beforeWorkloads.add(
        object(
            "storage.k8s.io/v1",
            "StorageClass",
            labelled(name),
            "'provisioner': 'kubernetes.io/no-provisioner', 'volumeBindingMode':"
                + " 'WaitForFirstConsumer'"));
    boolean local = chance(40);
    for (String node : nodes.keySet()) {
      String where =
          local
              ? "'key': 'kubernetes.io/hostname', 'values': ['" + node + "']"
              : "'key': '%s', 'values': ['%s-%s']".formatted(ZONE, id, pick("a", "b", "c"));
      beforeWorkloads.add(
          object(
              "v1",
              "PersistentVolume",
              labelled(node + "-" + workload),
              """
              'spec': {'storageClassName': '%s', 'accessModes': ['ReadWriteOnce'], 'capacity': {'storage': '1Gi'}, 'local': {'path': '/data'},
               'nodeAffinity': {'required': {'nodeSelectorTerms': [{'matchExpressions': [{%s, 'operator': 'In'}]}]}}}
              """
                  .formatted(name, where)));
    }
    return "'volumeClaimTemplates': [{'metadata': {'name': 'data'}, 'spec': {'storageClassName': '%s', 'accessModes': ['ReadWriteOnce'], 'resources': {'requests': {'storage': '1Gi'}}}}],"
        .formatted(name);
  }

  private String labelled(String name) {
    return "'name': '%s', 'labels': {'%s': '%s'}".formatted(name, LABEL, id);
  }

  /** These come once the pods are there, and so may be broken from the start. */
  private void addPolicies() {
    int requested = 0;
    for (Workload workload : workloads.values()) {
      requested +=
          workload.cpu * (workload.kind.equals("DaemonSet") ? nodes.size() : workload.replicas);
      if (List.of("Deployment", "StatefulSet").contains(workload.kind) && chance(35)) {
        String bound =
            pick(
                "'minAvailable': 1",
                "'minAvailable': '50%'",
                "'maxUnavailable': 1",
                "'maxUnavailable': 1",
                "'maxUnavailable': 0");
        afterWorkloads.add(
            namespaced(
                "policy/v1",
                "PodDisruptionBudget",
                workload.name,
                "%s, 'selector': {'matchLabels': {'app': '%s'}}".formatted(bound, workload.name)));
      }
    }
    if (chance(12)) {
      afterWorkloads.add(
          namespaced(
              "v1",
              "LimitRange",
              "defaults",
              "'limits': [{'type': 'Container', 'defaultRequest': {'cpu': '500m'}, 'default': {'cpu': '%s'}}]"
                  .formatted(pick("1", "2", "2"))));
    }
    if (chance(20)) {
      afterWorkloads.add(
          namespaced(
              "v1",
              "ResourceQuota",
              "compute",
              "'hard': {'requests.cpu': '%dm'}"
                  .formatted(requested + pick(List.of(0, 500, 1000, 3000)))));
    }
  }

  private void addRelease() {
    Workload old = pick(List.copyOf(workloads.values()));
    Workload next;
    if (old.kind.equals("Job") || old.kind.equals("Pod") || chance(25)) {
      next = workload("new");
    } else if (chance(30) && !old.kind.equals("DaemonSet") && !old.podSpec.contains("nodeName")) {
      next = old.with(1 + random.nextInt(5), old.cpu, old.version);
    } else {
      boolean small = old.kind.equals("DaemonSet") || old.podSpec.contains("nodeName");
      next =
          old.with(
              old.replicas + (!small && chance(25) ? 1 : 0), old.cpu * (chance(35) ? 2 : 1), 2);
    }
    workloads.put(next.name, next);
    release.add(manifest(next));
  }

  String manifest(Workload workload) {
    String resources = workload.cpu == 0 ? "" : "'requests': {'cpu': '" + workload.cpu + "m'}";
    if (workload.container.endsWith("GPU")) {
      resources += (resources.isEmpty() ? "" : ", ") + "'limits': {'" + GPU + "': 1}";
    }
    String labels = "{'app': '" + workload.name + "'}";
    String pod =
        "%s 'containers': [{%s 'name': 'app', 'image': '%s', 'resources': {%s}}]"
            .formatted(
                workload.podSpec,
                workload.container.replace("GPU", ""),
                workload.image(),
                resources);
    if (workload.kind.equals("Pod")) {
      return object(
          "v1",
          "Pod",
          "'namespace': '%s', 'name': '%s', 'labels': %s".formatted(id, workload.name, labels),
          "'spec': {" + pod + "}");
    }
    boolean job = workload.kind.equals("Job");
    String spec =
        workload.spec
            + (job || workload.kind.equals("DaemonSet")
                ? ""
                : "'replicas': " + workload.replicas + ",")
            + (job ? "" : "'selector': {'matchLabels': " + labels + "},")
            + "'template': {'metadata': {'labels': %s}, 'spec': {%s}}".formatted(labels, pod);
    return namespaced(job ? "batch/v1" : "apps/v1", workload.kind, workload.name, spec);
  }

  private String namespaced(String apiVersion, String kind, String name, String spec) {
    return object(
        apiVersion,
        kind,
        "'namespace': '%s', 'name': '%s'".formatted(id, name),
        "'spec': {" + spec + "}");
  }

  private static String object(String apiVersion, String kind, String metadata, String rest) {
    return "{'apiVersion': '%s', 'kind': '%s', 'metadata': {%s}, %s}"
        .formatted(apiVersion, kind, metadata, rest);
  }

  private String sometimes(int percent, String text) {
    return chance(percent) ? text : "";
  }

  private boolean chance(int percent) {
    return random.nextInt(100) < percent;
  }

  private String pick(String... choices) {
    return pick(List.of(choices));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @Override
  public String toString() {
    return "%s: %d manifests, add %s, lose %s, drain %s"
        .formatted(id, release.size(), scenario.added(), scenario.lost(), scenario.drained());
  }
}
