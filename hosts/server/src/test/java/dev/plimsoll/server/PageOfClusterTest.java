package dev.plimsoll.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.server.PlimsollServer.Port;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.Browser;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** From what is wrong to the object and the command, in Chromium, on a real API server. */
@RealServers({"etcd", "kube-apiserver", "kubectl", "chromium"})
class PageOfClusterTest {
  private static final int BROKEN_VPAS = 101;
  private static final String OBJECTS =
      """
      {apiVersion: v1, kind: Node, metadata: {name: gpu-1, labels: {karpenter.sh/nodepool: training}},
       status: {conditions: [{type: Ready, status: "True"}], capacity: &room {cpu: 4, memory: 8Gi, pods: 110, nvidia.com/gpu: 2}, allocatable: *room}}
      ---
      {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: 2, selector: {matchLabels: {app: db}},
       template: {metadata: {labels: {app: db}}, spec: {containers: [{name: main, image: a}]}}}}
      ---
      {apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: db-sizer},
       spec: {targetRef: {apiVersion: apps/v1, kind: StatefulSet, name: db}, updatePolicy: {updateMode: "Off"}},
       status: {recommendation: {containerRecommendations: [{containerName: main, target: {cpu: 1500m, memory: 1Gi}}]}}}
      ---
      {apiVersion: v1, kind: Pod, metadata: {name: giant}, spec: {containers: [{name: a, image: a, resources: {requests: {memory: 64Gi}}}]}}
      ---
      {apiVersion: v1, kind: Pod, metadata: {name: done}, spec: {nodeName: a, containers: [{name: a, image: a}]}}
      """;
  private static final String POD =
      """
      ---
      {apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {app: db}, annotations: {%s},
        ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: %s, controller: true}]},
       spec: {nodeName: gpu-1, containers: [{name: main, image: a, resources: {requests: {cpu: 1, memory: 1Gi}, limits: {%s}}}]}}
      """;

