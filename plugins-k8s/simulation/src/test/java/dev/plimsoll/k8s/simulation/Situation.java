package dev.plimsoll.k8s.simulation;

import dev.plimsoll.testkit.ApiServer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A few nodes with pods and volumes, generated from a seed. Many share one cluster without touching
 * each other: a pod selects only its own situation's nodes, and each situation has topology keys of
 * its own. The JSON here has single quotes.
 */
final class Situation {
  static final List<String> NAMESPACES = List.of("red", "blue");

  private static final String REQUIRED = "'requiredDuringSchedulingIgnoredDuringExecution'";

  /** A pod, whose spec is the members of an object, less its containers and its node. */
  private record Pod(
      String namespace, String name, String metadata, String spec, String requests, String ports) {
    String path() {
      return "/api/v1/namespaces/" + namespace + "/pods/" + name;
    }
  }

  private final ApiServer api;
  private final Random random;
  private final String id;
  private final List<String> nodes = new ArrayList<>();
  private final Map<String, Pod> pods = new LinkedHashMap<>();

  /** Makes the nodes, and the pods that already run on them. */
  Situation(ApiServer api, int seed) {
    this.api = api;
    random = new Random(new SplittableRandom(seed).nextLong());
    id = "s" + seed;
    for (int n = 2 + random.nextInt(3); n > 0; n--) {
      addNode(id + "-n" + nodes.size());
    }
    for (int n = 1 + random.nextInt(6); n > 0; n--) {
      Pod pod = resident();
      create(pod, "'nodeName': '" + pick(nodes) + "',");
      if (chance(12)) {
        // With no kubelet, it stays terminating.
        send("DELETE", pod.path(), "{'gracePeriodSeconds': 3600}");
      }
    }
  }

  /** Makes one pod that waits for a node. */
  void addPending() {
    String unmodelled =
        sometimes(3, "'schedulingGates': [{'name': 'example.com/quota'}],")
            + sometimes(2, "'schedulerName': 'another',")
            + sometimes(2, "'resourceClaims': [{'name': 'gpu', 'resourceClaimName': 'gpu'}],")
            + sometimes(10, "'priorityClassName': '" + pick("urgent", "urgent", "patient") + "',");
    create(constrained(unmodelled), "");
  }

  private void addNode(String name) {
    boolean ready = !chance(6);
    String labels =
        "'situation': '%s', '%s/host': '%s', 'cores': '%s'"
                .formatted(id, id, name, pick("4", "8", "16", "many"))
            + sometimes(90, ", '%s/zone': '%s'".formatted(id, pick("a", "b", "c")))
            + sometimes(60, ", 'disk': '" + pick("ssd", "hdd") + "'")
            + sometimes(60, ", 'topology.kubernetes.io/zone': '" + pick("a", "b") + "'");
    List<String> taints = new ArrayList<>();
    if (chance(22)) {
      taints.add(
          "{'key': '%s', 'value': '%s', 'effect': '%s'}"
              .formatted(
                  pick("team", "spot"),
                  pick("x", ""),
                  pick("NoSchedule", "NoExecute", "PreferNoSchedule")));
    }
    if (!ready) {
      taints.add("{'key': 'node.kubernetes.io/not-ready', 'effect': 'NoSchedule'}");
    }
    String room =
        "{'cpu': '%s', 'memory': '%s', 'ephemeral-storage': '4Gi', 'pods': '%s'%s}"
            .formatted(
                pick("1", "2", "2500m", "4"),
                pick("2Gi", "3G", "4Gi"),
                pick("2", "4", "110", "110", "110"),
                sometimes(50, ", 'example.com/gpu': '1'"));
    send(
        "POST",
        "/api/v1/nodes",
        """
        {'metadata': {'name': '%s', 'labels': {%s}}, 'spec': {'unschedulable': %s, 'taints': %s},
         'status': {'capacity': %s, 'conditions': [{'type': 'Ready', 'status': '%s'}]}}
        """
            .formatted(name, labels, chance(8), taints, room, ready ? "True" : "False"));
    nodes.add(name);
  }

  private Pod resident() {
    String spec =
        sometimes(15, "'affinity': {'podAntiAffinity': {%s: [%s]}},".formatted(REQUIRED, term()));
    return pod(
        ownedBy(pick("ReplicaSet", "ReplicaSet", "DaemonSet")),
        spec,
        pick("red", "red", "red", "blue"));
  }

