package dev.plimsoll.cli;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.collect.Sets;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.Child;
import dev.plimsoll.testkit.tools.Jar;
import dev.plimsoll.testkit.tools.Programs;
import dev.plimsoll.testkit.tools.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Runs what {@code storage waste} prints. Two clusters share a kubeconfig: prod has controllers,
 * and staging keeps its pods in an etcd of their own. {@code -Dwaste.seed} makes other clusters.
 */
@RealServers({"etcd", "etcdctl", "kube-apiserver", "kube-controller-manager", "kubectl", "helm"})
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class WasteCommandsTest {
  private static final Random RANDOM = new Random(Long.getLong("waste.seed", 21));
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @TempDir static Path folder;
  @AutoClose private static Etcd stagingEtcd;
  @AutoClose private static Etcd podsEtcd;
  @AutoClose private static ApiServer staging;
  private static Etcd prodEtcd;
  private static ApiServer prod;
  private static Path kubeconfig;
  private static Path example;

  @BeforeAll
  static void start(Etcd etcd, ApiServer server) throws IOException {
    prodEtcd = etcd;
    prod = server;
    stagingEtcd = Etcd.builder().start();
    podsEtcd = Etcd.builder().start();
    staging = ApiServer.start(stagingEtcd, "--etcd-servers-overrides=/pods#" + podsEtcd.endpoint());
    for (ApiServer api : List.of(prod, staging)) {
      api.apply(WasteMaker.definition("Scan", true) + WasteMaker.definition("Retired", false));
      api.kubectl("wait", "--for=condition=Established", "crd/scans.example.com");
    }
    prod.startControllers();
    example =
        Jar.of(Path.of("../../examples/plugin/target/classes"))
            .writeTo(folder.resolve("example.jar"));
    Path both = Files.createDirectories(folder.resolve("it's mine/.kube"));
    Files.writeString(
        both.resolve("prod"), Files.readString(prod.kubeconfig()).replaceAll("\\btest\\b", "prod"));
    Files.writeString(
        both.resolve("staging"),
        Files.readString(staging.kubeconfig()).replaceAll("\\btest\\b", "staging"));
    kubeconfig = both.resolve("config");
    Files.writeString(
        kubeconfig, shell("cd it*/.kube && KUBECONFIG=prod:staging kubectl config view --flatten"));
  }

  /** Whatever is not aimed goes to staging. */
  private static String shell(String script) {
    return Child.run(
        List.of(
            "env",
            "-C",
            folder.toString(),
            "PATH=" + Path.of(Programs.require("kubectl")).getParent() + ":/usr/bin:/bin",
            "HOME=" + folder,
            "KUBECONFIG=" + staging.kubeconfig(),
            "sh",
            "-e"),
        script,
        PATIENCE);
  }

  private static Run waste(String context, String flags) {
    return Run.in(
        Map.of(),
        Stream.concat(
                Stream.of("storage", "waste", "--kubeconfig", kubeconfig),
                Stream.of(
                    ((context.isEmpty() ? "" : "--context " + context + " ") + flags).split(" ")))
            .toArray());
  }

  private static List<String> commands(Run report) {
    return report.json().findValues("commands").stream()
        .flatMap(JsonNode::valueStream)
        .map(JsonNode::asString)
        .toList();
  }

  private static Map<String, Integer> stored(String namespace) {
    Map<String, Integer> sizes = new TreeMap<>();
    prodEtcd
        .sizes()
        .forEach(
            (key, size) -> {
              if (key.contains("/" + namespace + "/") && !key.contains("/events/")) {
                sizes.put(key.replaceFirst(".*/(\\w+)/" + namespace, "$1"), size);
              }
            });
    return sizes;
  }

  private static void assertOnlyTheseGo(
      String namespace, Map<String, Integer> before, Set<String> waste) {
    assertThat(before).containsKeys(waste.toArray(String[]::new));
    Set<String> rest = Sets.difference(before.keySet(), waste);
    await()
        .atMost(PATIENCE)
        .untilAsserted(() -> assertThat(stored(namespace).keySet()).isEqualTo(rest));
  }

  @Test
  @Order(1)
  void theCommandsFreeWhatWasPromisedInTheClusterThatWasCurrent() throws IOException {
    Set<String> waste = new WasteMaker(prod, "quiet", folder, RANDOM).fill();
    Map<String, Integer> before = stored("quiet");
    assertThat(waste("", "-n quiet --older-than 1d -o json").column("withheld", "code"))
        .contains("TooRecent");
    assertThat(commands(waste("", "-n quiet --older-than 1d -o json"))).isEmpty();

    Run report = waste("", "-n quiet -o json");
    shell("kubectl config --kubeconfig it*/.kube/config use-context staging");
    shell(String.join("\n", commands(report)));

    assertOnlyTheseGo("quiet", before, waste);
    assertThat(report.json().get("reclaimableBytes").asInt())
        .isEqualTo(waste.stream().mapToInt(before::get).sum());
    assertThat(report.column("waste", "objects").stream().mapToInt(Integer::parseInt).sum())
        .isEqualTo(waste.size());
    assertThat(report.column("withheld", "code"))
        .containsExactlyInAnyOrder("Managed", "Owned", "Finalizer");
    assertThat(report.json().get("cluster").toString())
        .isEqualTo("{\"context\":\"prod\",\"server\":\"" + prod.url() + "\"}");
  }

  @Test
  @Order(2)
  void theScriptSkipsWhatHasComeBackIntoUse() throws IOException {
    WasteMaker busy = new WasteMaker(prod, "busy", folder, RANDOM);
    busy.fill();
    Run script = waste("prod", "-n busy -o script");
    int commands = commands(waste("prod", "-n busy -o json")).size();
    Set<String> waste = busy.reuseSome();
    Map<String, Integer> before = stored("busy");

    String said = shell(script.out());

    assertOnlyTheseGo("busy", before, waste);
    long deleted = waste.stream().filter(key -> !key.startsWith("scans/")).count();
    assertThat(said)
        .contains(
            "jobs/plain-0: it has changed",
            "release.v1.app.v1: it has changed",
            "it is gone already")
        .endsWith(
            "Deleted %d, skipped %d and failed on 0 of %d objects.\n"
                .formatted(deleted, commands - deleted, commands));
  }

  @Test
  @Order(3)
  void aBackupsScriptRunsOnlyAgainstItsOwnCluster() {
    prod.kubectl("create", "configmap", "old");
    prod.kubectl("label", "configmap", "old", "example.com/expires=2020-01-01");
    Path backup = folder.resolve("prod.db");
    prodEtcd.etcdctl("snapshot", "save", backup.toString());
    String script =
        Run.of(
                "--plugin-dir",
                example,
                "storage",
                "waste",
                "-n",
                "default",
                "--snapshot",
                backup,
                "-o",
                "script")
            .out();

    assertThatThrownBy(() -> shell(script)).hasMessageContaining("aimed at another cluster");
    assertThat(shell("set -- --kubeconfig it*/.kube/prod\n" + script)).contains("Deleted 1,");
    assertThat(stored("default")).doesNotContainKey("configmaps/old");
  }

  @Test
  @Order(4)
  void aPluginsRuleMayListObjectsAndPassesTheSameGuardsBehindAProxysPath() throws IOException {
    prod.apply(
        """
        {apiVersion: v1, kind: List, items: [
          {apiVersion: v1, kind: ConfigMap, metadata: {name: free, labels: {example.com/expires: "2020-01-01"}}},
          {apiVersion: v1, kind: ConfigMap, metadata: {name: held, labels: {example.com/expires: "2020-01-01"}, finalizers: [example.com/hold]}}]}
        """);
    int port = Scratch.freePort();
    String url = "http://127.0.0.1:" + port + "/k8s/clusters/c1";
    Path proxied =
        Files.writeString(
            folder.resolve("proxied"),
            "current-context: a\ncontexts: [{name: a, context: {cluster: a}}]\nclusters: [{name: a, cluster: {server: '%s'}}]"
                .formatted(url));
    try (Child proxy =
        Child.start(
            List.of(
                Programs.require("kubectl"),
                "--kubeconfig=" + prod.kubeconfig(),
                "proxy",
                "--port=" + port,
                "--api-prefix=/k8s/clusters/c1/"),
            folder.resolve("proxy.log"))) {
      proxy.awaitReady(() -> shell("kubectl --kubeconfig proxied get namespace default"));
      Run report =
          Run.of(
              "--plugin-dir",
              example,
              "storage",
              "waste",
              "-n",
              "default",
              "--kubeconfig",
              proxied,
              "-o",
              "json");
      assertThat(report.column("withheld", "code")).containsExactly("Finalizer");
      shell(String.join("\n", commands(report)));
    }
    assertThat(stored("default"))
        .containsKey("configmaps/held")
        .doesNotContainKey("configmaps/free");

    Run direct =
        Run.of(
            "--plugin-dir",
            example,
            "storage",
            "waste",
            "--endpoints",
            prodEtcd.endpoint(),
            "-o",
            "json");
    assertThat(direct.json().get("complete").asBoolean()).isFalse();
    assertThat(direct.column("withheld", "code")).contains("Managed");
    assertThat(direct.err()).contains("objects cannot be listed from etcd");
  }

  @Test
  @Order(5)
  void oneEtcdOfTwoOffersNothing() {
    WasteMaker maker = new WasteMaker(staging, "split", folder, RANDOM);
    String job = maker.create("batch/v1", "Job", "done", "", WasteMaker.JOB);
    staging.send(
        "PATCH",
        "/apis/batch/v1/namespaces/split/jobs/done/status",
        """
        {"status": {"startTime": "2026-01-01T00:00:00Z", "conditions": [{"type": "FailureTarget", "status": "True"}, {"type": "Failed", "status": "True"}]}}
        """);
    maker.create("v1", "Pod", "still-running", job, WasteMaker.POD);

    for (Etcd etcd : List.of(stagingEtcd, podsEtcd)) {
      Run report = Run.of("storage", "waste", "--endpoints", etcd.endpoint(), "-o", "json");
      assertThat(commands(report)).isEmpty();
      assertThat(report.column("withheld", "code"))
          .containsExactly(etcd.equals(podsEtcd) ? "OwnerUnknown" : "DependentsUnknown");
    }
    assertThat(waste("staging", "-n split -o json").column("withheld", "code"))
        .containsExactly("DependentsInUse");
  }

  @Test
  @Order(6)
  void anOrphanIsWhatTheGarbageCollectorDeletes() {
    WasteMaker maker = new WasteMaker(staging, "orphans", folder, RANDOM);
    String live = maker.create("v1", "ConfigMap", "live", "", "");
    String leaving = maker.create("apps/v1", "DaemonSet", "leaving", "", WasteMaker.WORKLOAD);
    String gone = WasteMaker.owner("v1", "ConfigMap", "gone", "1");
    List<String> owners =
        List.of(
            live,
            gone,
            WasteMaker.owner("v1", "ConfigMap", "live", "an-earlier-uid"),
            WasteMaker.owner("example.com/v1", "Scan", "gone", "2"),
            WasteMaker.owner("example.com/v2", "Scan", "gone", "3"),
            WasteMaker.owner("example.com/v1", "Retired", "gone", "4"),
            WasteMaker.owner("extensions/v1beta1", "Deployment", "gone", "5"),
            WasteMaker.owner("apps/v1beta2", "DaemonSet", "gone", "6"),
            WasteMaker.owner("v1", "Namespace", "gone", "7"));
    for (int n = 0; n < 3 * owners.size(); n++) {
      String second =
          n < 2 * owners.size()
              ? ""
              : ", " + owners.get(RANDOM.nextInt(owners.size())).replace("true", "false");
      String owner = owners.get(n % owners.size());
      maker.create(
          WasteMaker.RBAC,
          n / owners.size() == 1 ? "ClusterRole" : "Role",
          "case-" + n,
          owner + second,
          "");
    }
    maker.create("v1", "Pod", "case-left-behind", leaving, WasteMaker.POD);
    maker.end("case-left-behind");
    staging.kubectl(
        "delete", "daemonset", "-n", "orphans", "leaving", "--cascade=orphan", "--wait=false");
    maker.create(WasteMaker.RBAC, "Role", "adopted", gone, "");
    maker.create(WasteMaker.RBAC, "Role", "a\\tb", gone, "");
    maker.create(WasteMaker.RBAC, "Role", "a\\\\x09b", "", "");

    List<String> commands = commands(waste("staging", "-o json"));
    staging.kubectl(
        "patch",
        "role",
        "-n",
        "orphans",
        "adopted",
        "--type=merge",
        "-p",
        "{\"metadata\": {\"ownerReferences\": [" + live + "]}}");
    assertThatThrownBy(() -> shell(only(commands, "/adopted "))).hasMessageContaining("(Conflict)");
    shell(only(commands, "/a%09b "));
    assertThat(names("roles")).contains("adopted", "a\\x09b").doesNotContain("a\tb");

    Set<String> before = names("roles,clusterroles,pods");
    staging.startControllers();
    List<String> offered =
        commands.stream()
            .filter(line -> line.contains("/case-"))
            .map(line -> line.replaceFirst(".*/(\\S+) -f -", "$1"))
            .toList();
    assertThat(offered).hasSizeGreaterThan(4);
    await()
        .atMost(PATIENCE)
        .during(Duration.ofSeconds(2))
        .untilAsserted(
            () -> {
              assertThat(names("daemonsets")).isEmpty();
              assertThat(Sets.difference(before, names("roles,clusterroles,pods")))
                  .containsExactlyInAnyOrderElementsOf(offered);
            });
  }

  private static String only(List<String> commands, String part) {
    return commands.stream().filter(command -> command.contains(part)).findFirst().orElseThrow();
  }

  private static Set<String> names(String resources) {
    return new JsonMapper()
        .readTree(staging.kubectl("get", resources, "-n", "orphans", "-o", "json"))
        .get("items")
        .valueStream()
        .map(item -> item.at("/metadata/name").asString())
        .collect(toSet());
  }
}
