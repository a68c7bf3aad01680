package dev.plimsoll.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** {@code check} under the real controllers and scheduler: first healthy, and then with faults. */
@RealServers({"etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl"})
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CheckCommandTest {
  private static final String NO_SURGE =
      "strategy: {rollingUpdate: {maxSurge: 0, maxUnavailable: 1}},";
  private static final String ONLY_SURGE =
      "strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}},";

  @TempDir static Path folder;
  private static ApiServer api;
  private static Etcd etcd;
  private static SteppedKubelets kubelets;

  @BeforeAll
  static void fill(ApiServer server, Etcd store) {
    api = server;
    etcd = store;
    kubelets = new SteppedKubelets(api);
    api.startControllers();
    api.startScheduler();
    kubelets.addNode("a", "general", 16);
    kubelets.addNode("b", "general", 16);
    kubelets.addNode("tight", "tight", 2);
    kubelets.addNode("lone", "lone", 4);
    api.apply(
        namespace("shop")
            + healthy("v1")
            + quota("shop", "requests.cpu: 6")
            + budget("shop", "web", "maxUnavailable: 1")
            + """
            ---
            {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: read, namespace: shop},
             rules: [{apiGroups: ['*'], resources: ['*'], verbs: [list, watch]}]}
            ---
            {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: read, namespace: shop},
             roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: read}, subjects: [{kind: User, name: tenant}]}
            """);
    settle(() -> isRolledOut("shop"));
  }

  /** The pods of api fill their node, so each new one waits for an old one to end. */
  private static String healthy(String image) {
    return workload("Deployment", "shop", "web", "replicas: 4,", image, "100m", "general")
        + workload("Deployment", "shop", "api", "replicas: 2, " + NO_SURGE, image, "1", "tight")
        + workload(
            "StatefulSet", "shop", "db", "replicas: 2, serviceName: db,", image, "100m", "general")
        + workload("DaemonSet", "shop", "agent", "", image, "10m", "general");
  }

  private static String workload(
      String kind,
      String namespace,
      String name,
      String spec,
      String image,
      String cpu,
      String pool) {
    return """
    ---
    {apiVersion: apps/v1, kind: %s, metadata: {name: %s, namespace: %s},
     spec: {%s selector: {matchLabels: {app: %2$s}}, template: {metadata: {labels: {app: %2$s}},
       spec: {nodeSelector: {pool: %s}, containers: [{name: app, image: %s, resources: {requests: {cpu: '%s'}, limits: {memory: 64Mi}}}]}}}}
    """
        .formatted(kind, name, namespace, spec, pool, image, cpu);
  }

  private static String deployment(String namespace, int replicas, String image, String cpu) {
    return workload(
        "Deployment",
        namespace,
        "app",
        "replicas: " + replicas + ", " + ONLY_SURGE,
        image,
        cpu,
        "general");
  }

  private static String namespace(String name) {
    return "---\n{apiVersion: v1, kind: Namespace, metadata: {name: " + name + "}}\n";
  }

  private static String quota(String namespace, String hard) {
    return "---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: team, namespace: %s}, spec: {hard: {%s}}}\n"
        .formatted(namespace, hard);
  }

  private static String budget(String namespace, String app, String bound) {
    return "---\n{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: %s, namespace: %s}, spec: {%s, selector: {matchLabels: {app: %1$s}}}}\n"
        .formatted(app, namespace, bound);
  }

  private static void settle(BooleanSupplier done) {
    await()
        .atMost(Duration.ofMinutes(2))
        .pollInSameThread()
        .until(
            () -> {
              kubelets.step();
              return done.getAsBoolean();
            });
  }

  private static JsonNode items(String path) {
    return JsonMapper.shared().readTree(api.get(path)).get("items");
  }

  private static boolean isRolledOut(String namespace) {
    for (String type : List.of("deployments", "statefulsets", "daemonsets")) {
      for (JsonNode one : items("/apis/apps/v1/namespaces/" + namespace + "/" + type)) {
        List<String> counts =
            type.equals("daemonsets")
                ? List.of("numberReady", "updatedNumberScheduled")
                : List.of("replicas", "readyReplicas", "updatedReplicas");
        int wanted = one.at("/spec/replicas").asInt(2);
        if (!one.at("/status/observedGeneration").equals(one.at("/metadata/generation"))
            || counts.stream()
                .anyMatch(count -> one.get("status").path(count).asInt(0) != wanted)) {
          return false;
        }
      }
    }
    return items("/api/v1/namespaces/" + namespace + "/pods")
        .findValues("deletionTimestamp")
        .isEmpty();
  }

  private static Run check(String flags) {
    return Run.line(Map.of("KUBECONFIG", api.kubeconfig().toString()), ("check " + flags).strip());
  }

  private static Run gate(String manifests, String flags) throws IOException {
    return check(
        "--live --new -f "
            + Files.writeString(folder.resolve("chart.yaml"), manifests)
            + " "
            + flags);
  }

  private static JsonNode json(Run run) {
    assertThat(run.out()).as(run.err()).isNotEmpty();
    return JsonMapper.shared().readTree(run.out());
  }

  private static List<String> found(Run run) {
    return json(run)
        .get("findings")
        .valueStream()
        .map(
            one ->
                "%s %s/%s"
                    .formatted(
                        one.get("code").asString(),
                        one.at("/object/namespace").asString(""),
                        one.at("/object/name").asString()))
        .toList();
  }

  @Test
  @Order(1)
  void aHealthyClusterGetsOneLineAndNoSecretIsRead() {
    Run run = check("");
    assertThat(run.out())
        .hasLineCount(1)
        .contains("No problems", "4 nodes", "4 workloads", "1 budget", "1 quota", "Skipped: etcd");
    assertThat(run.err()).isEmpty();
    assertThat(run.status()).isZero();
    assertThat(check("-o json").column("sources", "name"))
        .anyMatch(name -> name.contains("Pod"))
        .noneMatch(name -> name.matches("(?i).*(secret|storage).*"));
  }

  @Test
  @Order(2)
  void anOrdinaryRolloutHasNoFindingAtAnyStep() {
    api.apply(healthy("v2"));
    List<String> seen = new ArrayList<>();
    settle(
        () -> {
          Run run = check("--fail-on warning");
          assertThat(run.status()).as(run.out() + run.err()).isZero();
          seen.add(run.out());
          return isRolledOut("shop");
        });
    assertThat(seen).anyMatch(line -> line.contains("still starting"));
  }

  @Test
  @Order(3)
  void eachFaultOfAChangeIsOneFindingAtItsLine() throws IOException {
    String harmless = healthy("v3");
    assertThat(gate(harmless, "--fail-on warning").status()).isZero();
    Map<String, String> changes =
        Map.of(
            "Unschedulable shop/api",
                workload(
                    "Deployment", "shop", "api", "replicas: 3, " + NO_SURGE, "v2", "1", "tight"),
            "RolloutBlocked shop/api",
                workload(
                    "Deployment", "shop", "api", "replicas: 2, " + ONLY_SURGE, "v3", "1", "tight"),
            "QuotaExceeded shop/new",
                workload("Deployment", "shop", "new", "replicas: 5,", "v1", "1", "general"),
            "DrainBlocked shop/web", budget("shop", "web", "minAvailable: 4"));
    for (Map.Entry<String, String> change : changes.entrySet()) {
      Run run = gate(namespace("shop") + change.getValue(), "-o json");
      assertThat(found(run)).containsExactly(change.getKey());
      assertThat(json(run).at("/findings/0/line").asInt()).isEqualTo(4);
      assertThat(run.status()).isOne();
    }
    String full = changes.get("Unschedulable shop/api");
    assertThat(gate(full, "-o github").out())
        .startsWith("::error ")
        .contains("chart.yaml", "line=2");
    assertThat(json(gate(full, "-o sarif")).findValuesAsString("ruleId"))
        .containsExactly("Unschedulable");
    assertThat(found(gate(full.replace(", namespace: shop", ""), "-n shop -o json")))
        .containsExactly("Unschedulable shop/api");
    Run accepted =
        gate(
            full.replace(
                "namespace: shop",
                "namespace: shop, annotations: {plimsoll.dev/ignore: Unschedulable}"),
            "-o json");
    assertThat(accepted.json().get("silenced").asInt()).isOne();
  }

  @Test
  @Order(4)
  void anOutageNamesWhatItWouldBreak() {
    assertThat(found(check("--lose tight -o json"))).containsExactly("Unschedulable shop/api");
    assertThat(found(check("--lose lone -o json"))).isEmpty();
    assertThat(found(check("--lose tight --add-nodes tight=1 --new -o json")))
        .containsExactly("WorkloadUnavailable shop/api");
    check("--new").assertFailed(2, "--new needs a change");
  }

  @Test
  @Order(5)
  void storageIsJudgedWhenItIsAskedFor() {
    Run run = check("--endpoints " + etcd.endpoint() + " --quota-bytes 100Ki -o json");
    assertThat(run.column("findings", "code")).containsExactly("StorageNearQuota");
    assertThat(check("--endpoints " + etcd.endpoint() + " --quota-bytes 8Gi").out())
        .hasLineCount(1)
        .contains("1 etcd member");
    assertThat(
            Run.line(
                    Map.of(
                        "KUBECONFIG",
                        api.kubeconfig().toString(),
                        "ETCDCTL_ENDPOINTS",
                        etcd.endpoint()),
                    "check")
                .out())
        .contains("Skipped: etcd");
  }

  /** The seed, {@code -Dcheck.seed}, decides the sizes. Each fault has a namespace to itself. */
  @Test
  @Order(6)
  void eachPlantedFaultIsOneFindingFromEverySource() throws IOException {
    Random random = new Random(Long.getLong("check.seed", 1));
    int size = 2 + random.nextInt(3);
    int killed = 6 + random.nextInt(6);
    StringBuilder before = new StringBuilder();
    for (String name :
        List.of("oom", "crash", "image", "room", "quota", "surge", "set", "budget", "node")) {
      before.append(namespace(name));
    }
    api.apply(
        before
            + quota("quota", "pods: 1")
            + quota("surge", "pods: " + size)
            + quota("set", "requests.cpu: 150m"));
    settle(() -> items("/api/v1/resourcequotas").findValues("used").size() == 4);
    api.apply(
        deployment("image", size, "v1", "10m")
            + deployment("surge", size, "v1", "10m")
            + deployment("budget", size, "v1", "10m")
            + workload("Deployment", "node", "app", "replicas: " + size + ",", "v1", "1", "lone")
            + workload(
                "StatefulSet", "node", "db", "replicas: 1, serviceName: db,", "v1", "0", "lone"));
    settle(
        () ->
            List.of("image", "surge", "budget", "node").stream()
                .allMatch(CheckCommandTest::isRolledOut));
    kubelets.fail("lone");
    api.apply(
        deployment("oom", killed, "greedy", "10m")
            + deployment("crash", size, "crashing", "10m")
            + deployment("image", size, "absent", "10m")
            + deployment("room", size, "v1", "64")
            + deployment("quota", size, "v1", "10m")
            + deployment("surge", size, "v2", "10m")
            + workload(
                "StatefulSet",
                "set",
                "app",
                "serviceName: app, replicas: " + size + ",",
                "v1",
                "100m",
                "general")
            + budget(
                "budget", "app", random.nextBoolean() ? "maxUnavailable: 0" : "minAvailable: 100%")
            + workload("Deployment", "shop", "huge", "replicas: 1,", "v1", "3", "tight"));
    List<String> planted =
        List.of(
            "WorkloadUnavailable oom/app",
            "WorkloadUnavailable crash/app",
            "RolloutBlocked image/app",
            "Unschedulable room/app",
            "QuotaExceeded quota/app",
            "QuotaExceeded surge/app",
            "QuotaExceeded set/app",
            "DrainBlocked budget/app",
            "NodeNotReady /lone",
            "Unschedulable shop/huge");
    await()
        .atMost(Duration.ofSeconds(25))
        .pollInSameThread()
        .untilAsserted(
            () -> {
              kubelets.step();
              Run run = check("-o json");
              assertThat(found(run))
                  .containsExactlyInAnyOrderElementsOf(planted)
                  .startsWith(planted.get(0));
              assertThat(json(run).at("/findings/0/pods").asInt()).isEqualTo(killed);
              assertThat(json(run).findValues("consequences").toString())
                  .contains("Unschedulable", "StatefulSet");
              assertThat(found(check("--as tenant -n shop -o json")))
                  .containsExactly("Unschedulable shop/huge");
            });
    assertThat(check("").out())
        .contains("OOMKilled", "limit of 64Mi", "with status 3", "strands " + (size + 1) + " pods");
    assertThat(found(check("-n node -o json"))).containsExactly("NodeNotReady /lone");
    assertThat(json(check("--as tenant -n shop -o json")).get("complete").asBoolean()).isFalse();
    check("--as stranger").assertFailed(3, "forbidden");

    Path dump =
        Files.writeString(
            folder.resolve("dump.json"),
            api.kubectl("get", "no,po,deploy,rs,sts,ds,pdb,quota", "-A", "-o", "json"));
    assertThat(found(Run.of("check", "-f", dump, "-o", "json")))
        .containsExactlyInAnyOrderElementsOf(planted);
    Path snapshot = folder.resolve("snapshot.db");
    etcd.etcdctl("snapshot", "save", snapshot.toString());
    assertThat(found(Run.of("check", "--snapshot", snapshot, "-o", "json")))
        .containsExactlyInAnyOrderElementsOf(planted);

    String same =
        deployment("room", size, "v1", "64")
            + deployment("quota", size, "v1", "10m")
            + deployment("oom", killed, "greedy", "10m");
    assertThat(found(gate(same, "-o json"))).isEmpty();
    assertThat(found(gate(deployment("room", size + 1, "v1", "64"), "-o json")))
        .containsExactly("Unschedulable room/app");
  }
}