  private Pod constrained(String more) {
    String namespace = pick("red", "red", "red", "blue");
    List<String> affinity = new ArrayList<>();
    if (chance(25)) {
      affinity.add(
          "'nodeAffinity': {%s: {'nodeSelectorTerms': %s}}"
              .formatted(REQUIRED, some(this::nodeTerm)));
    }
    if (chance(22)) {
      affinity.add("'podAffinity': {%s: %s}".formatted(REQUIRED, some(this::term)));
    }
    if (chance(28)) {
      affinity.add("'podAntiAffinity': {%s: %s}".formatted(REQUIRED, some(this::term)));
    }
    List<String> spread = new ArrayList<>();
    for (String key : List.of("zone", "host")) {
      if (chance(28)) {
        spread.add(spread(key));
      }
    }
    String spec =
        more
            + "'affinity': {%s}, 'topologySpreadConstraints': %s,"
                .formatted(String.join(",", affinity), spread)
            + sometimes(35, "'tolerations': " + some(this::toleration) + ",")
            + sometimes(6, "'initContainers': [" + initContainer() + "],")
            + (chance(18) ? volume(namespace) : "");
    return pod("", spec, namespace);
  }

  private Pod pod(String owner, String spec, String namespace) {
    String requests =
        "'cpu': '%s', 'memory': '%s'"
                .formatted(
                    pick("0", "250m", "500m", "500m", "1", "1500m"),
                    pick("0", "256Mi", "512Mi", "1Gi", "1G", "2Gi"))
            + sometimes(10, ", 'ephemeral-storage': '3Gi'")
            + sometimes(8, ", 'example.com/gpu': '1'");
    return new Pod(
        namespace,
        id + "-p" + pods.size(),
        "'labels': {'app': '%s'%s}%s"
            .formatted(
                pick("web", "web", "db"),
                sometimes(60, ", 'rev': '" + pick("1", "2") + "'"),
                owner),
        spec
            + "'nodeSelector': {'situation': '%s'%s},"
                .formatted(id, sometimes(10, ", 'disk': 'ssd'")),
        requests,
        sometimes(25, port()));
  }

  private String port() {
    return "{'containerPort': 80, 'hostPort': %s, 'protocol': '%s', 'hostIP': '%s'}"
        .formatted(
            pick("80", "80", "80", "81"),
            pick("TCP", "TCP", "TCP", "UDP"),
            pick("", "", "10.0.0.1", "10.0.0.2"));
  }

  private String initContainer() {
    return "{'name': 'init', 'image': 'none', %s 'ports': [%s], 'resources': {'requests': {'cpu': '%s'}}}"
        .formatted(sometimes(50, "'restartPolicy': 'Always',"), port(), pick("500m", "2"));
  }

  private String toleration() {
    return pick(
        "{'key': 'team', 'value': 'x'}",
        "{'key': 'team', 'operator': 'Exists', 'effect': 'NoSchedule'}",
        "{'key': 'spot', 'operator': 'Exists'}",
        "{'key': 'spot', 'effect': 'NoExecute'}",
        "{'key': 'node.kubernetes.io/unschedulable', 'operator': 'Exists'}",
        "{'operator': 'Exists', 'effect': 'NoExecute'}");
  }

  private String nodeTerm() {
    Supplier<String> expression =
        () ->
            pick(
                "{'key': 'disk', 'operator': '" + pick("In", "NotIn") + "', 'values': ['ssd']}",
                "{'key': 'disk', 'operator': '" + pick("Exists", "DoesNotExist") + "'}",
                "{'key': 'cores', 'operator': '" + pick("Gt", "Lt") + "', 'values': ['8']}");
    String byName =
        "{'matchFields': [{'key': 'metadata.name', 'operator': '%s', 'values': ['%s']}]}"
            .formatted(pick("In", "NotIn"), pick(nodes));
    return chance(6)
        ? "{}"
        : chance(20) ? byName : "{'matchExpressions': " + some(expression) + "}";
  }

