package dev.plimsoll.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.Programs;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An operator has filled a real cluster, and its user has nothing but a kubeconfig. */
@RealServers({"etcd", "etcdctl", "kube-apiserver", "kubectl"})
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FullClusterTest {
  private static final int REPORTS = 300;
  private static final String SECRET = "hunter2";
  private static final String TEMPLATE =
      """
      "template": {"metadata": {"labels": {"app": "a"}}, "spec": {"restartPolicy": "%s", "containers": [{"name": "a", "image": "a"}]}}\
      """;

  @TempDir static Path folder;
  private static Etcd etcd;
  private static ApiServer api;

  /** Creates an object in the namespace shop, and returns a reference that makes it an owner. */
  private static String create(String resource, String name, String metadata, String rest) {
    String prefix =
        resource.contains("/") ? "/apis/" + resource.replaceFirst("/[^/]*$", "") : "/api/v1";
    JsonNode made =
        new JsonMapper()
            .readTree(
                api.send(
                    "POST",
                    prefix
                        + "/namespaces/shop/"
                        + resource.replaceFirst(".*/", "")
                        + "?fieldManager="
                        + (name.startsWith("scan") ? "scanner" : "helm"),
                    "{\"metadata\": {\"name\": \"%s\" %s} %s}".formatted(name, metadata, rest)));
    return owner(
        made.get("apiVersion").asString(),
        made.get("kind").asString(),
        name,
        made.at("/metadata/uid").asString());
  }

  private static String owner(String apiVersion, String kind, String name, String uid) {
    return ", \"ownerReferences\": [{\"apiVersion\": \"%s\", \"kind\": \"%s\", \"name\": \"%s\", \"uid\": \"%s\", \"controller\": true}]"
        .formatted(apiVersion, kind, name, uid);
  }

  private static String workload(int replicas) {
    return ", \"spec\": {\"replicas\": %d, \"selector\": {\"matchLabels\": {\"app\": \"a\"}}, %s}"
        .formatted(replicas, TEMPLATE.formatted("Always"));
  }

  private static void pod(String name, String owner, String phase) {
    create(
        "pods", name, owner, ", \"spec\": {\"containers\": [{\"name\": \"a\", \"image\": \"a\"}]}");
    api.send(
        "PATCH",
        "/api/v1/namespaces/shop/pods/" + name + "/status?fieldManager=kubelet",
        "{\"status\": {\"phase\": \"" + phase + "\"}}");
  }

  private static String job(String name, boolean failed) {
    String job =
        create("batch/v1/jobs", name, "", ", \"spec\": {" + TEMPLATE.formatted("Never") + "}");
    if (failed) {
      api.send(
          "PATCH",
          "/apis/batch/v1/namespaces/shop/jobs/" + name + "/status",
          """
          {"status": {"startTime": "2026-01-01T00:00:00Z", "conditions": [{"type": "FailureTarget", "status": "True"}, {"type": "Failed", "status": "True"}]}}\
          """);
    }
    return job;
  }

  @BeforeAll
  static void fill(Etcd store, ApiServer server) {
    etcd = store;
    api = server;
    api.kubectl("create", "namespace", "shop");
    api.apply(
        """
        {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: scanreports.example.com},
         spec: {group: example.com, scope: Namespaced, names: {plural: scanreports, kind: ScanReport, shortNames: [scanr]},
           versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
        """);
    api.kubectl("wait", "--for=condition=Established", "crd", "--all");
    String web = create("apps/v1/deployments", "web", "", workload(1));
    for (int revision = 1; revision <= 7; revision++) {
      String set =
          create(
              "apps/v1/replicasets",
              "web-" + revision,
              web
                  + ", \"annotations\": {\"deployment.kubernetes.io/revision\": \""
                  + revision
                  + "\"}",
              workload(revision == 7 ? 1 : 0));
      if (revision == 2 || revision == 7) {
        pod("web-" + revision + "-pod", set, "Running");
      }
    }
    for (int n = 0; n < REPORTS; n++) {
      create(
          "example.com/v1/scanreports",
          "scan-" + n,
          n < 5 ? owner("v1", "Pod", "gone", "0-" + n) : web,
          ", \"apiVersion\": \"example.com/v1\", \"kind\": \"ScanReport\", \"results\": \""
              + "x".repeat(4000)
              + "\"");
    }
    for (int version = 1; version <= 12; version++) {
      create(
          "secrets",
          "sh.helm.release.v1.web.v" + version,
          ", \"labels\": {\"owner\": \"helm\", \"status\": \"%s\"}"
              .formatted(version == 5 ? "deployed" : "failed"),
          ", \"type\": \"helm.sh/release.v1\", \"stringData\": {\"release\": \""
              + SECRET.repeat(500)
              + "\"}");
    }
    pod("done-pod", job("done", true), "Failed");
    pod("stuck-pod", job("stuck", true), "Running");
    pod("busy-pod", job("busy", false), "Succeeded");
    pod("bare", "", "Succeeded");
    create("configmaps", "of-an-unknown-kind", owner("elsewhere.io/v1", "Thing", "far", "1"), "");
    for (String name : List.of("--all", "it's $(true)")) {
      create(
          "rbac.authorization.k8s.io/v1/roles",
          name,
          owner("apps/v1", "Deployment", "web", "an-earlier-uid"),
          "");
    }
    create(
        "rbac.authorization.k8s.io/v1/roles",
        "reader",
        "",
        ", \"rules\": [{\"apiGroups\": [\"*\"], \"resources\": [\"scanreports\", \"secrets\"],"
            + " \"verbs\": [\"list\"]}]");
    api.kubectl("create", "rolebinding", "-n", "shop", "reader", "--role=reader", "--user=jo");
    etcd.etcdctl("snapshot", "save", folder.resolve("full.db").toString());
  }

  private static Run run(String line) {
    Run run =
        Run.line(
            Map.of("KUBECONFIG", api.kubeconfig().toString()),
            line.replace("ETCD", etcd.endpoint())
                .replace("DB", folder.resolve("full.db").toString()));
    assertThat(run.out() + run.err())
        .doesNotContain(
            SECRET, Base64.getEncoder().encodeToString(SECRET.repeat(3).getBytes(UTF_8)));
    return run;
  }

  private static long storedBytes(String prefix) {
    return etcd.sizes().entrySet().stream()
        .filter(key -> key.getKey().startsWith(prefix))
        .mapToLong(Map.Entry::getValue)
        .sum();
  }

  @Test
  @Order(1)
  void oneCommandNamesTheResource() {
    JsonNode report = run("storage -o json").json();
    assertThat(report.get("accuracy").asString()).isEqualTo("estimated");
    assertThat(report.get("alarms").isNull()).isTrue();
    assertThat(report.at("/rows/0/resource").asString()).isEqualTo("scanreports.example.com");
    assertThat(report.at("/rows/0/valueBytes").asLong())
        .isEqualTo(storedBytes("/registry/example.com/"));
  }

  @ParameterizedTest
  @Order(1)
  @ValueSource(strings = {"", " --endpoints ETCD", " --snapshot DB"})
  void oneMoreNamesTheWriterTheOwnerTheFamilyOrTheField(String source) {
    Map<String, String> largest =
        Map.of(
            "writer",
            "/writer scanner",
            "owner",
            "/owner/name web",
            "family",
            "/family scan-*",
            "field",
            "/field results");
    largest.forEach(
        (by, expected) -> {
          JsonNode report = run("storage -o json --by " + by + source).json();
          assertThat(report.at("/rows/0" + expected.replaceFirst(" .*", "")).asString())
              .isEqualTo(expected.replaceFirst(".* ", ""));
          for (String figure : List.of("objects", "keyBytes", "valueBytes", "historyBytes")) {
            assertThat(
                    report
                        .get("rows")
                        .valueStream()
                        .mapToLong(row -> row.get(figure).asLong(0))
                        .sum())
                .as(by + " " + figure)
                .isEqualTo(report.get("totals").get(figure).asLong(0));
          }
        });
    assertThat(
            run("storage -o json --by writer --resource scanr" + source)
                .column("rows", "valueBytes"))
        .containsExactly(String.valueOf(storedBytes("/registry/example.com/")));
    assertThat(run("storage -o json --by writer --resource po" + source).column("rows", "writer"))
        .as("status aside")
        .containsExactly("helm");
  }

  @Test
  @Order(1)
  void aUserWithOneNamespaceGetsItAndNothingThatCouldNotBeChecked() {
    JsonNode report = run("storage -n shop --as jo -o json").json();
    assertThat(report.get("complete").asBoolean()).isFalse();
    assertThat(report.get("rows").findValuesAsString("resource"))
        .containsExactly("scanreports.example.com", "secrets");
    Run waste = run("storage waste -n shop --as jo -o json");
    assertThat(waste.column("waste", "code")).containsExactly("HelmHistory");
    assertThat(waste.column("withheld", "code")).containsExactly("OwnerUnknown");
    assertThat(waste.json().at("/waste/0/commands/0").asString()).contains("\"Orphan\"", "--as=jo");
  }

  @Test
  @Order(2)
  void thePrintedCommandsDeleteWhatWasCountedAndNothingElse() throws Exception {
    JsonNode waste = run("storage waste -o json").json();
    assertThat(run("storage waste -o json --snapshot DB").json().get("reclaimableBytes"))
        .isEqualTo(waste.get("reclaimableBytes"));
    Map<String, Integer> gone = new TreeMap<>(etcd.sizes());
    String script =
        waste.findValues("commands").stream()
            .flatMap(JsonNode::valueStream)
            .map(JsonNode::asString)
            .collect(joining("\n"));
    ProcessBuilder shell = new ProcessBuilder("bash", "-ec", script).redirectErrorStream(true);
    shell
        .environment()
        .put("PATH", Path.of(Programs.require("kubectl")).getParent() + ":/usr/bin:/bin");
    shell.environment().put("HOME", folder.toString());
    shell.environment().put("KUBECONFIG", api.kubeconfig().toString());
    Process process = shell.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();

    gone.keySet().removeAll(etcd.sizes().keySet());
    assertThat(
            gone.keySet().stream()
                .map(key -> key.replaceFirst(".*/(shop/)(sh.helm.release.v1.)?", "")))
        .containsExactlyInAnyOrder(
            "web.v1",
            "web.v2",
            "web.v3",
            "web.v4",
            "web.v6",
            "web.v7",
            "web.v8",
            "web.v9",
            "web-1",
            "web-3",
            "web-4",
            "done",
            "done-pod",
            "bare",
            "scan-0",
            "scan-1",
            "scan-2",
            "scan-3",
            "scan-4",
            "--all",
            "it's $(true)");
    assertThat(waste.get("reclaimableBytes").asInt())
        .isEqualTo(gone.values().stream().mapToInt(Integer::intValue).sum());
    assertThat(run("storage waste").out()).contains("Nothing was found");
  }

  @Test
  @Order(3)
  void whatIsEncryptedOrDamagedGetsARowThatSaysSo() {
    etcd.put(
        "/registry/podtemplates/shop/locked".getBytes(UTF_8),
        ("k8s:enc:aescbc:v1:key:" + SECRET).getBytes(UTF_8));
    etcd.put("/registry/podtemplates/shop/torn".getBytes(UTF_8), SECRET.getBytes(UTF_8));
    assertThat(
            run("storage --endpoints ETCD --by field --resource podtemplates -o json")
                .column("rows", "unreadable"))
        .containsExactly("encrypted", "undecodable");
    assertThat(run("storage waste --endpoints ETCD -o json").json().get("complete").asBoolean())
        .isFalse();
  }
}
