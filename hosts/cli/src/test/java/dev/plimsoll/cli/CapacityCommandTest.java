package dev.plimsoll.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.Jar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The capacity reports on files, and on a server that holds the same objects. */
class CapacityCommandTest {
  private static final Path CLUSTER = Path.of("src/test/resources/capacity.yaml");
  private static final long CORE = 1_000_000_000L;
  private static final long GIB = 1L << 30;

  private static final String NO_QUOTA =
      object("ResourceQuota", "namespace: shop, name: compute", "spec: {}");

  @TempDir Path folder;

  private static Run run(String line) {
    return Run.line(Map.of(), line + " -f " + CLUSTER);
  }

  /** Runs a line on the cluster with more objects, which replace those of the same name. */
  private Run runWith(String line, String... objects) throws IOException {
    Path more =
        Files.writeString(folder.resolve("more.yaml"), "---\n" + String.join("\n---\n", objects));
    return Run.line(Map.of(), line + " -o json -f " + CLUSTER + " -f " + more);
  }

  private static String object(String kind, String metadata, String rest) {
    return "{apiVersion: v1, kind: %s, metadata: {%s}, %s}".formatted(kind, metadata, rest);
  }

  private static String pod(String name, String spec) {
    return object("Pod", "namespace: shop, name: " + name, "spec: {" + spec + "}");
  }

  private static JsonNode named(JsonNode rows, String name) {
    return rows.valueStream()
        .filter(row -> row.get("name").asString("").equals(name))
        .findFirst()
        .orElseThrow();
  }

  private static List<String> codes(JsonNode pod) {
    return pod.get("reasons").findValuesAsString("code");
  }