  private static FaultyCluster cluster;
  private static PlimsollServer server;
  private static Browser browser;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    cluster = new FaultyCluster(folder, 1);
    cluster.api.apply(OBJECTS);
    String uid = cluster.api.kubectl("get", "sts", "db", "-o", "jsonpath={.metadata.uid}");
    cluster.api.apply(
        POD.formatted("db-0", "kwok.x-k8s.io/usage-cpu: 600m", uid, "nvidia.com/gpu: 1")
            + POD.formatted("db-1", "", uid, ""));
    cluster.api.send(
        "PATCH",
        "/api/v1/namespaces/default/pods/done/status",
        "{\"status\": {\"phase\": \"Succeeded\"}}");
    for (int n = 1; n <= BROKEN_VPAS; n++) {
      cluster.api.send(
          "POST",
          "/apis/autoscaling.k8s.io/v1/namespaces/kube-public/verticalpodautoscalers",
          """
          {"apiVersion": "autoscaling.k8s.io/v1", "kind": "VerticalPodAutoscaler", "metadata": {"name": "stray-%03d"},
           "spec": {"targetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "gone-%1$d"}}}
          """
              .formatted(n));
    }
    server =
        Clients.onFreePorts().start(cluster.withApiServerAndEtcd().set("usage.source", "declared"));
    browser = Browser.start();
    Clients.awaitReady(server);
  }

  @AfterEach
  void noScriptHasThrown() {
    assertThat(browser.errors()).isEmpty();
  }

  @AfterAll
  static void stop() {
    browser.close();
    server.close();
    cluster.close();
  }

  private static Browser open(String address) {
    return browser.open(Clients.url(server, Port.HTTP, "/#" + address));
  }

  @Test
  void aNodeLeadsToItsPodsAndAPodToItsOwnerItsProposalAndItsBytes() {
    String key = "/registry/pods/default/db-0";
    String stored = Unit.BYTES.format(cluster.etcd.sizes().get(key));

    open("").click("Nodes");
    browser.sees("50% 2 of 4", "15% ≥ 0.6 of 4 partial", "nvidia.com/gpu requested", "50% 1 of 2");
    browser
        .click("gpu-1")
        .sees("2 pods", "--context=test", "describe nodes/gpu-1")
        .click("default/db-0");
    browser.sees(
        "StatefulSet default/db",
        "main cpu 1 1500m",
        "Off This is only a preview.",
        key + " Value " + stored);
    browser.click("default/db").sees("Wanted 2", "default/db-1 Pending gpu-1");
    browser.click("default/db-sizer").sees("Mode Off It only recommends.", "Pods 2");
  }

  @Test
  void oneBoxFindsEachKindOfThing() {
    open("").sees("Overview").press("/").type("  DB ");
    browser.sees(
        "4 objects Object Kind default/db StatefulSet default/db-sizer VerticalPodAutoscaler"
            + " default/db-0 Pod",
        "/registry/statefulsets/default/db");
    browser
        .type("sts/db")
        .sees("1 object ")
        .type("GPU-1")
        .sees("gpu-1 Node", "/registry/minions/gpu-1");
    browser.click("/registry/minions/gpu-1").sees("One key").click("gpu-1").sees("Node gpu-1");
    browser
        .back()
        .sees("One key")
        .back()
        .sees("gpu-1 Node")
        .back()
        .sees("How full is the cluster?");
  }

  @Test
  void theLastOfManyFindingsCanBeReachedAndItsVpaSaysThatItHasNoPods() {
    open("view=autoscalers").click("Filter findings").type("stray").sees("1–10 of 101 findings");
    browser.click("Last").sees("101–101 of 101 findings").click("kube-public/stray-101");
    browser.sees("Pods no pods", "TargetMissing", "gone-101");
  }

  @Test
  void aPendingPodSaysWhyAndAPoolLeadsToItsNodesAndTheirDrain() {
    open("").click("1 pod without a node").sees("does not fit", "InsufficientMemory");
    browser
        .click("default/giant")
        .sees("Node no node", "Why has it no node?", "InsufficientMemory");

    browser.click("Capacity").click("training").sees("1 node ", "karpenter.sh/nodepool=training");
    browser.click("gpu-1").click("Where would its pods go if it were drained?");
    browser.sees(
        "2 pods",
        "does not fit",
        "--server=" + cluster.toApi.url() + " drain --ignore-daemonsets -- gpu-1");
  }

  @Test
  void bytesLeadToTheirWriterTheirOwnerAndTheCommandThatFreesThem() {
    open("view=storage&resource=pods").click("Writer").sees("kubectl");
    browser.click("Owner").click("StatefulSet default/db").sees("Wanted 2");
    browser.click("Waste").sees("FinishedPods").click("Commands");
    browser.sees(
        "test " + cluster.toApi.url(), "delete --raw /api/v1/namespaces/default/pods/done -f -");
  }

  @Test
  void anOpenViewFollowsTheClusterAndSaysWhenItCannot() {
    cluster.api.apply("{apiVersion: v1, kind: Node, metadata: {name: brief}}");
    open("view=object&type=Node&name=brief").sees("Nothing keeps new pods off it.");
    cluster.api.kubectl("cordon", "brief");
    browser.sees("State cordoned");

    cluster.toApi.cut();
    try {
      browser.sees("Not current: ", "State cordoned");
      cluster.api.kubectl("delete", "node", "brief");
    } finally {
      cluster.toApi.restore();
    }
    browser.sees("there is no Node brief", "Every source is current");
    assertThat(browser.text()).doesNotContain("cordoned");
  }

  @Test
  void lookingAtASecretStartsNoWatchOfSecrets() {
    open("view=object&type=secrets&namespace=default&name=a")
        .sees("does not read objects of this kind");

    assertThat(server.plimsoll().listers().statuses())
        .noneMatch(source -> source.name().contains("Secret"));
  }
}
