package dev.plimsoll.k8s.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.api.k8s.ForecastOf;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.k8s.model.JsonMerge;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.testkit.FakeCluster;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a control plane holds at one moment, by world. Each world is predicted from its own objects
 * alone.
 */
final class Inventory {
  private static final Map<String, List<String>> KINDS =
      Map.of(
          "v1",
              List.of(
                  "Node",
                  "Pod",
                  "PersistentVolume",
                  "PersistentVolumeClaim",
                  "ResourceQuota",
                  "LimitRange"),
          "apps/v1", List.of("Deployment", "ReplicaSet", "StatefulSet", "DaemonSet"),
          "batch/v1", List.of("Job"),
          "policy/v1", List.of("PodDisruptionBudget"),
          "storage.k8s.io/v1", List.of("StorageClass"),
          "scheduling.k8s.io/v1", List.of("PriorityClass"),
          "node.k8s.io/v1", List.of("RuntimeClass"));

  private final ListMultimap<List<String>, Value> byWorldAndKind = ArrayListMultimap.create();

  Inventory(ControlPlane plane) {
    KINDS.forEach(
        (apiVersion, kinds) ->
            kinds.forEach(
                kind ->
                    add(
                        kind,
                        plane.send("GET", ControlPlane.collection(apiVersion, kind, ""), ""))));
    add("Event", plane.send("GET", "/api/v1/events?fieldSelector=reason%3DFailedCreate", ""));
  }

  private void add(String kind, Value list) {
    for (Value object : list.get("items").elements()) {
      String world =
          object
              .at("metadata.namespace")
              .scalar()
              .orElse(object.at("metadata.labels").get(World.LABEL).text());
      byWorldAndKind.put(List.of(world, kind), object);
    }
  }

  /** Returns a world's objects of one kind. Its events are those of pods that were refused. */
  List<Value> of(World world, String kind) {
    return byWorldAndKind.get(List.of(world.id, kind));
  }

  Optional<Value> named(World world, String kind, String name) {
    return of(world, kind).stream()
        .filter(object -> object.at("metadata.name").text().equals(name))
        .findAny();
  }

  /** Starts a host on one world, with some manifests laid over it. */
  Plimsoll open(World world, List<String> manifests, Path folder) {
    FakeCluster cluster = new FakeCluster();
    KINDS.forEach(
        (apiVersion, kinds) -> {
          for (String kind : kinds) {
            for (Value object :
                Iterables.concat(of(world, kind), byWorldAndKind.get(List.of("", kind)))) {
              cluster.put(
                  ResourceKind.parse(apiVersion, kind),
                  object.at("metadata.namespace").text(),
                  object.at("metadata.name").text(),
                  JsonMerge.membersOf(object));
            }
          }
        });
    Plimsoll.Builder host =
        Plimsoll.builder()
            .discoverPlugins()
            .plugin(cluster)
            .set("lister.provider", cluster.name())
            .set("follow", "false");
    if (!manifests.isEmpty()) {
      host.set("files.live", "true")
          .set(
              "files.paths",
              Hosts.write(
                      folder.resolve(world.id + ".json"),
                      String.join("\n", manifests).replace('\'', '"'))
                  .toString());
    }
    return host.start();
  }

  Forecast forecast(World world, List<String> manifests, Scenario scenario, Path folder) {
    try (Plimsoll host = open(world, manifests, folder)) {
      Resolution<Forecast> forecast = host.resolve(new ForecastOf(scenario));
      assertThat(forecast.reasons()).as(world.toString()).isEmpty();
      return forecast.answer().orElseThrow();
    }
  }
}
