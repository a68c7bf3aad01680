package dev.plimsoll.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a command about one object asks of a real API server, by its audit log. The answers are
 * compared with those of {@code serve}, which lists whole types.
 */
@RealServers({"etcd", "kube-apiserver", "kubectl"})
class OneObjectTest {
  private static final String NODE =
      """
      ---
      {apiVersion: v1, kind: Node, metadata: {name: %s}, status: {capacity: {cpu: %d, memory: 8Gi, pods: 9}}}
      """;
  private static final String WORKLOAD =
      """
      ---
      {apiVersion: apps/v1, kind: Deployment, metadata: {name: %1$s}, spec: %3$s}
      ---
      {apiVersion: apps/v1, kind: ReplicaSet, spec: %3$s, metadata: {name: %1$s-1,
        ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: %1$s, uid: gone, controller: true}]}}
      ---
      {apiVersion: v1, kind: Pod, metadata: {name: %1$s-1-a, labels: {app: %1$s},
        ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: %1$s-1, uid: gone, controller: true}]},
       spec: {nodeName: small, containers: [{name: a, image: a, resources: {requests: {cpu: 100m}}}]}}
      ---
      {apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: %1$s},
       spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: %1$s}},
       status: {recommendation: {containerRecommendations: [{containerName: a, target: {cpu: %2$d}}]}}}
      """;
  private static final String SPEC =
      "{selector: {matchLabels: {app: %1$s}}, template: {metadata: {labels: {app: %1$s}}, spec:"
          + " {containers: [{name: a, image: a}]}}}";
  private static final ResourceKind CONFIG_MAP = ResourceKind.of("", "ConfigMap");

  @TempDir static Path folder;
  private static ApiServer api;
  private static Served served;
  private int requestsSeen;

  @BeforeAll
  static void fill(Etcd etcd) throws IOException {
    Path policy =
        Files.writeString(
            folder.resolve("policy"),
            """
            apiVersion: audit.k8s.io/v1
            kind: Policy
            omitStages: [ResponseStarted, ResponseComplete]
            rules: [{level: Metadata, users: [jo], verbs: [list, watch]}]
            """);
    Path tokens =
        Files.writeString(folder.resolve("tokens"), "jo,jo,1,system:masters\nkim,kim,2\n");
    api =
        ApiServer.start(
            etcd,
            "--token-auth-file=" + tokens,
            "--audit-policy-file=" + policy,
            "--audit-log-path=" + folder.resolve("audit"));
    api.apply(Files.readString(Path.of("sample/crds.yaml")));
    api.kubectl("wait", "--for=condition=Established", "crd", "--all");
    String objects =
        NODE.formatted("small", 2)
            + NODE.formatted("large", 8)
            + workload("web", 1)
            + workload("db", 4)
            + workload("huge", 16);
    api.kubectl("create", "-f", Files.writeString(folder.resolve("objects"), objects).toString());
    own("pods", "web-1-a", "replicasets", "web-1");
    own("replicasets", "web-1", "deployments", "web");
    api.kubectl("create", "role", "kim", "--verb=list", "--resource=pods");
    api.kubectl("create", "rolebinding", "kim", "--role=kim", "--user=kim");
    served = new Served(Map.of("KUBECONFIG", api.kubeconfig().toString()), "--enable=nodes,vpa");
  }

  private static String workload(String name, int recommendedCores) {
    return WORKLOAD.formatted(name, recommendedCores, SPEC.formatted(name));
  }

  private static void own(String resource, String name, String ownerResource, String owner) {
    String uid = api.kubectl("get", ownerResource, owner, "-o", "jsonpath={.metadata.uid}");
    api.kubectl(
        "patch",
        resource,
        name,
        "--type=json",
        "-p",
        "[{\"op\": \"replace\", \"path\": \"/metadata/ownerReferences/0/uid\", \"value\": \"%s\"}]"
            .formatted(uid.strip()));
  }

  @AfterAll
  static void stop() {
    served.close();
    api.close();
  }

  @BeforeEach
  void forgetEarlierRequests() throws IOException {
    requests();
  }

  /** Returns jo's lists since the last call, as a path less its group, and a field selector. */
  private List<String> requests() throws IOException {
    List<String> lines = Files.readAllLines(folder.resolve("audit"));
    List<String> fresh = lines.subList(requestsSeen, lines.size());
    requestsSeen = lines.size();
    return fresh.stream()
        .map(
            line ->
                URLDecoder.decode(
                    new JsonMapper().readTree(line).get("requestURI").asString(), UTF_8))
        .map(
            uri ->
                uri.replaceFirst(".*?/v\\d/(namespaces/)?", "")
                    .replaceFirst("\\?limit=\\d+", "")
                    .replace("&fieldSelector=", " "))
        .toList();
  }

  private static Run as(String user, String line) {
    return Run.line(Map.of("KUBECONFIG", api.kubeconfig(user).toString()), line + " -o json");
  }

  private static Plimsoll once() {
    return Plimsoll.builder()
        .discoverPlugins()
        .set("kubernetes.kubeconfig", api.kubeconfig("jo").toString())
        .set("follow", "false")
        .start();
  }

