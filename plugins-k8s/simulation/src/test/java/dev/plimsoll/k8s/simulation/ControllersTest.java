package dev.plimsoll.k8s.simulation;

import static dev.plimsoll.k8s.simulation.Stage.cpu;
import static dev.plimsoll.k8s.simulation.Stage.findings;
import static dev.plimsoll.k8s.simulation.Stage.pods;
import static dev.plimsoll.k8s.simulation.Stage.workloads;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.api.k8s.ForecastOf;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.spi.report.Severity;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the controllers make of a release and of new nodes. */
class ControllersTest {
  private static final String APART =
      "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution:"
          + " [{labelSelector: {matchLabels: {app: web}}, topologyKey: kubernetes.io/hostname}]}},"
          + " ";
  private static final String CLAIMS =
      "volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce],"
          + " resources: {requests: {storage: 1Gi}}}}]";

  private Stage stage;

  @BeforeEach
  void setTheStage(@TempDir Path folder) {
    stage = new Stage(folder);
  }

  @Test
  void aRolloutWithNoRoomForItsSurgeCannotStartAndTheFixHasBeenTried() {
    Forecast forecast =
        stage
            .nodes(4, "a", "b")
            .running("Deployment", "web", "", APART + cpu("1"), "a", "b")
            .releasing("Deployment", "web", "", APART + cpu("2"))
            .forecast();
    assertThat(findings(forecast)).containsExactly("web RolloutBlocked");
    assertThat(forecast.findings().get(0).severity()).isEqualTo(Severity.ERROR);
    assertThat(forecast.findings().get(0).reason().fix())
        .contains("maxSurge: 0 and maxUnavailable: 1");
  }

  @Test
  void aRolloutWhosePodsFitNowhereIsOfferedNoOtherStrategy() {
    Forecast forecast =
        stage
            .nodes(4, "a")
            .running("Deployment", "web", "", cpu("1"), "a")
            .releasing("Deployment", "web", "", cpu("5"))
            .forecast();
    assertThat(workloads(forecast)).containsExactly("web 1/1");
    assertThat(forecast.findings())
        .singleElement()
        .satisfies(finding -> assertThat(finding.reason().fix()).isEmpty());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "strategy: {type: Recreate}",
        "strategy: {rollingUpdate: {maxUnavailable: 50%}}",
        "paused: true"
      })
  void otherStrategiesNeedNoSpareNode(String spec) {
    stage
        .nodes(4, "a", "b")
        .running("Deployment", "web", "", APART + cpu("1"), "a", "b")
        .releasing("Deployment", "web", spec, APART + cpu("2"));
    assertThat(stage.forecast().findings()).isEmpty();
    assertThat(workloads(stage.forecast())).containsExactly("web 2/2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"value: '1.1' | 1000m | false", "value: '1.10' | 1 | true"})
  void textInATemplateIsComparedAsTextAndAnAmountAsAnAmount(
      String variable, String request, boolean rollsOut) {
    String podSpec =
        "containers: [{name: app, env: [{name: V, %s}], resources: {requests: {cpu: %s}}}]";
    stage
        .nodes(1, "a")
        .running("Deployment", "web", "", podSpec.formatted("value: '1.1'", 1), "a")
        .releasing("Deployment", "web", "", podSpec.formatted(variable, request));
    assertThat(findings(stage.forecast()))
        .isEqualTo(rollsOut ? List.of("web RolloutBlocked") : List.of());
  }

  @Test
  void aStatefulSetMakesItsClaimsAndItsPodsInOrder() {
    stage
        .nodes(2, "a")
        .with(
            "storage.k8s.io/v1",
            "StorageClass",
            "disk",
            "metadata: {annotations: {storageclass.kubernetes.io/is-default-class: 'true'}},"
                + " provisioner: disk, volumeBindingMode: WaitForFirstConsumer")
        .releasing("StatefulSet", "db", "replicas: 4, " + CLAIMS, cpu("1"));
    assertThat(pods(stage.forecast()))
        .containsExactly("db-2 fails InsufficientCpu", "db-3 fails WaitsForPredecessor");
    stage.with(
        "v1",
        "ResourceQuota",
        "shop/disks",
        "spec: {hard: {disk.storageclass.storage.k8s.io/requests.storage: 1Gi}}");
    assertThat(pods(stage.forecast())).first().isEqualTo("db-1 fails QuotaExceeded");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "parallelism: 9, completions: 2 | once 2/2",
        "parallelism: 9 | once 4/9",
        "parallelism: 9, suspend: true | once 0/0"
      })
  void aJobRunsNoMorePodsThanItHasCompletions(String spec, String outcome) {
    assertThat(workloads(stage.nodes(4, "a").releasing("Job", "once", spec, cpu("1")).forecast()))
        .containsExactly(outcome);
  }

  @Test
  void aDaemonSetGoesByItsAffinityAndANodeThatJoinsGetsItsPodsFirst() {
    String ssd =
        "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution:"
            + " {nodeSelectorTerms: [{matchExpressions: [{key: ssd, operator: Exists}]}]}}}, ";
    stage
        .node("a", "cpu: 3", "ssd: 'yes'", "")
        .nodes(1, "b")
        .running("DaemonSet", "logs", "", cpu("1"), "a", "b")
        .running("ReplicaSet", "web", "", cpu("1"), "a", "a", "", "", "");
    assertThat(pods(stage.forecast(Scenario.NONE.adding("a", 1))))
        .containsExactly("web-2 fits", "web-3 fits", "web-4 fails InsufficientCpu");
    assertThat(
            workloads(
                stage
                    .releasing("DaemonSet", "trim", "", ssd + cpu("0"))
                    .forecast(Scenario.NONE.adding("a", 2))))
        .contains("trim 3/3", "logs 4/4");
  }

  @Test
  void aContainerThatAWebhookAddedIsAddedAgain() {
    stage
        .nodes(4, "a")
        .running(
            "Deployment",
            "web",
            "",
            "containers: [{name: app}, {name: proxy, resources: {requests: {cpu: 2}}}]",
            "a")
        .with(
            "apps/v1",
            "Deployment",
            "shop/web",
            "spec: {replicas: 1, template: {spec: {containers: [{name: app}]}}}")
        .releasing("Deployment", "web", "strategy: {type: Recreate}", cpu("3"));
    assertThat(pods(stage.forecast()))
        .singleElement()
        .asString()
        .startsWith("web-new-0 fails InsufficientCpu");
  }

  @Test
  void aMalformedManifestIsNamedAndTooManyPodsAreRefused() {
    stage
        .nodes(4, "a")
        .releasing("Deployment", "web", "strategy: {rollingUpdate: {maxSurge: lots}}", cpu("1"));
    assertThat(stage.ask(Scenario.NONE).reasons())
        .singleElement()
        .satisfies(why -> assertThat(why.message()).contains("release.yaml", "maxSurge"));
    stage.releasing("Deployment", "more", "replicas: 150000", cpu("1"));
    assertThat(Hosts.codes(stage.ask(Scenario.NONE))).containsExactly(ForecastOf.TOO_LARGE);
  }
}