  @Test
  void aPoolHasTheRoomOfItsUsableNodesAndThePodsOfAll() {
    Run run = run("capacity -o json");
    assertThat(run.column("groups", "name")).containsExactly("general", "training", "null");
    assertThat(run.column("groups", "usableNodes")).containsExactly("2", "1", "0");
    JsonNode general = run.json().at("/groups/0");
    assertThat(general.get("nodes").asInt()).isEqualTo(3);
    assertThat(general.at("/resources/cpu/allocatable").asLong()).isEqualTo(8 * CORE);
    assertThat(general.at("/resources/cpu/requests").asLong()).isEqualTo(4_200_000_000L);
    assertThat(general.at("/resources/cpu/unrequested").asLong()).isEqualTo(4_800_000_000L);
    assertThat(general.at("/resources/cpu/used").isNull()).isTrue();
    assertThat(general.get("largestPods").findValuesAsString("node")).containsExactly("a", "b");
    assertThat(general.at("/resources/memory/largestRequest").asLong()).isEqualTo(6 * GIB);

    JsonNode gpus = run.json().at("/groups/1/resources/nvidia.com~1gpu");
    assertThat(gpus.get("unrequested").asInt()).isOne();
    assertThat(gpus.get("largestRequest").asInt()).as("its node has no slot left").isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "zone | east west null",
        "node-label:karpenter.sh/nodepool | training null",
        "namespace | idle ml shop",
        "label:team | platform retail null",
        "workload | ml/DaemonSet/logs ml/Pod/batch ml/Pod/static-down ml/Pod/train"
            + " shop/Deployment/web shop/Pod/debug"
      })
  void groupsAddUpToTheNodes(String by, String names) {
    Run run = run("capacity --usage declared -o json --by " + by);
    assertThat(run.column("groups", "name")).containsExactly(names.split(" "));
    JsonNode total = run("nodes --usage declared -o json").json().get("total");
    for (String figure :
        List.of(
            "/podCount",
            "/resources/cpu/requests",
            "/resources/cpu/used",
            "/resources/memory/limits",
            "/resources/nvidia.com~1gpu/requests")) {
      assertThat(
              run.json()
                  .get("groups")
                  .valueStream()
                  .mapToLong(group -> group.at(figure).asLong(0))
                  .sum())
          .as(figure)
          .isPositive()
          .isEqualTo(total.at(figure).asLong())
          .isEqualTo(run.json().at("/total" + figure).asLong());
    }
  }

  @Test
  void aNamespaceHasItsTightestUnscopedQuotaAndNoRoom() {
    JsonNode groups =
        run("capacity --by namespace -n shop --usage declared -o json").json().get("groups");
    assertThat(groups).hasSize(1);
    JsonNode shop = groups.get(0);
    assertThat(shop.at("/resources/cpu/requestsQuota").asLong()).isEqualTo(4 * CORE);
    assertThat(shop.at("/resources/memory/requestsQuota").asLong()).isEqualTo(8 * GIB);
    assertThat(shop.at("/resources/memory/limitsQuota").asLong()).isEqualTo(16 * GIB);
    assertThat(shop.get("quotas").findValuesAsString("scoped")).containsExactly("false", "true");
    assertThat(shop.at("/resources/cpu/allocatable").isNull()).isTrue();
    assertThat(shop.at("/resources/cpu/usedIsPartial").asBoolean()).isTrue();
  }

  @Test
  void recommendationsInModeOffSaveCpuAndOverflowMemoryInCoresAndGibibytes() {
    Run run = run("capacity --with-vpa -o csv --fail-on error");
    assertThat(run.out().lines())
        .startsWith(
            "name,nodes,usableNodes,podCount,podsWithoutUsage,resource,unit,allocatable,requests,limits,used,"
                + "unrequested,largestRequest,proposedRequests,saved,usedIsPartial,overflows",
            "general,3,2,5,5,cpu,cores,8,4.2,0,,4.8,2.8,2.7,1.5,false,false",
            "general,3,2,5,5,memory,GiB,16,8.5,8,,10.5,6,16.5,-8,false,true");
    assertThat(run.status()).isOne();
    assertThat(run("capacity --with-vpa").out()).contains("general would overflow");
  }

  @Test
  void nodesMarksWhatKeepsPodsOffAndPartialUsage() {
    Run run = run("nodes --usage declared -o json");
    assertThat(run.column("nodes", "ready"))
        .containsExactly("true", "true", "true", "false", "true");
    assertThat(run.column("nodes", "schedulable"))
        .containsExactly("true", "true", "false", "true", "true");
    assertThat(run.json().at("/nodes/4/taints"))
        .hasToString("[{\"key\":\"gpu\",\"value\":null,\"effect\":\"NoSchedule\"}]");
    assertThat(run.json().at("/nodes/0/partialUsage")).hasToString("[\"cpu\"]");
    assertThat(run("nodes --usage declared").out())
        .containsPattern("(?m)^a .* 0\\.2\\+ ")
        .containsPattern("(?m)^c .*Cordoned$")
        .containsPattern("(?m)^down .*NotReady,TooManyPods$")
        .containsPattern("(?m)^gpu .*Tainted$")
        .contains("Usage is not known for 6 of 7 pods");
    Run without = run("nodes --usage none");
    assertThat(without.out() + without.err())
        .contains("Cordoned")
        .doesNotContainIgnoringCase("usage");
  }

  @Test
  void aPendingPodIsJudgedAgainstEveryNamespaceAndItsSmallestChangeWorks() throws IOException {
    Run run = run("capacity pending -n shop -o json");
    JsonNode pod = run.json().at("/pods/0");
    assertThat(run.json().get("complete").asBoolean()).isTrue();
    assertThat(pod.get("fits").asBoolean(true)).isFalse();
    assertThat(pod.at("/reasons/0/code").asString()).isEqualTo("InsufficientMemory");
    assertThat(pod.at("/reasons/0/nodes").asInt()).isEqualTo(3);
    assertThat(pod.get("nearestMiss").asString()).isEqualTo("b");
    assertThat(pod.get("smallestChange").toString()).contains("by 512Mi to 6Gi");
    assertThat(run("capacity pending -n ml").out()).contains("No pod is waiting");

    String smaller =
        pod("report", "containers: [{name: a, resources: {requests: {cpu: 1, memory: 6Gi}}}]");
    assertThat(runWith("capacity pending", smaller).column("pods", "node")).containsExactly("b");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "schedulerName: volcano | null | OtherScheduler",
        "schedulerName: volcano, schedulingGates: [{name: g}] | false | SchedulingGated",
        "resourceClaims: [{name: gpu}] | null | DeviceClaim",
        "resourceClaims: [{name: gpu}], nodeSelector: {no: such} | false | NodeSelector",
        "volumes: [{name: v, persistentVolumeClaim: {claimName: unbound}}] | null | UnboundClaim",
        "volumes: [{name: v, persistentVolumeClaim: {claimName: absent}}] | null | VolumeUnknown",
        "volumes: [{name: v, persistentVolumeClaim: {claimName: bound}}] | false | VolumeLimit",
        "volumes: [{name: v, iscsi: {lun: 1}}] | null | VolumeConflict",
        "overhead: {cpu: 3500m}, priorityClassName: high | null | Preemption",
        "overhead: {cpu: 3500m}, priority: 1, preemptionPolicy: Never | false | InsufficientCpu",
        "overhead: {cpu: 5}, priority: 1 | false | FitsNoNode",
        "overhead: {cpu: lots} | null | Malformed"
      })
  void whatIsNotModelledLeavesTheVerdictOpenOnlyIfItCouldDecide(
      String spec, String fits, String code) throws IOException {
    Run run =
        runWith(
            "capacity pending",
            pod("report", spec),
            object("PersistentVolumeClaim", "namespace: shop, name: unbound", "spec: {}"),
            object(
                "PersistentVolumeClaim", "namespace: shop, name: bound", "spec: {volumeName: v}"),
            object(
                "PersistentVolume",
                "name: v, labels: {topology.kubernetes.io/zone: west}",
                "spec: {csi: {driver: d}}"),
            object("CSINode", "name: b", "spec: {drivers: [{name: d, allocatable: {count: 0}}]}")
                .replace("v1", "storage.k8s.io/v1"));
    assertThat(run.column("pods", "fits")).containsExactly(fits);
    assertThat(run.column("pods", "node")).containsExactly("null");
    assertThat(codes(run.json().at("/pods/0"))).contains(code);
  }

  @Test
  void aPodThatCannotBeReadMakesItsNodeDoubtful() throws IOException {
    Run run =
        runWith(
            "capacity pending",
            pod("small", "nodeSelector: {topology.kubernetes.io/zone: east}"),
            pod("broken", "nodeName: a, overhead: {cpu: lots}"));
    JsonNode small = named(run.json().get("pods"), "small");
    assertThat(small.get("fits").isNull()).isTrue();
    assertThat(codes(small)).containsExactly("PodsUnknown");
    assertThat(run.json().get("complete").asBoolean()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a,c", "node/c --without a", "topology.kubernetes.io/zone=east"})
  void aDrainNamesTheStuckTheBareAndTheBlocked(String nodes) throws IOException {
    Run run = runWith("capacity --without " + nodes, NO_QUOTA);
    assertThat(run.column("pods", "name")).containsExactly("debug", "web-1-a", "web-1-c");
    assertThat(run.column("pods", "node")).containsExactly("null", "b", "b");
    assertThat(run.column("pods", "fits")).containsExactly("false", "true", "true");
    assertThat(codes(run.json().at("/pods/0")))
        .contains("InsufficientMemory", "NodeNotReady", "BarePod");
    assertThat(codes(run.json().at("/pods/1"))).containsExactly("DisruptionBudget");
    assertThat(run.column("findings", "code")).containsExactly("DisruptionBudget", "BarePod");
  }

  @Test
  void aNamespaceThatIsOverItsQuotaGetsNoReplacements() {
    Run run = run("capacity --lose a -o json");
    assertThat(codes(named(run.json().get("pods"), "web-1-a"))).containsExactly("QuotaExceeded");
    assertThat(run.json().at("/workloads/1"))
        .hasToString(
            """
            {"workload":{"apiVersion":"apps/v1","kind":"Deployment","namespace":"shop","name":"web","uid":null},\
            "replicas":2,"surviving":1,"afterwards":1}\
            """);
    assertThat(run("capacity --lose a --fail-on error").status()).isOne();
  }

  @Test
  void aStaticPodStaysAndStuckPodsUseUpTheirBudget() throws IOException {
    assertThat(run("capacity --without down -o json").json().get("pods")).isEmpty();
    String budget =
        object(
                "PodDisruptionBudget",
                "namespace: shop, name: web",
                "spec: {selector: {matchLabels: {app: web}}}, status: {disruptionsAllowed: 1}")
            .replace("v1", "policy/v1");
    assertThat(runWith("capacity --without a,c", budget, NO_QUOTA).column("findings", "code"))
        .containsExactly("BarePod");
    JsonNode stuck = runWith("capacity --without a,b,c", budget, NO_QUOTA).json().get("pods");
    assertThat(codes(named(stuck, "web-1-a"))).doesNotContain("DisruptionBudget");
    assertThat(codes(named(stuck, "web-1-c"))).contains("DisruptionBudget");
  }

  @Test
  void theScenarioFlagsCombineOnEveryReport() throws IOException {
    String flags = " --add-nodes a=2 --lose c --without a --with-vpa";
    Run nodes = runWith("nodes --pods" + flags, NO_QUOTA);
    assertThat(nodes.column("nodes", "name"))
        .containsExactly("a", "a-new-1", "a-new-2", "b", "c", "down", "gpu");
    assertThat(nodes.column("nodes", "schedulable")).startsWith("false", "true", "true");
    assertThat(nodes.json().at("/nodes/1/pods").findValuesAsString("name"))
        .contains("logs-new-0", "report");
    assertThat(nodes.json().at("/nodes/2/resources/memory/requests").asLong()).isEqualTo(7 * GIB);
    assertThat(runWith("capacity --by zone" + flags, NO_QUOTA).column("groups", "usableNodes"))
        .containsExactly("2", "2", "0");
    assertThat(runWith("capacity pending --add-nodes a=1", NO_QUOTA).column("pods", "node"))
        .containsExactly("a-new-1");
    assertThat(run("nodes -o json").column("nodes", "name")).hasSize(5);
  }

  @Test
  void aPluginsRuleGivesThePodsOfItsSchedulerAVerdict() throws IOException {
    Path plugins = Files.createDirectory(folder.resolve("plugins"));
    Jar.of(Path.of("../../examples/plugin/target/classes")).writeTo(plugins.resolve("example.jar"));
    String pod = pod("report", "schedulerName: licensed-scheduler");
    String line = "capacity pending --plugin-dir " + plugins;
    assertThat(codes(runWith(line, pod).json().at("/pods/0"))).contains("Unlicensed");
    String licensed =
        object("Node", "name: e, labels: {example.com/licence: x}", "status: {capacity: {cpu: 1}}");
    assertThat(runWith(line, pod, licensed).column("pods", "node")).containsExactly("e");
  }

  @Test
  void aPoolShowsThatItsSlotsAreTakenAndAVirtualNodeSwampsNoTotal() throws IOException {
    assertThat(run("capacity").out()).contains("training is full, with 1 of 1 pod slots taken.");
    String virtual =
        object(
            "Node", "name: aci, labels: {type: virtual-kubelet}", "status: {capacity: {cpu: 10k}}");
    for (String report : List.of("nodes", "capacity")) {
      assertThat(runWith(report, virtual).json().at("/total/resources/cpu/allocatable"))
          .isEqualTo(run(report + " -o json").json().at("/total/resources/cpu/allocatable"));
    }
    Path alone =
        Files.writeString(
            folder.resolve("alone.yaml"),
            "---\n" + object("Node", "name: a", "status: {capacity: {cpu: 1}}"));
    assertThat(Run.line(Map.of(), "capacity -f " + alone).out()).contains("--by node-label:KEY");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "--by team | node-label:KEY",
        "--by label: | node-label:KEY",
        "-n shop | --by namespace",
        "--without nope | no Node \"nope\"",
        "--without zone=nope | no node matches zone=nope",
        "--without =a | cannot read the selector",
        "--without , | name a node",
        "--lose nope | no Node \"nope\"",
        "--add-nodes a | is not a node and a count",
        "--add-nodes a=0 | is not a node and a count",
        "--add-nodes a=5001 | the limit is 5,000",
        "--without a -l a=b | take a selector of their own"
      })
  void aMistakeIsNamed(String flags, String message) {
    run("capacity " + flags).assertFailed(2, message);
  }

  @Test
  @Tag("slow")
  void gaugesAreBoundedAndStillAddUp() throws IOException {
    String nodes =
        IntStream.range(0, 80)
            .mapToObj(
                i ->
                    object(
                        "Node",
                        "name: n%d, labels: {agentpool: p%1$d}".formatted(i),
                        "status: {capacity: {cpu: 1, example.com/r%d: 1}}".formatted(i)))
            .collect(joining("\n---\n", "---\n", ""));
    try (Served served =
        new Served(
            Map.of(),
            "--enable",
            "nodes",
            "-f",
            Files.writeString(folder.resolve("nodes.yaml"), nodes))) {
      List<String> series =
          await()
              .atMost(Duration.ofMinutes(1))
              .until(
                  () ->
                      served
                          .get("metrics", "/metrics")
                          .lines()
                          .filter(line -> line.startsWith("plimsoll_pool_"))
                          .toList(),
                  lines -> !lines.isEmpty());
      assertThat(series).filteredOn(line -> line.startsWith("plimsoll_pool_nodes")).hasSize(51);
      assertThat(series)
          .contains("plimsoll_pool_allocatable{pool=\"(other)\",resource=\"cpu\"} 30.0");
      assertThat(
              series.stream()
                  .filter(line -> line.contains("resource="))
                  .map(line -> line.replaceAll(".*resource=|}.*", ""))
                  .distinct())
          .hasSize(12);
    }
  }

  @Test
  @RealServers({"etcd", "kube-apiserver", "kubectl"})
  void aServerAnswersAsFilesDoAndADeniedTypeSpoilsOnlyItsPart(ApiServer api) throws IOException {
    api.apply(
        """
        {apiVersion: v1, kind: Namespace, metadata: {name: shop}}
        ---
        {apiVersion: v1, kind: Node, metadata: {name: a}, status: {capacity: {cpu: 4, pods: 9}}}
        ---
        {apiVersion: v1, kind: Node, metadata: {name: b}, spec: {unschedulable: true}, status: {capacity: {cpu: 4, pods: 9}}}
        ---
        {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: all, namespace: shop}, spec: {maxUnavailable: 0, selector: {}}}
        ---
        """
            + pod(
                "web",
                "nodeName: b, containers: [{name: a, image: a, resources: {limits: {cpu: 1}}}]"));
    api.send(
        "PATCH",
        "/api/v1/namespaces/shop/pods/web/status",
        "{\"status\": {\"phase\": \"Running\"}}");
    api.send(
        "PATCH",
        "/apis/policy/v1/namespaces/shop/poddisruptionbudgets/all/status",
        "{\"status\": {\"observedGeneration\": 1}}");
    api.kubectl("create", "quota", "compute", "-n", "shop", "--hard=cpu=2");
    api.kubectl("create", "clusterrole", "jo", "--verb=list,watch", "--resource=nodes,pods");
    api.kubectl("create", "clusterrolebinding", "jo", "--clusterrole=jo", "--user=jo");
    Map<String, String> live = Map.of("KUBECONFIG", api.kubeconfig().toString());
    Path dump =
        Files.writeString(
            folder.resolve("dump.json"),
            api.kubectl("get", "ns,no,po,quota,pdb", "-A", "-o", "json"));

    for (String line : List.of("capacity", "capacity --by namespace", "capacity --without b")) {
      assertThat(Run.line(live, line + " --usage none").out())
          .isNotEmpty()
          .isEqualTo(Run.line(Map.of(), line + " --usage none -f " + dump).out());
    }
    assertThat(codes(Run.line(live, "capacity --without b -o json").json().at("/pods/0")))
        .contains("DisruptionBudget");
    assertThatThrownBy(
            () ->
                api.send(
                    "POST",
                    "/api/v1/namespaces/shop/pods/web/eviction",
                    "{\"apiVersion\": \"policy/v1\", \"kind\": \"Eviction\", \"metadata\":"
                        + " {\"name\": \"web\"}}"))
        .hasMessageContaining("429");

    try (Served served =
        new Served(live, "--enable", "nodes", "--as", "jo", "--set", "usage.source=none")) {
      JsonNode pools = served.api("capacity");
      assertThat(pools.get("complete").asBoolean()).isTrue();
      assertThat(served.api("status").get("sources").findValuesAsString("name"))
          .contains("Node", "Pod")
          .doesNotContain("ResourceQuota", "PodDisruptionBudget.policy", "Namespace");
      JsonNode namespaces = served.api("capacity?by=namespace");
      assertThat(namespaces.get("complete").asBoolean()).isFalse();
      assertThat(namespaces.at("/groups/0/quotas").isNull()).isTrue();
      assertThat(namespaces.at("/groups/0/resources/cpu/requests").asLong()).isEqualTo(CORE);
      JsonNode moved = served.api("capacity?without=b").at("/pods/0");
      assertThat(moved.get("node").asString()).isEqualTo("a");
      assertThat(codes(moved)).contains("BudgetUnknown");
      assertThat(served.get("health", "/readyz")).isEqualTo("ok\n");
    }
  }
}
