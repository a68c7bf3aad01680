package dev.plimsoll.k8s.simulation;

import static dev.plimsoll.k8s.simulation.Stage.cpu;
import static dev.plimsoll.k8s.simulation.Stage.findings;
import static dev.plimsoll.k8s.simulation.Stage.pods;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.spi.report.Severity;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How waiting pods fare together, and what is offered to those that fail. */
class SchedulingTest {
  private Stage stage;

  @BeforeEach
  void setTheStage(@TempDir Path folder) {
    stage = new Stage(folder);
  }

  private void waiting(String name, String spec) {
    stage.with("v1", "Pod", "shop/" + name, "spec: {" + spec + "}");
  }

  @Test
  void podsThatFitAloneDoNotFitTogether() {
    Forecast forecast =
        stage
            .node("a", "cpu: 2", "agentpool: general", "")
            .running("ReplicaSet", "web", "", cpu("1"), "", "", "")
            .forecast();
    assertThat(pods(forecast))
        .containsExactly("web-0 fits", "web-1 fits", "web-2 fails InsufficientCpu");
    assertThat(forecast.pods().get(2).lacking()).containsEntry("cpu", Quantity.parse("1"));
    assertThat(forecast.pods().get(2).pool()).contains("general");
  }

  @Test
  void whereTheOrderDecidesTheAnswerIsUnknownButTheShortageIsNot() {
    stage
        .nodes(3, "a", "b")
        .running("ReplicaSet", "one", "", cpu("2"), "a")
        .running("ReplicaSet", "two", "", cpu("2"), "a");
    Forecast forecast = stage.draining("a");
    assertThat(pods(forecast))
        .containsExactly("one-0 unknown SchedulerChoice", "two-0 unknown SchedulerChoice");
    assertThat(findings(forecast)).containsExactly("one NoRoomForAll", "two NoRoomForAll");
  }

  @ParameterizedTest
  @CsvSource({"-1, NONE", "1, ERROR"})
  void preemptingAPlaceholderIsNoHarm(int priority, Severity worst) {
    stage
        .nodes(2, "a")
        .running("ReplicaSet", "other", "", "priority: " + priority + ", " + cpu("2"), "a");
    waiting("urgent", "priority: 5, " + cpu("1"));
    Forecast forecast = stage.forecast();
    assertThat(pods(forecast)).contains("urgent fits Preemption");
    assertThat(forecast.findings().get(0).severity()).isEqualTo(worst);
  }

  @Test
  void aPodThatWantsADeviceIsToldToTolerateItsTaint() {
    stage
        .nodes(8, "a")
        .node("gpu", "cpu: 8, example.com/gpu: 1", "", "{key: gpu, effect: NoSchedule}");
    waiting("train", "containers: [{name: app, resources: {requests: {example.com/gpu: 1}}}]");
    Placement pod = stage.forecast().pods().get(0);
    assertThat(pod.nearestMiss()).contains("gpu");
    assertThat(pod.smallestChange()).containsExactly("Tolerate gpu:NoSchedule.");
    assertThat(pod.obstacles())
        .extracting(obstacle -> obstacle.reason().fix())
        .containsOnly("", "Tolerate gpu:NoSchedule.");
  }

  @Test
  void aDaemonSetsPodIsSentToNoOtherNode() {
    String held =
        "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution:"
            + " {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values:"
            + " [a]}]}]}}}, ";
    stage
        .nodes(2, "a", "b")
        .running("ReplicaSet", "web", "", cpu("2"), "a")
        .running("DaemonSet", "logs", "", held + cpu("1"), "");
    assertThat(stage.forecast().pods().get(0).smallestChange())
        .containsExactly("Free 1 of cpu on a.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "tolerations: [{key: tier, operator: Gt, value: '3'}] | p fits",
        "tolerations: [{key: tier, operator: Lt, value: '3'}] | p fails UntoleratedTaint"
            + " FitsNoNode",
        "tolerations: [{operator: Exists}], schedulingGroup: {podGroupName: g} | p unknown"
            + " NewerFeature",
        "tolerations: [{operator: Exists}], containers: [{name: a, restartPolicyRules: [{action:"
            + " RestartAllContainers}]}] | p unknown NewerFeature",
        "tolerations: [{operator: Exists}], containers: [{name: a, resources: {requests:"
            + " {example.com/tpu: 1}}}] | p unknown DeviceClaim"
      })
  void whatNewerSchedulersHeedIsModelledOrUnknown(String spec, String outcome) {
    stage
        .node("a", "cpu: 2", "", "{key: tier, value: '5', effect: NoSchedule}")
        .with(
            "resource.k8s.io/v1",
            "DeviceClass",
            "tpu",
            "spec: {extendedResourceName: example.com/tpu}");
    waiting("p", spec);
    assertThat(pods(stage.forecast())).containsExactly(outcome);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "storageClassName: '' | p fails UnboundClaim",
        "storageClassName: spare | p unknown UnboundClaim",
        "storageClassName: local | p fails UnboundClaim",
        "storageClassName: disk | p fits"
      })
  void anUnboundClaimGoesByItsClass(String claim, String outcome) {
    stage
        .nodes(2, "a")
        .with(
            "storage.k8s.io/v1",
            "StorageClass",
            "local",
            "provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer")
        .with(
            "storage.k8s.io/v1",
            "StorageClass",
            "disk",
            "provisioner: disk, volumeBindingMode: WaitForFirstConsumer")
        .with("v1", "PersistentVolume", "free", "spec: {storageClassName: spare}")
        .with("v1", "PersistentVolumeClaim", "shop/data", "spec: {" + claim + "}");
    waiting("p", "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}]");
    assertThat(pods(stage.forecast())).singleElement().asString().startsWith(outcome);
  }
}
