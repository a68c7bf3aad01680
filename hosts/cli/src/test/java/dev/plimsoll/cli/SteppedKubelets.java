package dev.plimsoll.cli;

import dev.plimsoll.testkit.ApiServer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Does the kubelets' part when told to. A pod's image says how its container fares. */
final class SteppedKubelets {
  private final ApiServer api;
  private final Set<String> down = new HashSet<>();

  SteppedKubelets(ApiServer api) {
    this.api = api;
  }

  void addNode(String name, String pool, int cores) {
    api.send(
        "POST",
        "/api/v1/nodes",
        """
        {"metadata": {"name": "%s", "labels": {"pool": "%s", "kubernetes.io/hostname": "%1$s"}},
         "status": {"allocatable": {"cpu": "%d", "memory": "64Gi", "pods": "110"},
                    "conditions": [{"type": "Ready", "status": "True"}]}}
        """
            .formatted(name, pool, cores));
  }

  /** Does what the node controller would once a kubelet has been silent for long. */
  void fail(String node) {
    down.add(node);
    api.send(
        "PATCH",
        "/api/v1/nodes/" + node + "/status",
        "{\"status\": {\"conditions\": [{\"type\": \"Ready\", \"status\": \"Unknown\"}]}}");
    api.kubectl("taint", "node", node, "node.kubernetes.io/unreachable:NoSchedule");
    for (JsonNode pod : pods()) {
      if (pod.at("/spec/nodeName").asString("").equals(node)) {
        report(pod, "Running", false, "\"state\": {\"running\": {}}");
        if (!pod.at("/metadata/ownerReferences/0/kind").asString("").equals("DaemonSet")) {
          api.send("DELETE", path(pod), "");
        }
      }
    }
  }

  /** Starts the pods that have just got a node, and ends those that are to go. */
  void step() {
    for (JsonNode pod : pods()) {
      String node = pod.at("/spec/nodeName").asString("");
      if (node.isEmpty() || down.contains(node)) {
        continue;
      }
      if (pod.get("metadata").has("deletionTimestamp")) {
        api.send("DELETE", path(pod) + "?gracePeriodSeconds=0", "");
      } else if (!pod.get("status").has("containerStatuses")) {
        start(pod);
      }
    }
  }

  private void start(JsonNode pod) {
    String ended =
        "\"state\": {\"waiting\": {\"reason\": \"CrashLoopBackOff\"}}, \"lastState\":"
            + " {\"terminated\": {\"reason\": \"%s\", \"exitCode\": %d}}";
    switch (pod.at("/spec/containers/0/image").asString()) {
      case "greedy" -> report(pod, "Running", false, ended.formatted("OOMKilled", 137));
      case "crashing" -> report(pod, "Running", false, ended.formatted("Error", 3));
      case "absent" ->
          report(
              pod,
              "Pending",
              false,
              "\"state\": {\"waiting\": {\"reason\": \"ImagePullBackOff\"}}");
      default -> report(pod, "Running", true, "\"state\": {\"running\": {}}");
    }
  }

  private void report(JsonNode pod, String phase, boolean ready, String state) {
    api.send(
        "PATCH",
        path(pod) + "/status",
        """
        {"status": {"phase": "%s", "conditions": [{"type": "Ready", "status": "%s", "lastTransitionTime": "%s"}],
          "containerStatuses": [{"name": "app", "image": "a", "imageID": "", "restartCount": 0, "ready": %s, %s}]}}
        """
            .formatted(
                phase,
                ready ? "True" : "False",
                Instant.now().truncatedTo(ChronoUnit.SECONDS),
                ready,
                state));
  }

  private JsonNode pods() {
    return JsonMapper.shared().readTree(api.get("/api/v1/pods")).get("items");
  }

  private static String path(JsonNode pod) {
    return "/api/v1/namespaces/%s/pods/%s"
        .formatted(pod.at("/metadata/namespace").asString(), pod.at("/metadata/name").asString());
  }
}