  private String term() {
    return "{%s %s 'topologyKey': '%s/%s'}"
        .formatted(
            selector("matchLabelKeys", "mismatchLabelKeys"),
            sometimes(
                35,
                pick(
                    "'namespaces': ['blue'],",
                    "'namespaceSelector': {},",
                    "'namespaceSelector': {'matchLabels': {'colour': 'red'}},",
                    "'namespaces': ['red'], 'namespaceSelector': {'matchLabels': {'colour':"
                        + " 'blue'}},")),
            id,
            pick("zone", "host"));
  }

  private String spread(String key) {
    boolean hard = !chance(10);
    return "{%s %s %s %s 'topologyKey': '%s/%s', 'maxSkew': %s, 'whenUnsatisfiable': '%s'}"
        .formatted(
            selector("matchLabelKeys"),
            sometimes(hard ? 25 : 0, "'minDomains': " + pick("2", "3", "5") + ","),
            sometimes(30, "'nodeAffinityPolicy': 'Ignore',"),
            sometimes(30, "'nodeTaintsPolicy': 'Honor',"),
            id,
            key,
            pick("1", "1", "1", "2"),
            hard ? "DoNotSchedule" : "ScheduleAnyway");
  }

  private String selector(String... keyLists) {
    String selector =
        pick(
            "{'matchLabels': {'app': 'web'}}",
            "{'matchLabels': {'app': 'web'}}",
            "{'matchLabels': {'app': 'db'}}",
            "{'matchExpressions': [{'key': 'app', 'operator': 'In', 'values': ['web', 'db']}]}",
            "{'matchExpressions': [{'key': 'app', 'operator': 'NotIn', 'values': ['db']}]}",
            "{}");
    return sometimes(
        95,
        "'labelSelector': " + selector + "," + sometimes(20, "'" + pick(keyLists) + "': ['rev'],"));
  }

  /** Makes a claim that is bound, unbound or missing, and returns the pod's part. */
  private String volume(String namespace) {
    String name = id + "-v" + pods.size();
    String common = "'accessModes': ['ReadWriteOnce'], 'storageClassName': ''";
    boolean bound = chance(80);
    if (bound) {
      send(
          "POST",
          "/api/v1/persistentvolumes",
          """
          {'metadata': {'name': '%s', 'labels': {%s}}, 'spec': {%s, %s 'capacity': {'storage': '1Gi'},
           'claimRef': {'name': '%1$s'}, 'csi': {'driver': 'example.com', 'volumeHandle': '%1$s'}}}
          """
              .formatted(
                  name,
                  sometimes(
                      40, "'topology.kubernetes.io/zone': '" + pick("a", "b", "a__b", "c") + "'"),
                  common,
                  sometimes(
                      70,
                      "'nodeAffinity': {'required': {'nodeSelectorTerms': "
                          + some(this::nodeTerm)
                          + "}},")));
    }
    if (bound || chance(60)) {
      send(
          "POST",
          "/api/v1/namespaces/" + namespace + "/persistentvolumeclaims",
          """
          {'metadata': {'name': '%s', 'annotations': {%s}},
           'spec': {%s, 'volumeName': '%s', 'resources': {'requests': {'storage': '1Gi'}}}}
          """
              .formatted(
                  name,
                  bound ? "'pv.kubernetes.io/bind-completed': 'yes'" : "",
                  common,
                  bound ? name : ""));
    }
    return "'volumes': [{'name': 'data', 'persistentVolumeClaim': {'claimName': '" + name + "'}}],";
  }

  private static String ownedBy(String kind) {
    return ", 'ownerReferences': [{'apiVersion': 'apps/v1', 'kind': '%s', 'name': 'o', 'uid': 'u', 'controller': true}]"
        .formatted(kind);
  }

  private void create(Pod pod, String moreSpec) {
    pods.put(pod.name, pod);
    send(
        "POST",
        "/api/v1/namespaces/" + pod.namespace + "/pods",
        """
        {'metadata': {'name': '%s', %s}, 'spec': {%s 'containers': [{'name': 'app', 'image': 'none',
          'ports': [%s], 'resources': {'requests': {%s}, 'limits': {%5$s}}}]}}
        """
            .formatted(pod.name, pod.metadata, moreSpec + pod.spec, pod.ports, pod.requests));
  }

  private void send(String method, String path, String json) {
    api.send(method, path, json.replace('\'', '"'));
  }

  private List<String> some(Supplier<String> one) {
    return Stream.generate(one).limit(chance(30) ? 2 : 1).toList();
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

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
