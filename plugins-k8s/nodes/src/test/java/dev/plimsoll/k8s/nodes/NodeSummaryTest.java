package dev.plimsoll.k8s.nodes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.api.k8s.NodeSummary;
import dev.plimsoll.api.k8s.NodeSummary.Rule;
import dev.plimsoll.api.k8s.NodeSummaryOf;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.RealServers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@RealServers({"etcd", "kube-apiserver", "kubectl"})
class NodeSummaryTest {
  private static final String MANIFESTS =
      """
      {apiVersion: v1, kind: Node, metadata: {name: "n"}, status: {capacity: {cpu: 2, memory: 1Ei, pods: 9, example.com/gpu: 1}}}
      ---
      {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: kata}, handler: kata, overhead: {podFixed: {cpu: 250m, memory: 1Mi}}}
      """
          + pod(
              "plain",
              "containers: ["
                  + container("a", "requests: {cpu: .1, memory: 1Gi}")
                  + ","
                  + container("b", "requests: {cpu: 608u, memory: 100M}")
                  + "]")
          + pod(
              "limit-only",
              "containers: ["
                  + container(
                      "a",
                      "limits: {cpu: 1, memory: 129e6, example.com/gpu: 2, ephemeral-storage: 1k}")
                  + "]")
          + pod(
              "init",
              "containers: ["
                  + container("a", "requests: {cpu: 100m, memory: 1Gi}")
                  + "], initContainers: ["
                  + container(
                          "before",
                          "requests: {cpu: 30m, memory: 1_000_000, ephemeral-storage: 010}")
                      .replace("image", "restartPolicy: Always, image")
                  + ","
                  + container("setup", "requests: {cpu: 700m}")
                  + ","
                  + container("after", "requests: {cpu: 5m}")
                      .replace("image", "restartPolicy: Always, image")
                  + "]")
          + pod(
              "overhead",
              "runtimeClassName: kata, overhead: {cpu: 250m, memory: 1Mi}, containers: ["
                  + container("a", "limits: {cpu: 1}")
                  + "]")
          + pod(
              "pod-level",
              "resources: {limits: {cpu: 3, memory: 2Gi}}, containers: ["
                  + container("a", "requests: {memory: 1Gi}")
                  + "]");

  private static ApiServer api;

  private static String pod(String name, String spec) {
    return "---\n{apiVersion: v1, kind: Pod, metadata: {name: "
        + name
        + "}, spec: {nodeName: \"n\", "
        + spec
        + "}}\n";
  }

  private static String container(String name, String resources) {
    return "{name: " + name + ", image: a, resources: {" + resources + "}}";
  }

  @BeforeAll
  static void fill(ApiServer server) {
    api = server;
    Hosts.createLeniently(api, MANIFESTS);
  }

  private static NodeSummary summary(Plimsoll plimsoll) {
    return plimsoll.resolve(new NodeSummaryOf("n")).answer().orElseThrow();
  }

  private static Optional<NodeSummary.Pod> share(Plimsoll plimsoll, String name) {
    return summary(plimsoll).pods().stream()
        .filter(pod -> pod.ref().name().equals(name))
        .findFirst();
  }

  /**
   * kubectl's totals leave out resizes, so this takes its rows; those leave out pod-level
   * resources.
   */
  private static void assertRowsOfKubectlDescribe(NodeSummary node) {
    List<String> rows =
        Pattern.compile("(?m)^ +default +(\\S+) +(\\S+) \\S+ +(\\S+) \\S+ +(\\S+) \\S+ +(\\S+) ")
            .matcher(api.kubectl("describe", "node", "n"))
            .results()
            .filter(row -> !row.group(1).equals("pod-level"))
            .map(
                row ->
                    row.group(1)
                        + IntStream.rangeClosed(2, 5)
                            .mapToObj(i -> Quantity.parse(row.group(i)))
                            .toList())
            .toList();
    assertThat(node.pods())
        .filteredOn(pod -> !pod.ref().name().equals("pod-level"))
        .extracting(
            pod ->
                pod.ref().name()
                    + Stream.of("cpu", "memory")
                        .flatMap(
                            resource ->
                                Stream.of(pod.requests(), pod.limits())
                                    .map(side -> side.getOrDefault(resource, Quantity.ZERO)))
                        .toList())
        .isEqualTo(rows);
  }

