package dev.plimsoll.benchmarks.cluster;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;
import java.util.StringJoiner;

/**
 * One revision of a generated Deployment, and the JSON of what goes with it. Workloads differ as a
 * real cluster's do, in their containers, resources, labels and scheduling rules; and a workload's
 * pods in their names, addresses, times, volumes and annotations. The number decides all of it.
 */
final class GeneratedWorkload {
  private static final List<String> PRODUCTS =
      List.of("billing", "catalog", "checkout", "identity", "ledger", "search", "shipping");
  private static final List<String> ROLES =
      List.of("api", "frontend", "indexer", "scheduler", "worker");
  private static final List<String> SIDECARS = List.of("istio-proxy", "log-shipper", "metrics");

  /** The letters from which Kubernetes makes names. */
  private static final String LETTERS = "bcdfghjklmnpqrstvwxz2456789";

  private static final Instant EPOCH = Instant.parse("2026-01-01T00:00:00Z");
  private static final int SECONDS_IN_QUARTER = 90 * 86_400;

  private record Container(String name, int millicores, int mebibytes, int variables) {
    String requests() {
      return "{\"cpu\": \"" + millicores + "m\", \"memory\": \"" + mebibytes + "Mi\"}";
    }

    String resources() {
      return "{\"requests\": %s, \"limits\": {\"cpu\": \"%dm\", \"memory\": \"%dMi\"}}"
          .formatted(requests(), 2 * millicores, 2 * mebibytes);
    }
  }

  final String name;
  final String replicaSet;
  private final int number;
  private final boolean varied;
  private final long seed;
  private final String hash;
  private final List<Container> containers = new ArrayList<>();

  GeneratedWorkload(int number, int revision, boolean varied) {
    this.varied = varied;
    this.number = number;
    seed = new SplittableRandom((long) revision << Integer.SIZE | number).nextLong();
    name =
        PRODUCTS.get(number % PRODUCTS.size())
            + "-"
            + ROLES.get(number % ROLES.size())
            + "-"
            + number;
    hash = letters(seed, 10);
    replicaSet = name + "-" + hash;
    SplittableRandom random = new SplittableRandom(number);
    containers.add(
        new Container(
            name, 10 * random.nextInt(5, 45), 16 * random.nextInt(4, 64), random.nextInt(2, 12)));
    for (int i = random.nextInt(SIDECARS.size()); i > 0; i--) {
      containers.add(
          new Container(
              SIDECARS.get((number + i) % SIDECARS.size()),
              10 * random.nextInt(1, 10),
              32 * random.nextInt(1, 5),
              3));
    }
  }

  /** The step shares no factor with the number of letters, so no two replicas get one name. */
  String podName(int replica) {
    return replicaSet + "-" + letters((seed >>> 8) + 5_000_011L * replica, 5);
  }

  String deployment(int replicas) {
    return """
    "metadata": {"name": "%1$s", "labels": {%3$s}},
    "spec": {"replicas": %2$d, "selector": {"matchLabels": {"app": "%1$s"}},
      "template": {"metadata": {"labels": {%3$s}}, "spec": {%4$s}}}
    """
        .formatted(name, replicas, labels(), podSpec(containers, ""));
  }

  String replicaSet(int replicas, String ownerUid) {
    return """
    "metadata": {"name": "%1$s-%2$s", "labels": {%4$s, "pod-template-hash": "%2$s"}, %6$s},
    "spec": {"replicas": %3$d, "selector": {"matchLabels": {"app": "%1$s", "pod-template-hash": "%2$s"}},
      "template": {"metadata": {"labels": {%4$s, "pod-template-hash": "%2$s"}}, "spec": {%5$s}}}
    """
        .formatted(
            name,
            hash,
            replicas,
            labels(),
            podSpec(containers, ""),
            Manifests.owner("apps/v1", "Deployment", name, ownerUid));
  }

