package dev.plimsoll.k8s.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.spi.lister.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * A fix that was offered, as a person would carry it out from its words alone.
 *
 * @param worked says afterwards whether it has done what it promised
 */
record Fix(String words, Consumer<ControlPlane> action, Predicate<Reality> worked) {
  private static final Pattern RAISE =
      Pattern.compile("(\\S+) of ResourceQuota \\S+/(\\S+) to (\\w+)");
  private static final Pattern BUDGET =
      Pattern.compile("(?:Give|in) PodDisruptionBudget \\S+/(\\w+)(?: minAvailable: (\\d+))?");
  private static final Pattern LOWER =
      Pattern.compile("Lower the pod's cpu request by \\w+ to (\\w+).*");
  private static final Pattern FREE = Pattern.compile("Free (\\w+) of (\\S+) on (\\S+)\\.");
  private static final Pattern MOVE = Pattern.compile("Move (\\d+) of the (pods) off (\\S+)\\.");
  private static final Pattern TOLERATE = Pattern.compile("([\\w./-]+):(No\\w+)");

  /** Returns the fix of a quota, a rollout or the budgets that the scenario itself has met with. */
  static Optional<Fix> ofScenario(Prediction predicted, Reality real) {
    World world = predicted.world();
    List<Forecast.Finding> budgets = predicted.findings(Placement.DISRUPTION_BUDGET);
    if (!budgets.isEmpty()
        && budgets.stream()
            .allMatch(finding -> finding.isCertain() && !finding.reason().fix().isEmpty())) {
      List<String> fixes = budgets.stream().map(finding -> finding.reason().fix()).toList();
      return Optional.of(
          new Fix(
              String.join(" ", fixes),
              plane -> fixes.forEach(words -> loosen(words, world, plane)),
              Reality::drainEnded));
    }
    for (Placement pod : predicted.forecast().pods()) {
      for (Placement.Obstacle obstacle : pod.obstacles()) {
        String words = obstacle.reason().fix();
        World.Workload workload = world.workloads.get(pod.workload().name());
        // A pod by itself is not made again.
        if (RAISE.matcher(words).find() && !workload.kind().equals("Pod") && real.drainEnded()) {
          return Optional.of(
              new Fix(
                  words,
                  plane -> raise(words, world, plane),
                  after -> after.troubleOf(workload).isEmpty()));
        }
      }
    }
    // Applied only now, it would meet a cluster that the later steps have changed.
    boolean last = world.scenario.drained().isEmpty() && world.scenario.lost().isEmpty();
    return predicted.findings("RolloutBlocked").stream()
        .filter(finding -> last && !finding.reason().fix().isEmpty())
        .findFirst()
        .map(finding -> withoutSurge(finding, world));
  }

  private static void loosen(String words, World world, ControlPlane plane) {
    Matcher parts = BUDGET.matcher(words);
    assertThat(parts.find()).as(words).isTrue();
    plane.send(
        "PATCH",
        ControlPlane.collection("policy/v1", "PodDisruptionBudget", world.id)
            + "/"
            + parts.group(1),
        parts.group(2) == null
            ? "{'spec': {'unhealthyPodEvictionPolicy': 'AlwaysAllow'}}"
            : "{'spec': {'maxUnavailable': null, 'minAvailable': " + parts.group(2) + "}}");
  }

  private static void raise(String words, World world, ControlPlane plane) {
    RAISE
        .matcher(words)
        .results()
        .forEach(
            parts ->
                plane.send(
                    "PATCH",
                    ControlPlane.collection("v1", "ResourceQuota", world.id) + "/" + parts.group(2),
                    "{'spec': {'hard': {'%s': '%s'}}}".formatted(parts.group(1), parts.group(3))));
  }

  private static Fix withoutSurge(Forecast.Finding finding, World world) {
    World.Workload workload = world.workloads.get(finding.workload().name());
    assertThat(finding.reason().fix()).contains("maxSurge: 0 and maxUnavailable: 1");
    String patch =
        "{'spec': {'%s': {'rollingUpdate': {'maxSurge': 0, 'maxUnavailable': 1}}}}"
            .formatted(workload.kind().equals("DaemonSet") ? "updateStrategy" : "strategy");
    return new Fix(
        finding.reason().fix(),
        plane ->
            plane.send(
                "PATCH",
                ControlPlane.collection("apps/v1", workload.kind(), world.id)
                    + "/"
                    + workload.name(),
                patch),
        after -> after.troubleOf(workload).isEmpty());
  }

