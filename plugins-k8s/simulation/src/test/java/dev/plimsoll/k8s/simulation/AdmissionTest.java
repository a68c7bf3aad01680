package dev.plimsoll.k8s.simulation;

import static dev.plimsoll.k8s.simulation.Stage.cpu;
import static dev.plimsoll.k8s.simulation.Stage.pods;
import static dev.plimsoll.k8s.simulation.Stage.workloads;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.spi.resolver.Reason;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What the API server makes of a release's pods. {@link DifferentialTest} holds the same rules to
 * the real one.
 */
class AdmissionTest {
  private static final String GPU =
      "containers: [{name: app, resources: {requests: {example.com/gpu: 1}, limits:"
          + " {example.com/gpu: 1}}}]";

  private Stage stage;

  @BeforeEach
  void setTheStage(@TempDir Path folder) {
    stage = new Stage(folder);
  }

  @Test
  void aQuotaRefusesPodsAndTheFixIsWhatTheNamespaceNeeds() {
    Forecast forecast =
        stage
            .nodes(8, "a")
            .with("v1", "ResourceQuota", "shop/compute", "spec: {hard: {requests.cpu: 4}}")
            .running("Deployment", "web", "", cpu("1"), "a", "a")
            .releasing("Deployment", "web", "replicas: 5", cpu("1"))
            .forecast();
    assertThat(workloads(forecast)).containsExactly("web 4/5");
    Reason refusal = forecast.pods().get(0).obstacles().get(0).reason();
    assertThat(refusal.message())
        .isEqualTo(
            "ResourceQuota shop/compute allows only 4 of requests.cpu, and the namespace needs 5"
                + " (125%)");
    assertThat(refusal.fix()).isEqualTo("Raise requests.cpu of ResourceQuota shop/compute to 5.");
  }

  @Test
  void aLargerQuotaIsNoFixWhereTheNodesAreFull() {
    Forecast forecast =
        stage
            .nodes(4, "a")
            .with("v1", "ResourceQuota", "shop/compute", "spec: {hard: {cpu: 4}}")
            .releasing("Deployment", "web", "replicas: 5", cpu("1"))
            .forecast();
    assertThat(pods(forecast)).containsExactly("web-new-4 fails QuotaExceeded");
    assertThat(forecast.pods().get(0).obstacles().get(0).reason().fix()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "hard: {pods: 0}, scopes: [Terminating] | web 1/1",
        "hard: {pods: 0}, scopes: [NotBestEffort] | web 0/1",
        "hard: {limits.memory: 1Gi} | web 0/1",
        "hard: {services: 0} | web 1/1"
      })
  void aQuotaGoesByItsScopesAndWantsItsAmountsStated(String quota, String outcome) {
    stage
        .nodes(4, "a")
        .with("v1", "ResourceQuota", "shop/q", "spec: {" + quota + "}")
        .releasing("Deployment", "web", "", cpu("1"));
    assertThat(workloads(stage.forecast())).containsExactly(outcome);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "defaultRequest: {cpu: 3} | containers: [{name: app}] | InsufficientCpu",
        "default: {cpu: 500m} | containers: [{name: app, resources: {requests: {cpu: 1}}}] |"
            + " PodRefused",
        "min: {cpu: 2} | containers: [{name: app, resources: {requests: {cpu: 1}}}] |"
            + " LimitRangeViolated"
      })
  void aLimitRangeFillsInAndRefuses(String range, String podSpec, String code) {
    stage
        .nodes(2, "a")
        .with("v1", "LimitRange", "shop/r", "spec: {limits: [{type: Container, " + range + "}]}")
        .releasing("Deployment", "web", "", podSpec);
    assertThat(pods(stage.forecast()))
        .singleElement()
        .asString()
        .startsWith("web-new-0 fails " + code);
  }

  @Test
  void aRuntimeClassAddsItsOverheadAndItsTolerations() {
    stage
        .node("a", "cpu: 2", "", "{key: sandbox, effect: NoSchedule}")
        .with(
            "node.k8s.io/v1",
            "RuntimeClass",
            "kata",
            "overhead: {podFixed: {cpu: 250m}}, scheduling: {tolerations: [{key: sandbox, operator:"
                + " Exists}]}")
        .releasing("Deployment", "web", "replicas: 2", "runtimeClassName: kata, " + cpu("1"));
    assertThat(pods(stage.forecast())).containsExactly("web-new-1 fails InsufficientCpu");
  }

  @ParameterizedTest
  @ValueSource(strings = {"runtimeClassName", "priorityClassName"})
  void aClassThatDoesNotExistRefusesThePod(String member) {
    stage.nodes(2, "a").releasing("Deployment", "web", "", member + ": none, " + cpu("1"));
    assertThat(pods(stage.forecast())).containsExactly("web-new-0 fails PodRefused");
  }

  @Test
  void whetherADevicesTaintIsToleratedGoesByWhatTheClusterShows() {
    String taint = "{key: example.com/gpu, effect: NoSchedule}";
    stage.node("a", "example.com/gpu: 2", "", taint).releasing("Deployment", "train", "", GPU);
    assertThat(pods(stage.forecast())).containsExactly("train-new-0 unknown AdmissionUnknown");
    stage.node("a", "example.com/gpu: 2", "cloud.google.com/gke-nodepool: gpus", taint);
    assertThat(workloads(stage.forecast())).containsExactly("train 1/1");
    stage.running("Job", "earlier", "", GPU, "a");
    assertThat(workloads(stage.forecast())).containsExactly("train 0/1");
  }
}
