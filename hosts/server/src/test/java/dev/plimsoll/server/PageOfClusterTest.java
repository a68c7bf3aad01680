package dev.plimsoll.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.server.PlimsollServer.Port;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.Browser;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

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
       status: {recommendation: {containerRecommendations: [{containerName: main, target: {cpu: 1500m, memory: "1238659775"}}]}}}
      ---
      {apiVersion: v1, kind: Pod, metadata: {name: giant}, spec: {containers: [{name: a, image: a, resources: {requests: {memory: 64Gi}}}]}}
      ---
      {apiVersion: v1, kind: Pod, metadata: {name: done}, spec: {nodeName: a, containers: [{name: a, image: a}]}}
      ---
      {apiVersion: v1, kind: Node, metadata: {name: spare, labels: {karpenter.sh/nodepool: batch, topology.kubernetes.io/zone: east}},
       status: {conditions: [{type: Ready, status: "True"}], capacity: &room {cpu: 1, memory: 1Gi, pods: 110}, allocatable: *room}}
      ---
      {apiVersion: v1, kind: Pod, metadata: {name: bare}, spec: {nodeName: spare, containers: [{name: app, image: a, resources: {requests: {cpu: 900m}}}],
       initContainers: [{name: setup, image: a}, {name: proxy, image: a, restartPolicy: Always, resources: {requests: {memory: "262144000"}}}]}}
      ---
      {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: agent}, spec: {selector: {matchLabels: {app: agent}},
       template: {metadata: {labels: {app: agent}}, spec: {nodeSelector: {such: "node"}, containers: [{name: a, image: a}]}}}}
      ---
      {apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {schedule: "0 3 * * *",
       jobTemplate: {spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}}}}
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
    cluster.api.apply(
        """
        {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: web-1, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: %s, controller: true}]},
         spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: a, image: a}]}}}}
        """
            .formatted(
                cluster.api.kubectl("get", "deploy", "web", "-o", "jsonpath={.metadata.uid}")));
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
        "main cpu 1 1.5",
        "main memory 1.0 GiB 1.2 GiB",
        "Off This is only a preview.",
        key + " Value " + stored);
    browser.click("default/db").sees("Wanted 2", "default/db-1 Pending gpu-1");
    browser.click("default/db-sizer").sees("Mode Off It only recommends.", "Pods 2");
  }

  @Test
  void oneBoxFindsEachKindOfThing() {
    open("").sees("Overview").press("/").type("  DB ");
    browser.sees(
        "4 objects",
        "Object Kind default/db StatefulSet default/db-sizer VerticalPodAutoscaler"
            + " default/db-0 Pod",
        "/registry/statefulsets/default/db");
    browser
        .type("sts/db")
        .sees("StatefulSet 1 object ")
        .type("GPU-1")
        .sees("gpu-1 Node", "/registry/minions/gpu-1");
    browser.click("/registry/minions/gpu-1").sees("One key").click("gpu-1").sees("Node gpu-1");
    browser.back().sees("One key").back().sees("gpu-1 Node").back().sees("What is wrong?");
  }

  @Test
  void theLastOfManyFindingsCanBeReachedAndItsVpaSaysThatItHasNoPods() {
    open("view=autoscalers").click("Filter findings").type("stray").sees("1–10 of 101 findings");
    browser.click("Last").sees("101–101 of 101 findings").click("kube-public/stray-101");
    browser.sees("Pods no pods", "TargetMissing", "gone-101");
  }

  @Test
  void theOverviewOpensWithFiguresAndTheFindingsOfCheck() throws IOException {
    JsonNode check = api("check");
    JsonNode worst = check.at("/findings/0");
    open("")
        .sees(
            "Pool batch 90% of CPU",
            "Pool training 50% of CPU",
            "Nodes that could go " + api("plan").get("remove").size() + " of ",
            check.at("/found/errors") + " errors",
            worst.get("code").asString() + ": " + worst.get("message").asString());
    browser
        .click("Check")
        .click("Filter findings")
        .type("giant")
        .sees("Unschedulable", "More under Pending pods");
  }

  private static JsonNode api(String route) throws IOException {
    try (InputStream in =
        URI.create(Clients.url(server, Port.HTTP, "/api/v1/" + route)).toURL().openStream()) {
      return JsonMapper.shared().readTree(in);
    }
  }

  @Test
  void aPendingPodSaysWhyAndAPoolLeadsToItsTeamsItsNodesAndTheirDrain() {
    open("view=pending")
        .sees("1 pod cannot be placed.", "no node Pod default/giant", "InsufficientMemory");
    browser
        .click("default/giant")
        .sees("Node no node", "Why has it no node?", "InsufficientMemory");
    browser
        .click("Capacity")
        .click("Split by team")
        .sees("Capacity › batch", "default 1 100% 0.9 of 0.9 in all");
    browser
        .click("Capacity")
        .click("training")
        .sees("1 node: none is full or idle", "karpenter.sh/nodepool=training");
    browser.click("gpu-1").click("Where would its pods go if it were drained?");
    browser.sees(
        "Not safe: 2 pods would get no node.",
        "--server=" + cluster.toApi.url() + " drain --ignore-daemonsets -- gpu-1");
  }

  @Test
  void aZoneWhosePodFitsElsewhereButIsBareIsNotSafeToDrain() {
    open("view=drain").sees("Choose a zone").click("east");
    browser.sees(
        "Not safe: 1 bare pod would not come back.",
        "BarePod",
        "drain --ignore-daemonsets -l topology.kubernetes.io/zone=east");
    browser
        .click("See the plan for this change")
        .sees("How many nodes does it need?", "batch 1 → 0");
  }

  @Test
  void aFullNodeStandsOutAndNodesSortByAmountToo() {
    open("view=nodes").sees("batch 1 node · 1 full", "requested spare batch");
    browser.click("Amount").sees("requested gpu-1 training");
  }

  @Test
  void workloadsHasEveryKindOnceAndAPodEveryContainer() {
    open("view=workloads")
        .sees(
            "default/agent DaemonSet",
            "default/nightly CronJob 0 3 * * *",
            "default/web Deployment");
    assertThat(browser.text()).doesNotContain("ReplicaSet");
    open("view=object&type=Pod&namespace=default&name=bare")
        .sees("setup init", "proxy sidecar none / none 250.0 MiB / none", "app 0.9 / none");
  }

  @Test
  void savingsLeadToThePlanThatAdoptsThem() {
    open("view=savings").sees("CPU needed where they grow 1 cores", "needs 1 1 → 1.5");
    browser
        .click("How many nodes would that free?")
        .sees("How many nodes does it need?", "can go.");
    assertThat(browser.evaluate("document.querySelector('[type=checkbox]').checked").asBoolean())
        .isTrue();
  }

  @Test
  void bytesLeadToTheirWriterTheirOwnerAndTheScriptThatFreesThem() {
    open("view=storage&resource=statefulsets.apps").click("Writer");
    String writer =
        cluster.api.kubectl(
            "get",
            "sts",
            "db",
            "--show-managed-fields",
            "-o",
            "jsonpath={.metadata.managedFields[0].manager}");
    browser.click(writer).sees("/registry/statefulsets/default/db", "1 key");
    open("view=storage&resource=statefulsets.apps&writer=nobody").sees("No keys are here.");
    open("view=storage&resource=pods")
        .click("Owner")
        .click("StatefulSet default/db")
        .sees("Wanted 2");
    browser
        .click("Waste")
        .sees("can go, in 1 object.", "FinishedPods")
        .click("Read the script")
        .sees("Hide the script");
    assertThat(browser.evaluate("document.querySelector('textarea').value").asString())
        .startsWith("#!/bin/sh")
        .contains(
            "--server=" + cluster.toApi.url(), "/api/v1/namespaces/default/pods/done Background");
    browser.click("Copy the script").sees("Copied");
  }

  @Test
  void noViewBreaksARuleOfAccessibility() throws IOException {
    open("").sees("What is wrong?");
    List<String> broken = new ArrayList<>(Axe.violationsIn(browser));
    String scheme = "light";
    for (String view :
        List.of(
            "check",
            "waste",
            "nodes",
            "capacity",
            "pending",
            "drain&nodes=gpu-1",
            "plan",
            "workloads",
            "autoscalers&limit=3",
            "savings",
            "object&type=Pod&namespace=default&name=db-0")) {
      scheme = scheme.equals("light") ? "dark" : "light";
      browser
          .prefer(scheme)
          .evaluate(
              "new Promise((drawn) => { location.hash = 'view="
                  + view
                  + "'; setTimeout(drawn, 50); })");
      broken.addAll(Axe.violationsIn(browser));
    }
    assertThat(broken).isEmpty();

    browser.evaluate("document.querySelector('main').append(document.createElement('input'))");
    assertThat(Axe.violationsIn(browser)).anyMatch(violation -> violation.startsWith("label in"));
  }

  @Test
  void aServerSaysWhatItDoesNotServeAndWhatItMayNotRead() {
    cluster.api.apply(
        """
        {apiVersion: v1, kind: ServiceAccount, metadata: {name: narrow}}
        ---
        {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: narrow},
         rules: [{apiGroups: ["", apps, batch, policy], resources: ["*"], verbs: [get, list, watch]}]}
        """);
    cluster.api.kubectl(
        "create",
        "clusterrolebinding",
        "narrow",
        "--clusterrole=narrow",
        "--serviceaccount=default:narrow");
    Path kubeconfig =
        cluster.api.kubeconfig(cluster.api.kubectl("create", "token", "narrow").strip());
    try (PlimsollServer bare =
        Clients.onFreePorts()
            .start(
                Plimsoll.builder()
                    .discoverPlugins()
                    .set("kubernetes.kubeconfig", kubeconfig.toString()))) {
      browser
          .open(Clients.url(bare, Port.HTTP, "/"))
          .sees("does not show what fills etcd", ",storage");
      browser.click("Autoscalers").sees("Not whole: ", "No VPAs are among what could be read.");
      assertThat(browser.text()).doesNotContain("There are no VPAs");
    }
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
