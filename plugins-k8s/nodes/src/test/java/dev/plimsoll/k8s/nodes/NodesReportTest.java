package dev.plimsoll.k8s.nodes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.fixtures.Printed;
import dev.plimsoll.k8s.nodes.internal.report.NodesReport;
import dev.plimsoll.k8s.nodes.internal.report.PoolPictures;
import dev.plimsoll.render.Json;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class NodesReportTest {
  private static final String NODE =
      "{apiVersion: v1, kind: Node, metadata: {name: n1}, status: {capacity: {cpu: 4}}}";
  private static final String POD =
      """
      {apiVersion: v1, kind: Pod,
       metadata: {name: db-0, namespace: shop, ownerReferences: [
         {apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]},
       spec: {nodeName: n1, containers: [{name: app, resources: {requests: {cpu: 1}}}]}}
      """;

  @TempDir Path folder;

  @Test
  void nodesNamesTheNamespacesOfItsPods() {
    Printed run = run("nodes", NODE, POD);
    assertThat(run.warnings())
        .contains("only the files' pods are counted, which are in namespace shop");
    assertThat(run.isComplete()).isTrue();
  }

  @Test
  void nodesIsIncompleteIfAWorkloadShowsThatPodsAreMissing() {
    String running =
        "{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: a, namespace: bank},"
            + " status: {replicas: 2}}";
    Printed run = run("nodes", NODE, POD, running);
    assertThat(run.warnings()).contains("workloads with pods in namespace bank, but no pods there");
    assertThat(run.isComplete()).isFalse();
  }

  @Test
  void theFirstPageOfAListIsIncomplete() {
    String page = "{kind: PodList, apiVersion: v1, metadata: {continue: x}, items: [" + POD + "]}";
    assertThat(run("nodes", NODE, page).isComplete()).isFalse();
  }

  @Test
  void aHugeQuantityIsNotEchoed() {
    Printed run = run("nodes", NODE, POD.replace("cpu: 1", "cpu: " + "1".repeat(100_000)));
    assertThat(run.text() + run.warnings()).contains("(100000").hasSizeLessThan(2_000);
  }

  private static String node(String name, int cores) {
    return "{apiVersion: v1, kind: Node, metadata: {name: %s}, status: {capacity: {cpu: %d}}}"
        .formatted(name, cores);
  }

  private static String pod(String name, String node, String spec) {
    return "{apiVersion: v1, kind: Pod, metadata: {name: %s}, spec: {nodeName: %s, %s}}"
        .formatted(name, node, spec);
  }

  private static String container(String name, String resources) {
    return "{name: %s, resources: {%s}}".formatted(name, resources);
  }

  @ParameterizedTest
  @CsvSource({"name, a b c", "pods, c a b", "cpu, b a c", "cpu.limits, c a b"})
  void nodesAreOrderedByTheirShareAndNotByTheAmount(String order, String names) {
    String small =
        "containers: [" + container("x", "requests: {cpu: 100m}, limits: {cpu: 8}") + "]";
    Printed nodes =
        run(
            "nodes --sort-by=" + order,
            node("a", 8),
            node("b", 2),
            node("c", 4),
            pod(
                "p",
                "a",
                "containers: [" + container("x", "requests: {cpu: 2}, limits: {cpu: 8}") + "]"),
            pod("q", "b", "containers: [" + container("x", "limits: {cpu: 1}") + "]"),
            pod("r", "c", small),
            pod("s", "c", small));
    assertThat(nodes.column("nodes", "name")).containsExactly(names.split(" "));
  }

  @Test
  void anOrderByAResourceThatNoNodeHasIsRefused() {
    assertThatThrownBy(() -> run("nodes --sort-by=gpu", NODE))
        .hasMessageContaining("no node has \"gpu\"");
  }

  /**
   * A pod's one container asks for 1 core. {@link NodeSummaryTest} has kubectl confirm the rules.
   */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "initContainers: [{name: i, resources: {requests: {cpu: 500m}}}] | 1000",
        "initContainers: [{name: i, resources: {requests: {cpu: 3}}}] | 3000",
        "initContainers: [{name: s, restartPolicy: Always, resources: {requests: {cpu: 500m}}}] |"
            + " 1500",
        "initContainers: [{name: s, restartPolicy: Always, resources: {requests: {cpu: 500m}}},"
            + " {name: i, resources: {requests: {cpu: 2}}}] | 2500",
        "initContainers: [{name: i, resources: {requests: {cpu: 2}}}, {name: s, restartPolicy:"
            + " Always, resources: {requests: {cpu: 500m}}}] | 2000",
        "overhead: {cpu: 250m} | 1250",
        "resources: {requests: {cpu: 2}}, overhead: {cpu: 250m} | 2250"
      })
  void aPodCountsAsTheSchedulerCountsIt(String spec, long millicores) {
    Printed nodes =
        run(
            "nodes --pods",
            NODE,
            pod("p", "n1", spec + ", containers: [" + container("x", "requests: {cpu: 1}") + "]"));
    assertThat(nodes.json().at("/nodes/0/resources/cpu/requests").asLong())
        .isEqualTo(millicores * 1_000_000);
    assertThat(nodes.json().at("/nodes/0/pods/0/resources/cpu/requests").asLong())
        .isEqualTo(millicores * 1_000_000);
  }

  @Test
  void thePictureOfALargePoolCountsEveryNodeAndDrawsBothEnds() {
    StringBuilder scene = new StringBuilder();
    for (int n = 0; n < 100; n++) {
      scene.append(
          "---\n{apiVersion: v1, kind: Node, metadata: {name: n%d, labels: {nodepool: big}}, status: {allocatable: {cpu: 100}}}\n---\n"
              .formatted(n));
      scene
          .append(
              pod(
                  "p" + n,
                  "n" + n,
                  "containers: [" + container("x", "requests: {cpu: " + n + "}") + "]"))
          .append('\n');
    }
    try (Plimsoll host = Hosts.offline(folder, scene.toString()).start()) {
      Fields picture = PoolPictures.of(host.reports().run(NodesReport.REPORT, Arguments.NONE));
      JsonNode pool = JsonMapper.shared().readTree(Json.of(picture)).at("/pools/0");
      assertThat(
              Stream.of("name", "nodes", "full", "idle").map(field -> pool.get(field).asString()))
          .containsExactly("big", "100", "10", "20");
      assertThat(pool.get("drawn").findValuesAsString("name"))
          .hasSize(60)
          .startsWith("n99")
          .endsWith("n0");
    }
  }

  private Printed run(String line, String... documents) {
    return Printed.by(Hosts.offline(folder, String.join("\n---\n", documents)), line);
  }
}
