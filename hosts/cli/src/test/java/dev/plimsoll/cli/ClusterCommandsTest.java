package dev.plimsoll.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.RealServers;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

@RealServers({"etcd", "kube-apiserver", "kubectl"})
class ClusterCommandsTest {
  private static final String MANIFESTS =
      """
      ---
      {apiVersion: v1, kind: Node, metadata: {name: full}, status: {capacity: {cpu: 1, memory: 7Ei, pods: 9}}}
      ---
      {apiVersion: v1, kind: Node, metadata: {name: empty}, status: {capacity: {cpu: 4, memory: 7Ei, pods: 9}}}
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: big, namespace: kube-public}
      spec: {nodeName: full, containers: [{name: a, image: a, resources: {limits: {cpu: 1.5}}}]}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, labels: {tier: front}}
      spec: &spec
        selector: {matchLabels: {app: web}}
        template: {metadata: {labels: {app: web}}, spec: {containers: [{name: a, image: a}]}}
      ---
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db, namespace: kube-public}
      spec:
        replicas: 3
        selector: {matchLabels: {app: db}}
        template: {metadata: {labels: {app: db}}, spec: {containers: [{name: a, image: a}]}}
      """;

  @TempDir static Path folder;
  private static ApiServer api;
  private static Path manifests;

  @BeforeAll
  static void fill(ApiServer server) throws IOException {
    api = server;
    manifests = Files.writeString(folder.resolve("a,b:c.yaml"), MANIFESTS);
    api.kubectl("create", "-f", Files.writeString(folder.resolve("create"), MANIFESTS).toString());
    api.kubectl("create", "role", "jo", "--verb=list", "--resource=deployments");
    api.kubectl("create", "rolebinding", "jo", "--role=jo", "--user=jo");
  }

  private static Run live(String line) {
    return Run.in(Map.of("KUBECONFIG", api.kubeconfig().toString()), (Object[]) line.split(" "));
  }

  private static Run offline(String line) {
    return Run.in(
        Map.of("KUBECONFIG", "never-read"), (Object[]) (line + " -f " + manifests).split(" "));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "deploy/web",
        "Deployment/web",
        "deployments.apps/web",
        "deployments.v1.apps/web",
        "deployment web",
        "deploy,sts -l tier=front"
      })
  void typesAreSpelledAsInKubectl(String what) {
    assertThat(live("replicas -o json " + what).column("workloads", "replicas"))
        .containsExactly("1");
    assertThat(offline("replicas -o json " + what).column("workloads", "replicas"))
        .containsExactly("1");
  }

  @Test
  void aLiveClusterStartsInTheContextsNamespaceAndFilesInAll() {
    assertThat(live("replicas -o json").column("workloads", "name")).containsExactly("web");
    assertThat(live("replicas -A").out())
        .isEqualTo(offline("replicas").out())
        .containsPattern("kube-public +StatefulSet +db +3 +0 +0 +app=db");
  }

  @Test
  void nodesMarkOvercommitAndNeverWrapAround() {
    assertThat(live("nodes --pods").out())
        .isEqualTo(offline("nodes --pods").out())
        .containsPattern("full +1/9 +cpu +1 +1.5 +150%! +█{10}");
    Run run = live("nodes --sort-by cpu -o json");
    assertThat(run.column("nodes", "name")).containsExactly("full", "empty");
    assertThat(run.json().at("/nodes/0/resources/cpu").toString())
        .isEqualTo(
            """
            {"unit":"nanocores","capacity":1000000000,"allocatable":1000000000,"requests":1500000000,"limits":1500000000,"unrequested":0,"used":null,"unused":null}\
            """);
    JsonNode total = run.json().at("/total/resources");
    assertThat(total.at("/memory/capacity").asBigInteger())
        .isEqualTo(BigInteger.valueOf(14).shiftLeft(60));
    assertThat(total.at("/cpu/unrequested").asLong()).isEqualTo(4_000_000_000L);
    assertThat(total.at("/cpu/used").isNull()).isTrue();
    assertThat(run.json().get("complete").asBoolean()).isTrue();
  }

  @Test
  void aDenialIsPartialOrExitThreeAndNamesVerbAndResource() {
    Run partial = live("replicas --as jo -o json");
    assertThat(partial.column("workloads", "name")).containsExactly("web");
    assertThat(partial.json().get("complete").asBoolean()).isFalse();
    assertThat(partial.err()).contains("cannot list statefulsets.apps");
    assertThat(live("replicas deploy --as jo -o json").json().get("complete").asBoolean()).isTrue();
    live("nodes --as jo").assertFailed(3, "cannot list nodes");
  }

  @Test
  void aMalformedPodIsNamedAndMakesTheAnswerPartial() throws IOException {
    Path bad =
        Files.writeString(folder.resolve("bad.yaml"), MANIFESTS.replace("cpu: 1.5", "memory: 1K"));
    Run run = Run.of("nodes", "-f", bad, "-o", "json");
    assertThat(run.json().get("complete").asBoolean()).isFalse();
    assertThat(run.err())
        .contains("bad.yaml:6", "spec.containers[0].resources", "\"1K\" is not a quantity");
  }

  @Test
  void whatIsNotThereIsExitTwo() {
    live("replicas deploy/nope").assertFailed(2, "no Deployment \"nope\" in namespace default");
    live("owners gizmo/a").assertFailed(2, "no resource type \"gizmo\"");
    offline("nodes nope").assertFailed(2, "no Node \"nope\"");
    Run.of("nodes").assertFailed(2, "--kubeconfig FILE");
    Run.of("nodes", "-f", "no-such.yaml").assertFailed(2, "no such file");
  }

  @Test
  void aFlagOfEtcdIsRefusedWhenTheStoreIsReadThroughTheApiServer() {
    live("storage --history").assertFailed(2, "--history does not apply through the API server");
  }
}