  private static JsonNode answerOf(String line, String route) throws IOException {
    ObjectNode narrow = (ObjectNode) as("jo", line).json();
    assertThat(narrow.get("complete").asBoolean()).isTrue();
    assertThat(narrow.get("sources").findValuesAsString("name"))
        .isNotEmpty()
        .doesNotHaveDuplicates();
    List<String> incidental = List.of("sources", "time");
    assertThat(narrow.remove(incidental))
        .isEqualTo(((ObjectNode) served.api(route)).remove(incidental));
    return narrow;
  }

  @Test
  void ownersReadsEachLinkByName() throws IOException {
    assertThat(
            answerOf("owners pod/web-1-a", "owners?namespace=default&object=pod/web-1-a")
                .get("owners"))
        .hasSize(2);
    assertThat(requests())
        .containsExactly(
            "default/pods metadata.name=web-1-a",
            "default/replicasets metadata.name=web-1",
            "default/deployments metadata.name=web");
  }

  @Test
  void replicasReadsOneWorkload() throws IOException {
    answerOf("replicas deploy/db", "replicas?namespace=default&object=deploy/db");
    assertThat(requests()).containsExactly("default/deployments metadata.name=db");
  }

  @Test
  void aNodeIsReadWithOnlyItsPods() throws IOException {
    assertThat(answerOf("nodes small --pods", "nodes?name=small&pods").at("/nodes/0/pods"))
        .hasSize(3);
    assertThat(requests()).containsExactly("nodes metadata.name=small", "pods spec.nodeName=small");

    assertThat(as("jo", "nodes small --usage declared").status()).isZero();
    assertThat(requests()).hasSize(2);
  }

  @Test
  void aPodThatStillFitsItsNodeIsExplainedWithoutTheOthers() throws IOException {
    JsonNode answer =
        answerOf("vpa explain pod/web-1-a", "vpa/explain?namespace=default&object=pod/web-1-a");

    assertThat(answer.at("/pods/0/autoscaler/name").asString()).isEqualTo("web");
    assertThat(requests())
        .doesNotHaveDuplicates()
        .doesNotContain("default/replicasets", "default/deployments")
        .filteredOn(request -> !request.startsWith("default/"))
        .containsExactlyInAnyOrder(
            "nodes metadata.name=small",
            "kube-system/leases metadata.name=vpa-admission-controller");
  }

  @ParameterizedTest
  @CsvSource({"db-1-a, false", "huge-1-a, true"})
  void aPodThatOutgrowsItsNodeIsTriedOnAll(String pod, boolean fitsNone) throws IOException {
    JsonNode answer = answerOf("vpa explain " + pod, "vpa/explain?namespace=default&object=" + pod);

    assertThat(answer.findValuesAsString("code").contains("FitsNoNode")).isEqualTo(fitsNone);
    assertThat(requests()).contains("nodes");
  }

  @Test
  void aCommandAboutEveryPodListsEachTypeOnce() throws IOException {
    answerOf("vpa explain -A", "vpa/explain");
    assertThat(requests())
        .doesNotHaveDuplicates()
        .filteredOn(request -> request.contains(" ") || request.contains("/"))
        .containsExactly("leases metadata.name=vpa-admission-controller");
  }

  @Test
  void whatIsDeniedOrMissingNeverLooksWhole() {
    JsonNode chain = as("kim", "owners pod/web-1-a").json();
    assertThat(chain.get("complete").asBoolean()).isFalse();
    assertThat(chain.get("sources").findValuesAsString("state")).startsWith("synced", "denied");
    assertThat(as("kim", "replicas deploy/web").err()).contains("deployments.apps is forbidden");
    assertThat(as("jo", "replicas deploy/nothing").err())
        .contains("there is no Deployment \"nothing\" in namespace default");
  }

  @Test
  void manyNamesGiveWayToTheirNamespaceAndManyNamespacesToTheType() throws IOException {
    try (Plimsoll plimsoll = once()) {
      Lister pods = plimsoll.listers().lister(Kinds.POD, Projection.NONE);
      assertThat(
              Stream.of("a", "a", "b", "web-1-a", "c", "db-1-a", "d", "huge-1-a")
                  .flatMap(name -> pods.get("default", name).stream()))
          .hasSize(3);
      assertThat(requests()).hasSize(5).endsWith("default/pods");

      IntStream.range(0, 100).forEach(n -> assertThat(pods.inNamespace("n" + n)).isEmpty());
      assertThat(requests()).hasSize(32 - 5 + 1).endsWith("pods");
      assertThat(plimsoll.listers().statuses()).hasSize(1);
    }
  }

  @Test
  void aFieldThatTheServerCannotSelectByIsLookedUpInTheWholeList() throws IOException {
    try (Plimsoll plimsoll = once()) {
      Lister maps = plimsoll.listers().lister(CONFIG_MAP, Projection.of("spec.nodeName"));

      assertThat(maps.by(Index.NODE, "")).isNotEmpty().isEqualTo(maps.all());
      assertThat(requests()).containsExactly("configmaps spec.nodeName=", "configmaps");
      assertThat(maps.status().state()).isEqualTo(SourceStatus.State.SYNCED);
    }
  }
}