  @Test
  void requestsAreTheSchedulersLiveAndFromManifests(@TempDir Path folder) {
    // An older server drops pod-level resources.
    boolean podLevel = Hosts.minorVersion(api) >= 34;
    String kept =
        podLevel
            ? MANIFESTS
            : MANIFESTS.replace("resources: {limits: {cpu: 3, memory: 2Gi}}, ", "");
    try (Plimsoll live = Hosts.live(api.kubeconfig()).start();
        Plimsoll offline = Hosts.offline(folder, kept).start()) {
      assertRowsOfKubectlDescribe(summary(live));
      assertThat(summary(offline).resources()).isEqualTo(summary(live).resources());
      assertThat(summary(live).pods())
          .extracting(pod -> pod.rules().get("cpu"))
          .containsExactly(
              Set.of(Rule.INIT_CONTAINER),
              Set.of(Rule.CONTAINERS),
              Set.of(Rule.CONTAINERS, Rule.OVERHEAD),
              Set.of(Rule.CONTAINERS),
              podLevel ? Set.of(Rule.POD_LEVEL) : null);
      Map<String, NodeSummary.Amounts> resources = summary(live).resources();
      assertThat(resources.keySet())
          .containsExactly("cpu", "memory", "ephemeral-storage", "storage", "example.com/gpu");
      assertThat(resources.get("cpu").requests())
          .isEqualTo(Quantity.parse(podLevel ? "6081m" : "3081m"));
      assertThat(resources.get("cpu").unrequested()).hasValue(Quantity.ZERO);
      assertThat(resources.get("cpu").used()).isEmpty();
      assertThat(resources.get("storage").capacity()).isEmpty();
    }
  }

  @Test
  void theSummaryFollowsAPodThroughAResizeToItsEnd() {
    String path = "/api/v1/namespaces/default/pods/resizing";
    // The kubelet of an older version reports no resources.
    boolean resizes = Hosts.minorVersion(api) >= 33;
    String status =
        "{\"status\": {\"phase\": \"Running\", \"containerStatuses\": [{\"name\": \"a\","
            + (resizes ? " \"resources\": {\"requests\": {\"cpu\": \"%1$s\"}}" : " \"ready\": true")
            + "}], \"conditions\": [%2$s]}}";
    try (Plimsoll live = Hosts.live(api.kubeconfig()).start()) {
      Consumer<String> expect =
          cpu -> {
            await()
                .until(
                    () ->
                        share(live, "resizing")
                            .map(pod -> pod.requests().get("cpu").toString())
                            .orElse("gone")
                            .equals(cpu));
            assertRowsOfKubectlDescribe(summary(live));
          };
      api.apply(pod("resizing", "containers: [" + container("a", "requests: {cpu: 500m}") + "]"));
      expect.accept("500m");
      api.send("PATCH", path + "/status", status.formatted("800m", ""));

      expect.accept(resizes ? "800m" : "500m");
      assertThat(share(live, "resizing").orElseThrow().rules().get("cpu").contains(Rule.RESIZE))
          .isEqualTo(resizes);
      api.send(
          "PATCH",
          path + "/status",
          status.formatted(
              "200m",
              "{\"type\": \"PodResizePending\", \"status\": \"True\", \"reason\":"
                  + " \"Infeasible\"}"));
      expect.accept(resizes ? "200m" : "500m");
      api.send("PATCH", path + "/status", "{\"status\": {\"phase\": \"Succeeded\"}}");
      expect.accept("gone");
    }
  }
}