  /** Every fifth workload's pods have a label of their own, as a StatefulSet's do. */
  String pod(int replica, String node, String ownerUid) {
    SplittableRandom random = new SplittableRandom(seed + replica);
    String toleration =
        "{\"key\": \"node.kubernetes.io/%s\", \"operator\": \"Exists\", \"effect\": \"NoExecute\","
            + " \"tolerationSeconds\": 300}";
    return """
    "metadata": {"name": "%s", "generateName": "%s-", "creationTimestamp": "%s",
      "labels": {%s, "pod-template-hash": "%s"%s},
      "annotations": {"cni.projectcalico.org/podIP": "%s/32", "cni.projectcalico.org/containerID": "%s"}, %s},
    "spec": {"nodeName": "%s", "schedulerName": "default-scheduler", "priority": 0,
      "preemptionPolicy": "PreemptLowerPriority", "serviceAccountName": "default",
      "tolerations": [%s, %s], %s}
    """
        .formatted(
            podName(replica),
            replicaSet,
            created(replica),
            labels(),
            hash,
            number % 5 == 0 ? ", \"instance\": \"" + podName(replica) + '"' : "",
            address(replica),
            digest(random),
            Manifests.owner("apps/v1", "ReplicaSet", replicaSet, ownerUid),
            node,
            toleration.formatted("not-ready"),
            toleration.formatted("unreachable"),
            podSpec(
                containersOf(replica),
                ", {\"name\": \"kube-api-access-%s\", \"projected\": {\"sources\": [{\"serviceAccountToken\": {\"path\": \"token\"}}]}}"
                    .formatted(letters(random.nextLong(), 5))));
  }

  /** One pod in ten has been restarted. */
  String podStatus(int replica) {
    SplittableRandom random = new SplittableRandom(~seed + replica);
    Instant created = created(replica);
    Instant started = created.plusSeconds(random.nextInt(2, 90));
    Instant ready = started.plusSeconds(random.nextInt(1, 30));
    boolean restarted = random.nextInt(10) == 0;
    String condition = "{\"type\": \"%s\", \"status\": \"True\", \"lastTransitionTime\": \"%s\"}";
    StringJoiner statuses = new StringJoiner(",");
    for (Container container : containersOf(replica)) {
      statuses.add(
          """
          {"name": "%s", "ready": true, "started": true, "restartCount": %d, "image": "%s",
           "imageID": "sha256:%s", "containerID": "containerd://%s", "allocatedResources": %s, "resources": %s,
           "state": {"running": {"startedAt": "%s"}}, "lastState": {%s}}
          """
              .formatted(
                  container.name,
                  restarted ? 1 : 0,
                  image(container),
                  digest(new SplittableRandom(seed)),
                  digest(random),
                  container.requests(),
                  container.resources(),
                  started,
                  restarted
                      ? "\"terminated\": {\"exitCode\": 1, \"reason\": \"Error\", \"startedAt\": \"%s\", \"finishedAt\": \"%s\"}"
                          .formatted(created, started)
                      : ""));
    }
    return """
    {"phase": "Running", "qosClass": "Burstable", "podIP": "%1$s", "podIPs": [{"ip": "%1$s"}], "startTime": "%2$s",
     "conditions": [%3$s], "containerStatuses": [%4$s]}
    """
        .formatted(
            address(replica),
            created,
            String.join(
                ",",
                condition.formatted("PodReadyToStartContainers", started),
                condition.formatted("Initialized", created),
                condition.formatted("Ready", ready),
                condition.formatted("ContainersReady", ready),
                condition.formatted("PodScheduled", created)),
            statuses);
  }

  String service() {
    return """
    "metadata": {"name": "%1$s", "labels": {%2$s}},
    "spec": {"clusterIP": "None", "selector": {"app": "%1$s"}, "ports": [{"port": 8080}]}
    """
        .formatted(name, labels());
  }

  String vpa() {
    return """
    "metadata": {"name": "%1$s", "creationTimestamp": "%2$s"},
    "spec": {"targetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "%1$s"},
      "updatePolicy": {"updateMode": "InPlaceOrRecreate"}}
    """
        .formatted(name, created(0));
  }

  /** Recommends more for the first container than it has. */
  String vpaStatus() {
    Container own = containers.get(0);
    return """
    {"recommendation": {"containerRecommendations": [
      {"containerName": "%s", "lowerBound": %s, "target": %s, "upperBound": %s}]}}
    """
        .formatted(
            own.name,
            new Container(own.name, own.millicores + 7, own.mebibytes + 5, 0).requests(),
            new Container(own.name, own.millicores + 43, own.mebibytes + 37, 0).requests(),
            new Container(own.name, 2 * own.millicores, 2 * own.mebibytes, 0).requests());
  }

