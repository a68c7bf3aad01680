package dev.plimsoll.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** There is no kubelet, so the test runs what the pod would. */
@RealServers({"etcd", "kube-apiserver", "kube-controller-manager", "kubectl"})
class ManifestsIT {
  @TempDir private static Path folder;
  private static Machine machine;
  private static Path auditLog;
  private static ApiServer api;

  @BeforeAll
  static void deploy(Etcd etcd) throws IOException {
    machine = Machine.in(folder);
    auditLog = machine.root().resolve("audit.log");
    Path policy =
        machine.write(
            "audit.yaml",
            """
            apiVersion: audit.k8s.io/v1
            kind: Policy
            rules: [{level: Metadata, users: ["system:serviceaccount:plimsoll:plimsoll"]}]
            """);
    api = ApiServer.start(etcd, "--audit-policy-file=" + policy, "--audit-log-path=" + auditLog);
    api.apply(Files.readString(Path.of("src/test/resources/add-ons.yaml")));
    Sample.applyTo(api);
    api.apply(Files.readString(Path.of("src/test/resources/autoscalers.yaml")));
    api.apply(Files.readString(Path.of("src/test/resources/pending.yaml")));
    api.kubectl(
        "annotate", "deployment/storefront", "-n", "shop", "spd.katalyst.kubewharf.io/enable=true");
    api.kubectl(
        "apply",
        "--validate=strict",
        "--warnings-as-errors",
        "-f",
        Path.of("../../deploy/plimsoll.yaml").toAbsolutePath().toString());
  }

  @AfterAll
  static void stop() {
    api.close();
  }

  @Test
  void twoPodsAreAdmittedWhereOnlyRestrictedOnesAre() {
    assertThatThrownBy(() -> api.kubectl("run", "careless", "-n", "plimsoll", "--image=none"))
        .hasMessageContaining("violates PodSecurity \"restricted");
    await()
        .atMost(Duration.ofMinutes(2))
        .untilAsserted(() -> assertThat(read("pods").required("items")).hasSize(2));
  }

  @Test
  void theServiceSelectsThePodsAndTheirPortsAreTheOnesListenedOn() {
    JsonNode template = read("deployment/plimsoll").at("/spec/template");
    JsonNode service = read("service/plimsoll").required("spec");

    assertThat(service.required("selector")).isEqualTo(template.at("/metadata/labels"));
    assertThat(service.required("ports"))
        .isNotEmpty()
        .allSatisfy(
            port ->
                assertThat(argumentOf(port.required("targetPort")))
                    .endsWith(":" + numberOf(port.required("targetPort"))));
    assertThat(List.of("startupProbe", "livenessProbe", "readinessProbe"))
        .allSatisfy(
            probe ->
                assertThat(arguments())
                    .contains(
                        "--health-probe-bind-address=:"
                            + numberOf(container().required(probe).at("/httpGet/port"))));
  }

  /** Not every network enforces a policy, so the address is what keeps the stream closed. */
  @Test
  void otherPodsReachOnlyTheMetricsAndTheProbes() {
    assertThat(arguments())
        .filteredOn(word -> word.contains("-address=") && !word.contains("=127.0.0.1:"))
        .containsExactly("--metrics-bind-address=:8080", "--health-probe-bind-address=:8081");
    JsonNode policy = read("networkpolicy/plimsoll").required("spec");
    assertThat(policy.at("/podSelector/matchLabels"))
        .isEqualTo(read("deployment/plimsoll").at("/spec/template/metadata/labels"));
    assertThat(policy.required("ingress"))
        .extracting(
            rule -> rule.findValuesAsString("port") + " from " + rule.findValues("matchLabels"))
        .containsExactly(
            "[45000] from [{\"plimsoll.dev/stream\":\"allowed\"}]", "[8080, 8081] from []");
  }

  @Test
  void itUsesEveryRightThatItHasAndLacksOnlyCustomWorkloads() throws IOException {
    Set<Right> granted = Right.grantedBy(read("clusterrole/plimsoll"));
    Machine pod =
        Pod.on(
            machine,
            api,
            "plimsoll",
            read("deployment/plimsoll").at("/spec/template/spec/serviceAccountName").asString());
    List<String> onLoopback =
        arguments().stream()
            .map(word -> word.replaceFirst("-address=.*", "-address=127.0.0.1:0"))
            .toList();

    try (Served served =
        new Served(pod.start(machine.install(Archive.STANDALONE, "plimsoll"), onLoopback))) {
      for (JsonNode probe : container().findValues("httpGet")) {
        assertThat(served.get("health", probe.required("path").asString())).contains("ok");
      }
      assertThat(served.api("nodes").required("nodes")).hasSize(7);
      assertThat(served.api("capacity?by=namespace").required("complete").asBoolean()).isTrue();
      assertThat(served.api("capacity/pending").findValuesAsString("name")).contains("with-volume");
      served
          .patiently()
          .untilAsserted(
              () ->
                  assertThat(served.api("capacity?lose=device").findValuesAsString("name"))
                      .contains("train"));
      assertThat(served.api("replicas").required("complete").asBoolean()).isFalse();

      allowRollouts();
      assertThat(served.api("vpa/audit").findValuesAsString("code")).contains("TargetMissing");
      assertThat(served.api("vpa/explain").required("pods")).isNotEmpty();
      assertThat(served.get("metrics", "/metrics"))
          .contains("plimsoll_node_pods", "plimsoll_vpa_findings");
      served
          .patiently()
          .untilAsserted(
              () ->
                  assertThat(served.api("replicas").findValuesAsString("name"))
                      .contains("checkout", "search"));

      served
          .patiently()
          .untilAsserted(() -> assertThat(Right.decided("allow", auditLog)).containsAll(granted));
      assertThat(served.running().stop().status()).isZero();
    }
    assertThat(Right.decided("forbid", auditLog))
        .containsExactly(new Right("list", "argoproj.io", "rollouts"));
  }

  /** As docs/deployment.md has a cluster's owner do for a custom workload. */
  private static void allowRollouts() {
    api.kubectl(
        "create",
        "clusterrole",
        "plimsoll-workloads",
        "--verb=list,watch",
        "--resource=rollouts.argoproj.io");
    api.kubectl(
        "create",
        "clusterrolebinding",
        "plimsoll-workloads",
        "--clusterrole=plimsoll-workloads",
        "--serviceaccount=plimsoll:plimsoll");
  }

  private static JsonNode read(String what) {
    return new JsonMapper().readTree(api.kubectl("get", what, "-n", "plimsoll", "-o", "json"));
  }

  private static JsonNode container() {
    return read("deployment/plimsoll").requiredAt("/spec/template/spec/containers/0");
  }

  private static List<String> arguments() {
    return container().required("args").valueStream().map(JsonNode::asString).toList();
  }

  private static String argumentOf(JsonNode portName) {
    String flag = "--" + portName.asString() + "-bind-address=";
    return arguments().stream().filter(word -> word.startsWith(flag)).findFirst().orElseThrow();
  }

  private static int numberOf(JsonNode portName) {
    return container()
        .required("ports")
        .valueStream()
        .filter(port -> port.required("name").equals(portName))
        .findFirst()
        .orElseThrow()
        .required("containerPort")
        .asInt();
  }
}