  /**
   * Returns the smallest change for the one pod that waits in a world. The change is made to a copy
   * of the pod, which takes its place while the quota and the controller are out of the way. Room
   * is "freed" by giving the node that much more.
   */
  static Optional<Fix> ofPendingPod(Forecast pending, Reality real) {
    World world = real.world();
    List<Placement> pods =
        pending.pods().stream().filter(pod -> pod.cause() == Placement.Cause.WAITING).toList();
    if (pods.size() != 1 || pods.get(0).smallestChange().isEmpty() || !real.drainEnded()) {
      return Optional.empty();
    }
    Placement pod = pods.get(0);
    Value waiting = real.objects().named(world, "Pod", pod.pod().name()).orElseThrow();
    ObjectNode spec = JsonMapper.shared().valueToTree(waiting.get("spec").json().orElseThrow());
    spec.remove("overhead");
    Consumer<ControlPlane> action =
        plane -> {
          plane.send("DELETE", ControlPlane.collection("v1", "ResourceQuota", world.id), "");
          pod.smallestChange().forEach(words -> change(words, spec, real, plane));
          plane.send("DELETE", ControlPlane.collection("v1", "LimitRange", world.id), "");
          Map<String, String> labels = Map.of("app", pod.workload().name());
          // With an owner that is no controller of pods, nothing adopts the copy.
          Value namespace = plane.send("GET", "/api/v1/namespaces/" + world.id, "");
          Map<String, Object> owner =
              Map.of(
                  "apiVersion",
                  "v1",
                  "kind",
                  "Namespace",
                  "name",
                  world.id,
                  "uid",
                  namespace.at("metadata.uid").text(),
                  "controller",
                  true);
          Map<String, Object> metadata =
              Map.of("name", "copy", "labels", labels, "ownerReferences", List.of(owner));
          plane.api.send(
              "POST",
              ControlPlane.collection("v1", "Pod", world.id),
              JsonMapper.shared().writeValueAsString(Map.of("metadata", metadata, "spec", spec)));
        };
    return Optional.of(
        new Fix(
            String.join(" ", pod.smallestChange()),
            action,
            after ->
                Stream.of("copy", pod.pod().name())
                    .flatMap(name -> after.objects().named(world, "Pod", name).stream())
                    .anyMatch(one -> !Reality.nodeOf(one).isEmpty())));
  }

  private static void change(String words, ObjectNode spec, Reality real, ControlPlane plane) {
    Matcher lower = LOWER.matcher(words);
    Optional<Matcher> room =
        Stream.of(FREE, MOVE)
            .map(pattern -> pattern.matcher(words))
            .filter(Matcher::matches)
            .findAny();
    if (lower.matches()) {
      Quantity overhead = Quantity.parse(spec.has("runtimeClassName") ? "250m" : "0");
      spec.withObject("/containers/0/resources/requests")
          .put("cpu", Quantity.parse(lower.group(1)).minus(overhead).toString());
    } else if (room.isPresent()) {
      grow(room.get().group(3), room.get().group(2), Quantity.parse(room.get().group(1)), plane);
    } else if (words.startsWith("Tolerate ")) {
      TOLERATE
          .matcher(words)
          .results()
          .forEach(
              taint ->
                  spec.withArrayProperty("tolerations")
                      .addObject()
                      .put("key", taint.group(1))
                      .put("effect", taint.group(2)));
    } else if (words.matches("Drop disk=\\w+ from the pod's nodeSelector\\.")) {
      spec.withObjectProperty("nodeSelector").remove("disk");
    } else if (words.startsWith("Make the ")) {
      spec.withObjectProperty("affinity")
          .remove(
              words.contains("node affinity")
                  ? "nodeAffinity"
                  : words.contains("anti-affinity") ? "podAntiAffinity" : "podAffinity");
    } else if (words.startsWith("Set whenUnsatisfiable: ScheduleAnyway")) {
      spec.withObject("/topologySpreadConstraints/0").put("whenUnsatisfiable", "ScheduleAnyway");
    } else if (words.startsWith("Give up host port 80")) {
      spec.withObject("/containers/0").remove("ports");
    } else {
      changeNodes(words, real, plane);
    }
  }

  private static void grow(String node, String resource, Quantity more, ControlPlane plane) {
    Quantity now =
        Quantity.from(
                plane
                    .send("GET", "/api/v1/nodes/" + node, "")
                    .at("status.allocatable")
                    .get(resource))
            .orElseThrow();
    plane.send(
        "PATCH",
        "/api/v1/nodes/" + node + "/status",
        "{'status': {'allocatable': {'%s': '%s'}}}".formatted(resource, now.plus(more)));
  }

  private static void changeNodes(String words, Reality real, ControlPlane plane) {
    Matcher parts =
        Pattern.compile("(Uncordon|Bring|Add a node like) ((w\\d+-n\\d)[\\w-]*).*").matcher(words);
    assertThat(parts.matches()).as("a fix that this test can carry out: " + words).isTrue();
    String name = parts.group(1).startsWith("Add") ? parts.group(2) + "-more" : parts.group(2);
    plane.apply(real.world().node(name, parts.group(3)));
    plane.revive(name);
    plane.open(name);
  }
}
