package dev.plimsoll.k8s.simulation;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.api.k8s.ForecastOf;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.k8s.model.JsonMerge;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.testkit.FakeCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * A cluster in memory that is whole, as a live one is, with manifests over it. Objects are in
 * YAML's flow style.
 */
final class Stage {
  private static final String READY = "conditions: [{type: Ready, status: 'True'}]";

  private final FakeCluster cluster = new FakeCluster();
  private final List<String> manifests = new ArrayList<>();
  private final List<Plugin> plugins = new ArrayList<>(List.of(cluster));
  private final Path folder;

  Stage(Path folder) {
    this.folder = folder;
  }

  /** Adds an object. One whose name has no slash is cluster-scoped. */
  Stage with(String apiVersion, String kind, String name, String members) {
    Value json = Value.of(new YAMLMapper().readValue("{" + members + "}", Map.class));
    int slash = name.indexOf('/');
    cluster.put(
        ResourceKind.parse(apiVersion, kind),
        name.substring(0, Math.max(0, slash)),
        name.substring(slash + 1),
        JsonMerge.membersOf(json));
    return this;
  }

  Stage with(Plugin plugin) {
    plugins.add(plugin);
    return this;
  }

  Stage nodes(int cpu, String... names) {
    Stream.of(names).forEach(name -> node(name, "cpu: " + cpu, "", ""));
    return this;
  }

  Stage node(String name, String room, String labels, String taints) {
    return with(
        "v1",
        "Node",
        name,
        "metadata: {labels: {kubernetes.io/hostname: %s, %s}}, spec: {taints: [%s]}, status: {allocatable: {pods: 110, %s}, %s}"
            .formatted(name, labels, taints, room, READY));
  }

  /** Returns the members of a pod's spec with one container. */
  static String cpu(String request) {
    return "containers: [{name: app, image: a, resources: {requests: {cpu: " + request + "}}}]";
  }

  private static String spec(String name, String spec, String podSpec) {
    return "spec: {%s selector: {matchLabels: {app: %s}}, template: {metadata: {labels: {app: %2$s}}, spec: {%s}}}"
        .formatted(spec.isEmpty() ? "" : spec + ",", name, podSpec);
  }

  private static String apiVersionOf(String kind) {
    return kind.equals("Job") ? "batch/v1" : "apps/v1";
  }

  /** Adds a workload in namespace shop, with a ready pod on each of some nodes. */
  Stage running(String kind, String name, String spec, String podSpec, String... nodes) {
    with(
        apiVersionOf(kind),
        kind,
        "shop/" + name,
        spec(name, "replicas: " + nodes.length + (spec.isEmpty() ? "" : ", " + spec), podSpec));
    for (int i = 0; i < nodes.length; i++) {
      with(
          "v1",
          "Pod",
          "shop/" + name + "-" + i,
          "metadata: {labels: {app: %s}, ownerReferences: [{apiVersion: %s, kind: %s, name: %1$s, controller: true}]}, spec: {%s %s}, status: {%s}"
              .formatted(
                  name,
                  apiVersionOf(kind),
                  kind,
                  nodes[i].isEmpty() ? "" : "nodeName: " + nodes[i] + ",",
                  podSpec,
                  nodes[i].isEmpty() ? "phase: Pending" : "phase: Running, " + READY));
    }
    return this;
  }

  Stage releasing(String kind, String name, String spec, String podSpec) {
    manifests.add(
        "{apiVersion: %s, kind: %s, metadata: {namespace: shop, name: %s}, %s}"
            .formatted(apiVersionOf(kind), kind, name, spec(name, spec, podSpec)));
    return this;
  }

  Resolution<Forecast> ask(Scenario scenario) {
    Plimsoll.Builder host =
        Plimsoll.builder()
            .discoverPlugins()
            .set("lister.provider", cluster.name())
            .set("follow", "false");
    plugins.forEach(host::plugin);
    if (!manifests.isEmpty()) {
      host.set("files.live", "true")
          .set(
              "files.paths",
              Hosts.write(
                      folder.resolve("release.yaml"), "---\n" + String.join("\n---\n", manifests))
                  .toString());
    }
    try (Plimsoll plimsoll = host.start()) {
      return plimsoll.resolve(new ForecastOf(scenario));
    }
  }

  Forecast forecast(Scenario scenario) {
    Resolution<Forecast> answer = ask(scenario);
    assertThat(answer.reasons()).isEmpty();
    return answer.answer().orElseThrow();
  }

  Forecast forecast() {
    return forecast(Scenario.NONE);
  }

  Forecast draining(String... nodes) {
    return forecast(Scenario.NONE.draining(List.of(nodes)));
  }

  /** Returns each pod as its name, its verdict and its codes. */
  static List<String> pods(Forecast forecast) {
    return forecast.pods().stream()
        .map(
            pod ->
                pod.pod().name()
                    + " "
                    + pod.fits().map(fits -> fits ? "fits" : "fails").orElse("unknown")
                    + pod.obstacles().stream()
                        .map(one -> " " + one.reason().code())
                        .collect(joining()))
        .toList();
  }

  /**
   * Returns each finding as its workload and its code, with a question mark unless it is certain.
   */
  static List<String> findings(Forecast forecast) {
    return forecast.findings().stream()
        .map(
            finding ->
                finding.workload().name()
                    + " "
                    + finding.reason().code()
                    + (finding.isCertain() ? "" : "?"))
        .toList();
  }

  /** Returns each workload as its name, and its pods afterwards of those that it wants. */
  static List<String> workloads(Forecast forecast) {
    return forecast.workloads().stream()
        .map(
            one ->
                one.ref().name()
                    + " "
                    + (one.afterwards().isPresent() ? one.afterwards().getAsInt() : "?")
                    + "/"
                    + one.replicas())
        .toList();
  }
}
