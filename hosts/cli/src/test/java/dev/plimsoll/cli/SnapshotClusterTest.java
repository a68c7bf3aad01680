package dev.plimsoll.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.Jar;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A real cluster and its snapshot, which must answer alike. */
@RealServers({"etcd", "etcdctl", "kube-apiserver", "kubectl"})
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SnapshotClusterTest {
  private static final String WIDGETS =
      """
      {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
       spec: {group: example.com, scope: Namespaced, names: {plural: widgets, kind: Widget, shortNames: [wd]}, versions: [
        {name: v1beta1, served: true, storage: true,
         additionalPrinterColumns: [{name: Size, type: integer, jsonPath: .spec.size}],
         subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}},
         schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {
           size: {type: integer %s},
           parts: {type: object, additionalProperties: {type: object, properties: {count: {type: integer %1$s}}}}}}}}}},
        {name: v1, served: true, storage: false,
         subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}},
         schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
      """;

  /** A definition as the API server stores it. */
  private static final String CONVERTED_BY_WEBHOOK =
      """
      {"apiVersion": "apiextensions.k8s.io/v1beta1", "kind": "CustomResourceDefinition",
       "metadata": {"name": "gears.example.com"},
       "spec": {"group": "example.com", "scope": "Cluster", "names": {"plural": "gears", "kind": "Gear"},
        "conversion": {"strategy": "Webhook"},
        "versions": [{"name": "v1", "served": true, "storage": true}, {"name": "v2", "served": true}]}}
      """;

  @TempDir static Path folder;
  private static Etcd etcd;
  private static ApiServer api;
  private static Path snapshot;
  private static long beforeScaling;

  @BeforeAll
  static void fill(Etcd store, ApiServer server) throws IOException {
    etcd = store;
    api = server;
    api.apply(Files.readString(Path.of("sample/crds.yaml")) + "\n---\n" + WIDGETS.formatted(""));
    api.kubectl("wait", "--for=condition=Established", "crd", "--all");
    api.apply(Files.readString(Path.of("sample/cluster.yaml")));
    api.apply(
        """
        {apiVersion: example.com/v1, kind: Widget, metadata: {name: w, namespace: shop}, spec: {parts: {a: {}}}}
        ---
        {apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: storefront, namespace: shop},
         spec: {targetRef: {apiVersion: apps/v1, kind: Deployment, name: storefront}},
         status: {recommendation: {containerRecommendations: [{containerName: storefront,
           target: {cpu: 750m}, lowerBound: {cpu: 600m}, upperBound: {cpu: 1}}]}}}
        ---
        {apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {name: vpa-admission-controller, namespace: kube-system},
         spec: {renewTime: "%s"}}
        """
            .formatted(
                Instant.now()
                    .plusSeconds(600)
                    .truncatedTo(ChronoUnit.SECONDS)
                    .toString()
                    .replace("Z", ".000000Z")));
    // The Widget is stored without these defaults, and gets them only when it is read.
    api.apply(WIDGETS.formatted(", default: 7"));
    await().until(() -> api.get("/apis/example.com/v1/widgets").contains("\"size\":7"));

    String labels = ", \"labels\": {\"app\": \"storefront\"}";
    String pod =
        """
        {"nodeName": "node-a", "containers": [{"name": "storefront", "image": "a", "resources": {"limits": {"cpu": "250m"}}}]}\
        """;
    String deployment =
        owner(
            new JsonMapper()
                .readTree(api.get("/apis/apps/v1/namespaces/shop/deployments/storefront")));
    String set =
        create(
            "/apis/apps/v1/namespaces/shop/replicasets",
            "storefront-1",
            deployment,
            "\"spec\": {\"replicas\": 2, \"selector\": {\"matchLabels\": {\"app\": \"storefront\"}}, \"template\": {\"metadata\": {%s}, \"spec\": %s}}"
                .formatted(labels.substring(1), pod));
    for (String name : List.of("storefront-1-a", "storefront-1-b")) {
      create("/api/v1/namespaces/shop/pods", name, set + labels, "\"spec\": " + pod);
      api.send(
          "PATCH",
          "/api/v1/namespaces/shop/pods/" + name + "/status",
          "{\"status\": {\"phase\": \"Running\"}}");
    }
    create("/api/v1/namespaces/shop/secrets", "token", deployment, "\"type\": \"Opaque\"");
    create(
        "/api/v1/namespaces/shop/configmaps",
        "of-an-earlier-storefront",
        deployment.replaceFirst("\"uid\": \"", "$0earlier-"),
        "\"data\": {}");
    beforeScaling = etcd.revision();
    api.kubectl("scale", "-n", "shop", "deploy/checkout", "--replicas=9");
    snapshot = save("cluster.db");
  }

  /** Creates an object, and returns the metadata that makes it an owner. */
  private static String create(String path, String name, String metadata, String rest) {
    String json = "{\"metadata\": {\"name\": \"%s\" %s}, %s}".formatted(name, metadata, rest);
    return owner(new JsonMapper().readTree(api.send("POST", path, json)));
  }

  private static String owner(JsonNode object) {
    return ", \"ownerReferences\": [{\"apiVersion\": %s, \"kind\": %s, \"name\": %s, \"uid\": %s, \"controller\": true}]"
        .formatted(
            object.get("apiVersion"),
            object.get("kind"),
            object.at("/metadata/name"),
            object.at("/metadata/uid"));
  }

  private static Path save(String name) {
    etcd.etcdctl("snapshot", "save", folder.resolve(name).toString());
    return folder.resolve(name);
  }

  /** Runs a line with the cluster in the environment, which a flag must beat. */
  private static Run run(String line) {
    return Run.line(Map.of("KUBECONFIG", api.kubeconfig().toString()), line);
  }

  private static Plimsoll.Builder host(String setting, Path file) {
    return Plimsoll.builder()
        .discoverPlugins()
        .set(setting, file.toString())
        .set("storage.provider", "none")
        .set("follow", "false");
  }

  @ParameterizedTest
  @Order(1)
  @CsvSource(
      delimiter = '|',
      value = {
        "nodes --pods --usage declared | storefront-1-b",
        "nodes --usage none -n ci | only the pods of namespace ci",
        "capacity --by workload --usage none | shop/Deployment/storefront",
        "capacity --by namespace --usage none -n shop | \"complete\":true",
        "replicas -A --pods | \"kind\":\"Rollout\"",
        "replicas -n shop wd | \"replicas\":7",
        "owners -n shop pod/storefront-1-a | Deployment",
        "owners -n shop deploy/storefront --down | storefront-1-b",
        "vpa explain -A | storefront-1-b",
        "vpa audit -A --fail-on never | TargetMissing",
        "vpa audit -n shop --fail-on never | TargetMissing"
      })
  void aReportIsTheLiveOne(String command, String inIt) {
    ObjectNode live = (ObjectNode) run(command + " -o json").json();
    ObjectNode stored = (ObjectNode) run(command + " -o json --snapshot " + snapshot).json();
    assertThat(stored.toString()).contains(inIt);
    // A snapshot does not hold the API server's version, so a report that needs it assumes it.
    JsonNode version = live.at("/assumptions/kubernetes.version");
    if (!version.isMissingNode()) {
      live.withObject("/assumptions")
          .put("kubernetes.version", version.asString() + " (assumed, as the source tells none)");
    }
    assertThat(stored.remove(List.of("cluster"))).isEqualTo(live.remove(List.of("cluster")));
  }

  @Test
  @Order(1)
  void everyTypeAndEveryObjectIsAsTheApiServerGivesIt() {
    try (Plimsoll live = host("kubernetes.kubeconfig", api.kubeconfig()).start();
        Plimsoll stored = host("etcd.snapshot", snapshot).start()) {
      List<ResourceType> served =
          live.listers().types().stream()
              .filter(
                  type ->
                      !Set.of("componentstatuses", "events.events.k8s.io").contains(type.name()))
              .toList();
      assertThat(stored.listers().types()).containsAll(served);
      for (ResourceType type : served) {
        ResourceKind kind = type.kind().anyVersion();
        // The API server goes on writing these.
        if (!Set.of("Lease", "Event", "FlowSchema").contains(kind.kind())) {
          assertThat(contents(stored, kind)).as(type.name()).isEqualTo(contents(live, kind));
        }
      }
      ResourceKind beta = ResourceKind.parse("example.com/v1beta1", "Widget");
      assertThat(contents(stored, beta)).isEqualTo(contents(live, beta)).isNotEmpty();
    }
  }

  private static List<?> contents(Plimsoll plimsoll, ResourceKind kind) {
    String[] fields = {
      "metadata.annotations", "metadata.resourceVersion", "spec", "status", "data", "rules"
    };
    return plimsoll.listers().lister(kind, Projection.of(fields)).all().stream()
        .map(
            object ->
                List.of(
                    object.ref(),
                    object.owners(),
                    Stream.of(fields).map(field -> object.field(field).json()).toList()))
        .toList();
  }

  @Test
  @Order(1)
  void anEarlierRevisionHasTheEarlierObjects() {
    String line = "replicas -n shop deploy/checkout -o json --snapshot " + snapshot;
    assertThat(run(line).column("workloads", "replicas")).containsExactly("9");
    assertThat(run(line + " --revision " + beforeScaling).column("workloads", "replicas"))
        .containsExactly("3");
  }

  @Test
  @Order(1)
  void rulesThatReadTheClockJudgeASnapshotAtItsOwnMoment() {
    Clock nextYear = Clock.offset(Clock.systemUTC(), Duration.ofDays(365));
    ExplanationOf question = new ExplanationOf(ObjectRef.of(Kinds.POD, "shop", "storefront-1-a"));
    try (Plimsoll live = host("kubernetes.kubeconfig", api.kubeconfig()).clock(nextYear).start();
        Plimsoll stored = host("etcd.snapshot", snapshot).clock(nextYear).start()) {
      assertThat(live.resolve(question).reasons())
          .extracting(Reason::code)
          .contains("AdmissionUnavailable");
      assertThat(stored.resolve(question).reasons())
          .extracting(Reason::code)
          .doesNotContain("AdmissionUnavailable");
      // The lease was renewed by a clock that is ten minutes ahead.
      assertThat(stored.listers().coverage().moment().orElseThrow()).isBefore(Instant.now());
    }
  }

  @Test
  @Order(1)
  void whatAnObjectOwnsIsATree() {
    assertThat(run("owners --down -n shop deploy/storefront").out())
        .isEqualTo(
            """
            Deployment shop/storefront
            ├─ ReplicaSet shop/storefront-1 (apps/v1)
            │  ├─ Pod shop/storefront-1-a (v1)
            │  └─ Pod shop/storefront-1-b (v1)
            └─ Secret shop/token (v1)
            """);
  }

  @Test
  @Order(1)
  void aServerShowsAllOfASnapshotAndWatchesNoOtherTypesForARemoteCaller() throws IOException {
    try (Served served =
        new Served(
            Map.of("KUBECONFIG", folder.resolve("none").toString()), "--snapshot", snapshot)) {
      assertThat(served.api("storage").get("rows").findValuesAsString("resource")).contains("pods");
      assertThat(served.api("nodes").at("/total/podCount").asInt()).isEqualTo(2);
      JsonNode tree = served.api("owners?object=deploy/storefront&namespace=shop&down");
      assertThat(tree.get("dependents").findValuesAsString("kind"))
          .containsExactly("ReplicaSet", "Pod", "Pod");
      assertThat(tree.get("complete").asBoolean()).isFalse();
      assertThat(tree.get("sources").findValuesAsString("name"))
          .contains("Pod")
          .doesNotContain("Secret", "ConfigMap");
    }
  }

  @Test
  @Order(1)
  void standardInputFeedsBothStorageAndListers() throws IOException {
    InputStream usual = System.in;
    try (InputStream in = Files.newInputStream(snapshot)) {
      System.setIn(in);
      try (Plimsoll plimsoll =
          Plimsoll.builder().discoverPlugins().set("etcd.snapshot", "-").start()) {
        assertThat(plimsoll.storage().of("pods").objects()).isEqualTo(2);
        assertThat(plimsoll.listers().lister(Kinds.POD, Projection.NONE).all()).hasSize(2);
      }
    } finally {
      System.setIn(usual);
    }
  }

  @Test
  @Order(1)
  void aFlagThatNamesAClusterOrFilesGivesTheObjects() throws IOException {
    Path plugin =
        Jar.of(Path.of("../../examples/plugin/target/classes"))
            .writeTo(folder.resolve("example.jar"));
    String podBytes = "--plugin-dir " + plugin + " pod-bytes -o json --snapshot " + snapshot;
    String missing = " --kubeconfig " + folder.resolve("none");
    assertThat(
            Run.line(Map.of("KUBECONFIG", folder.resolve("none").toString()), podBytes)
                .column("rows", "name"))
        .containsExactly("storefront");
    assertThat(run(podBytes + missing).err()).contains(folder.resolve("none").toString());
    run(podBytes + missing + " -f x").assertFailed(2, "--kubeconfig does not apply");

    Path file =
        Files.writeString(
            folder.resolve("more.yaml"),
            "{apiVersion: apps/v1, kind: Deployment, metadata: {name: checkout, namespace: shop},"
                + " spec: {replicas: 5}}");
    assertThat(
            run("replicas -n shop deploy -o json --live -f " + file + " --snapshot " + snapshot)
                .column("workloads", "replicas"))
        .containsExactly("5", "4");
  }

  @ParameterizedTest
  @Order(1)
  @CsvSource(
      delimiter = '|',
      value = {
        "nodes --snapshot a -f b | --filename does not apply beside a snapshot",
        "nodes --snapshot a --context b | --context does not apply to a snapshot",
        "nodes --revision 3 | --revision does not apply without --snapshot",
        "storage --endpoints a --revision 3 | --revision does not apply without --snapshot",
        "nodes -f a --etcd-prefix b | --etcd-prefix does not apply without --snapshot",
        "serve --snapshot - -f - | standard input cannot be both",
        "storage diff - - | standard input cannot be both",
        "serve --enable nodes --snapshot a --kubeconfig b | --kubeconfig does not apply",
        "serve --enable storage --snapshot a -f b | --filename does not apply"
      })
  void aFlagThatWouldBeIgnoredIsRefused(String line, String message) {
    run(line).assertFailed(2, message);
  }

  @Test
  @Order(2)
  void whatCannotBeReadOrConvertedIsSaidAndTheRestStands() {
    // The API server is stopped, so that it never reads what is planted here.
    api.stop();
    plant("secrets/shop/locked", "k8s:enc:aescbc:v1:key:hunter2");
    plant("statefulsets/shop/torn", "hunter2");
    plant("apiextensions.k8s.io/customresourcedefinitions/gears.example.com", CONVERTED_BY_WEBHOOK);
    plant(
        "example.com/gears/g",
        "\u00d9\u00d9\u00f7\u00a4JapiVersionNexample.com/v1DkindDGearHmetadata\u00a1DnameAgDspec\u0005");
    plant(
        "apiregistration.k8s.io/apiservices/v1.far.example.com",
        "{\"spec\": {\"group\": \"far.example.com\", \"service\": {\"name\": \"far\"}}}");
    Path planted = save("planted.db");

    assertThat(run("nodes -o json --snapshot " + planted).json().get("complete").asBoolean())
        .isTrue();
    assertThat(run("owners secret/token --snapshot " + planted).err())
        .contains("encrypted at rest");
    Run tree = run("owners --down deploy/storefront -o json --snapshot " + planted);
    assertThat(tree.column("dependents", "kind")).containsExactly("ReplicaSet");
    assertThat(tree.json().get("complete").asBoolean()).isFalse();
    Run sets = run("replicas sts -o json --snapshot " + planted);
    assertThat(sets.column("workloads", "name")).containsExactly("orders-db");
    assertThat(sets.json().get("complete").asBoolean()).isFalse();
    assertThat(tree.out() + tree.err() + sets.out() + sets.err()).doesNotContain("hunter2");

    try (Plimsoll plimsoll = host("etcd.snapshot", planted).start()) {
      Listers listers = plimsoll.listers();
      ResourceKind v2 = ResourceKind.parse("example.com/v2", "Gear");
      assertThat(listers.lister(v2.anyVersion(), Projection.of("spec")).all())
          .extracting(gear -> gear.ref().apiVersion(), gear -> gear.field("spec").integer())
          .containsExactly(tuple("example.com/v1", OptionalLong.of(5)));
      assertThat(listers.lister(v2, Projection.NONE).all())
          .extracting(gear -> gear.ref().apiVersion())
          .containsExactly("example.com/v2");
      assertThatThrownBy(listers.lister(v2, Projection.of("spec"))::all)
          .hasMessageContaining("only a cluster can convert");
      assertThatThrownBy(
              listers.lister(ResourceKind.of("far.example.com", "Thing"), Projection.NONE)::all)
          .hasMessageContaining("an extension server keeps them");
    }
  }

  /** Writes a value that has one byte for each character. */
  private static void plant(String key, String value) {
    etcd.put(("/registry/" + key).getBytes(UTF_8), value.getBytes(ISO_8859_1));
  }
}
