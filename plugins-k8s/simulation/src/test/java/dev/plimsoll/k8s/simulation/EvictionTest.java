package dev.plimsoll.k8s.simulation;

import static dev.plimsoll.k8s.simulation.Stage.cpu;
import static dev.plimsoll.k8s.simulation.Stage.findings;
import static dev.plimsoll.k8s.simulation.Stage.pods;
import static dev.plimsoll.k8s.simulation.Stage.workloads;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.api.k8s.RulesOf;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.api.k8s.SimulationRule;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.ResolverProvider;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a drain or an outage does to the pods of its nodes. */
class EvictionTest {
  private Stage stage;

  @BeforeEach
  void setTheStage(@TempDir Path folder) {
    stage = new Stage(folder);
  }

  private void budget(String bound) {
    stage.with(
        "policy/v1",
        "PodDisruptionBudget",
        "shop/web",
        "spec: {selector: {matchLabels: {app: web}}, " + bound + "}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "ReplicaSet | | volumes: [{name: v, emptyDir: {}}] | web-0 fits LocalData",
        "ReplicaSet | | tolerations: [{operator: Exists}] | web-0 unknown ToleratesCordon",
        "ReplicaSet | | nodeName: a | web-0 fails PinnedByTemplate",
        "Job | backoffLimit: 0 | priority: 0 | web-0 fits JobFails",
        "Job | backoffLimit: 1 | priority: 0 | web-0 fits",
        "Job | backoffLimit: 0, podFailurePolicy: {rules: [{action: Ignore, onPodConditions:"
            + " [{type: DisruptionTarget}]}]} | priority: 0 | web-0 fits"
      })
  void aDrainNamesWhatItWouldCost(String kind, String spec, String podSpec, String outcome) {
    stage
        .nodes(4, "a", "b")
        .running(kind, "web", Objects.toString(spec, ""), podSpec + ", " + cpu("1"), "a");
    assertThat(pods(stage.draining("a"))).containsExactly(outcome);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "annotations: {karpenter.sh/do-not-disrupt: 'true'} | DoNotDisrupt",
        "annotations: {cluster-autoscaler.kubernetes.io/safe-to-evict: 'false'} | DoNotDisrupt",
        "deletionTimestamp: '2020-01-01T00:00:00Z' | StuckTerminating"
      })
  void aPodsMetadataCanStandInTheWay(String metadata, String code) {
    stage
        .nodes(4, "a", "b")
        .with("v1", "Pod", "shop/p", "metadata: {" + metadata + "}, spec: {nodeName: a}");
    assertThat(findings(stage.draining("a"))).contains("p " + code);
  }

  @Test
  void aDrainEndsHoweverManyPodsABudgetHolds() {
    budget("maxUnavailable: 0");
    stage
        .nodes(1, "a", "b")
        .running(
            "ReplicaSet",
            "web",
            "",
            cpu("10m"),
            Collections.nCopies(100, "a").toArray(String[]::new));

    assertThat(findings(stage.draining("a"))).containsExactly("web DisruptionBudget");
  }

  @Test
  void aBudgetLetsPodsGoOneByOneOnlyWhileTheyComeBack() {
    budget("maxUnavailable: 1");
    stage.nodes(3, "a", "b").running("ReplicaSet", "web", "", cpu("1"), "a", "a", "a");
    assertThat(stage.draining("a").findings()).isEmpty();
    Forecast tight = stage.nodes(1, "b").draining("a");
    assertThat(findings(tight)).containsExactly("web DisruptionBudget");
    assertThat(tight.findings().get(0).reason().fix())
        .as("a looser budget makes no room")
        .isEmpty();
    assertThat(workloads(tight)).containsExactly("web 2/3");
  }

  @Test
  void aDrainThatIsBlockedOnOneNodeMayNeverGetToTheNext() {
    budget("maxUnavailable: 0");
    stage
        .nodes(4, "a", "b")
        .running("ReplicaSet", "web", "", cpu("1"), "a")
        .running("ReplicaSet", "other", "", cpu("1"), "b");
    assertThat(workloads(stage.draining("a", "b"))).containsExactly("other ?/1", "web 1/1");
  }

  @Test
  void aBudgetStillBlocksOnceTheImageHasChanged() {
    budget("minAvailable: 1");
    stage
        .nodes(4, "a", "b")
        .running("Deployment", "web", "", cpu("1"), "a")
        .releasing("Deployment", "web", "", cpu("1").replace("image: a", "image: b"));
    Forecast forecast = stage.draining("a");
    assertThat(pods(forecast)).containsExactly("web-new-0 fits DisruptionBudget");
    assertThat(forecast.findings().get(0).reason().fix())
        .isEqualTo("Give PodDisruptionBudget shop/web minAvailable: 0 as its only bound.");
  }

  @Test
  void anOutageHeedsNoBudgetAndAStatefulSetWaitsForItsNodeToGo() {
    budget("maxUnavailable: 0");
    stage
        .nodes(4, "a", "b")
        .running("ReplicaSet", "web", "", cpu("1"), "a", "a", "b")
        .running("StatefulSet", "db", "", cpu("0"), "a");
    Forecast forecast = stage.forecast(Scenario.NONE.losing(List.of("a")));
    assertThat(workloads(forecast)).containsExactly("db ?/1", "web 3/3");
    assertThat(forecast.workloads()).extracting(Forecast.Workload::surviving).containsExactly(0, 1);
    assertThat(pods(forecast))
        .containsExactly("db-0 unknown AwaitsNodeRemoval", "web-0 fits", "web-1 fits");
  }

  @Test
  void aPodThatAQuotaRefusedMayTakeTheShareOfOneThatIsLost() {
    stage
        .nodes(4, "a", "b")
        .with("v1", "ResourceQuota", "shop/compute", "spec: {hard: {cpu: 1}}")
        .running("ReplicaSet", "web", "", cpu("1"), "a")
        .releasing("Deployment", "more", "", cpu("1"));
    assertThat(workloads(stage.forecast(Scenario.NONE.losing(List.of("a")))))
        .containsExactly("more ?/1", "web ?/1");
  }

  @Test
  void aPluginHasAPartInEveryStep() {
    Reason no = new Reason("Policy", "it may not", "");
    SimulationRule rule =
        new SimulationRule() {
          @Override
          public Resolution<Map<String, Requirements>> admit(Candidate pod) {
            return pod.name().startsWith("refused") ? Resolution.none(no) : Resolution.of(Map.of());
          }

          @Override
          public Optional<Reason> whyNotReplaced(Candidate pod) {
            return Optional.of(no).filter(any -> pod.name().startsWith("last"));
          }

          @Override
          public Optional<Reason> whyNotEvicted(Candidate pod) {
            return Optional.of(no).filter(any -> pod.name().startsWith("held"));
          }

          @Override
          public Optional<Reason> whyNotOn(KubeObject node, Candidate pod) {
            return Optional.of(no).filter(any -> pod.name().startsWith("picky"));
          }
        };
    stage
        .nodes(4, "a", "b")
        .with(
            new Plugin() {
              @Override
              public String name() {
                return "policy";
              }

              @Override
              public List<ResolverProvider<?, ?>> resolvers() {
                return List.of(
                    ResolverProvider.rule(RulesOf.class, context -> question -> List.of(rule)));
              }
            });
    Stream.of("refused", "last", "held", "picky")
        .forEach(name -> stage.running("ReplicaSet", name, "", cpu("0"), "a"));
    Forecast forecast = stage.draining("a");
    assertThat(workloads(forecast))
        .containsExactly("held 1/1", "last 0/1", "picky 0/1", "refused 0/1");
    assertThat(pods(forecast)).allMatch(pod -> pod.contains("Policy"));
  }
}