  String address(int replica) {
    int serial = (number * Generator.REPLICAS + replica) * 40_503;
    return "100." + (64 + (serial >> 16 & 63)) + "." + (serial >> 8 & 255) + "." + (serial & 255);
  }

  /** Replicas are of all ages, as evictions and scaling leave them. */
  private Instant created(int replica) {
    return EPOCH.plusSeconds(new SplittableRandom(31 * seed + replica).nextInt(SECONDS_IN_QUARTER));
  }

  private String labels() {
    return "\"app\": \"%s\", \"app.kubernetes.io/part-of\": \"team-%d\", \"tier\": \"backend\"%s"
        .formatted(
            name,
            number % 20,
            number % 3 == 0 ? ", \"app.kubernetes.io/version\": \"1." + number % 41 + '"' : "");
  }

  private List<Container> containersOf(int replica) {
    if (!varied) {
      return containers;
    }
    SplittableRandom random = new SplittableRandom(17 * seed + replica);
    List<Container> own = new ArrayList<>(containers);
    own.set(
        0,
        new Container(
            name, random.nextInt(50, 500), random.nextInt(64, 1500), random.nextInt(2, 12)));
    return own;
  }

  String budget() {
    return """
    "metadata": {"name": "%1$s"}, "spec": {"maxUnavailable": 2, "selector": {"matchLabels": {"app": "%1$s"}}},
    "status": {"disruptionsAllowed": 2, "currentHealthy": 10, "desiredHealthy": 8}
    """
        .formatted(name);
  }

  private String podSpec(List<Container> own, String moreVolumes) {
    StringBuilder spec = new StringBuilder();
    if (varied) {
      spec.append(
          """
          "affinity": {"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [
            {"topologyKey": "kubernetes.io/hostname", "labelSelector": {"matchLabels": {"app": "%s"}}}]}},
          """
              .formatted(name));
    }
    if (number % 4 == 1) {
      spec.append("\"initContainers\": [")
          .append(container(new Container("migrate", 10, 32, 2)))
          .append("], ");
    }
    if (number % 3 == 1) {
      spec.append(
          """
          "topologySpreadConstraints": [{"maxSkew": 1, "topologyKey": "topology.kubernetes.io/zone",
            "whenUnsatisfiable": "ScheduleAnyway", "labelSelector": {"matchLabels": {"app": "%s"}}}],
          """
              .formatted(name));
    }
    if (number % 7 < 2) {
      spec.append("\"nodeSelector\": {\"kubernetes.io/os\": \"linux\"}, ");
    }
    return spec
        + "\"containers\": [%s], \"volumes\": [{\"name\": \"config\", \"configMap\": {\"name\": \"%s\"}}%s]"
            .formatted(own.stream().map(this::container).collect(joining(",")), name, moreVolumes);
  }

  private String container(Container container) {
    StringJoiner variables = new StringJoiner(",");
    for (int i = 0; i < container.variables; i++) {
      variables.add(
          "{\"name\": \"SETTING_" + i + "\", \"value\": \"value-" + number + "-" + i + "\"}");
    }
    return """
    {"name": "%s", "image": "%s", "env": [%s], "resources": %s,
     "volumeMounts": [{"name": "config", "mountPath": "/etc/config"}]%s}
    """
        .formatted(
            container.name,
            image(container),
            variables,
            container.resources(),
            container.name.equals(name)
                ? ", \"ports\": [{\"containerPort\": 8080, \"protocol\": \"TCP\"}],"
                    + " \"readinessProbe\": {\"httpGet\": {\"path\": \"/healthz\", \"port\":"
                    + " 8080}}"
                : "");
  }

  private String image(Container container) {
    return "registry.example/" + container.name + ":" + hash;
  }

  private static String digest(SplittableRandom random) {
    byte[] bytes = new byte[32];
    random.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  private static String letters(long bits, int length) {
    StringBuilder text = new StringBuilder();
    for (long left = bits & Long.MAX_VALUE; text.length() < length; left /= LETTERS.length()) {
      text.append(LETTERS.charAt((int) (left % LETTERS.length())));
    }
    return text.toString();
  }
}
