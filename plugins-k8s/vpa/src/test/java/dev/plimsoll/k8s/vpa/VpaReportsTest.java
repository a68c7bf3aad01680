package dev.plimsoll.k8s.vpa;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.fixtures.Printed;
import dev.plimsoll.fixtures.Scenes;
import dev.plimsoll.k8s.model.report.ResourceUnit;
import dev.plimsoll.render.Format;
import dev.plimsoll.spi.report.Severity;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class VpaReportsTest {
  private static final String MANIFESTS =
      """
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template: {metadata: {labels: {app: web}}}
      ---
      apiVersion: autoscaling.k8s.io/v1
      kind: VerticalPodAutoscaler
      metadata: {name: web}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
      status: {recommendation: {containerRecommendations: [{containerName: app, target: {cpu: 1}}]}}
      """;
  private static final String POD =
      """
      ---
      apiVersion: v1
      kind: Pod
      metadata:
        name: a
        labels: {app: web}
        ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, controller: true}]
      spec: {containers: [{name: app, resources: {requests: {cpu: 200m}, limits: {cpu: 400m}}}]}
      """;

  @TempDir Path folder;

  private Printed vpa(String line, String manifests) {
    return Printed.by(Hosts.offline(folder, manifests), "vpa " + line);
  }

  @Test
  void aVpaInModeOffIsPreviewedSideBySide() {
    String off =
        MANIFESTS.replace("  targetRef", "  updatePolicy: {updateMode: Off}\n  targetRef") + POD;
    assertThat(vpa("explain deploy/web", off).text())
        .contains("Deployment web", "previews", "ModeOff", "vpa.min-replicas=2")
        .containsPattern("app +cpu +0.2 / 0.4 +1 / 2");
    JsonNode pod = vpa("explain pod/a", off).json().at("/pods/0");
    assertThat(pod.get("autoscaler").isNull()).isTrue();
    assertThat(pod.at("/containers/0/proposed/limits/cpu").asString()).isEqualTo("2");
    assertThat(vpa("pods web", off).column("pods", "name")).containsExactly("a");
  }

  @Test
  void podsWhoseAnswerIsTheSameAreShownOnce() {
    String pods =
        MANIFESTS
            + POD
            + POD.replace("name: a\n", "name: b\n")
            + POD.replace("name: a\n", "name: c\n").replace("200m", "300m");
    assertThat(vpa("explain", pods).text())
        .contains("Pod default/a\nSame for:  b\n", "Pod default/c\nOwners")
        .doesNotContain("Pod default/b");
    assertThat(vpa("explain", pods).as(Format.WIDE)).contains("Pod default/b");
    assertThat(vpa("explain", pods).column("pods", "name")).containsExactly("a", "b", "c");
  }

  @Test
  void aVpaThatMissesIsExplainedByThePodsThatItMisses() {
    String drifted = MANIFESTS + POD.replace("{app: web}", "{app: other}");
    assertThat(vpa("explain vpa/web", drifted).json().at("/pods/0/reasons/0/code").asString())
        .isEqualTo("SelectorMismatch");
  }

  @Test
  void katalystsAnswersShowInTheExplanation() {
    String katalyst =
        MANIFESTS
                .replace(
                    "autoscaling.k8s.io/v1\nkind: ",
                    "autoscaling.katalyst.kubewharf.io/v1alpha1\nkind: Katalyst")
                .replaceFirst(
                    "status: .*",
                    "status: {containerResources: [{containerName: app, requests: {target: {cpu:"
                        + " 300m}}}]}")
            + POD;
    assertThat(vpa("explain", katalyst).json().at("/pods/0/katalyst/resizeResources").asString())
        .isEqualTo("{\"app\":{\"requests\":{\"cpu\":\"300m\"}}}");
    assertThat(vpa("explain kvpa/web", katalyst).text())
        .contains("VPA enabled: no", "Caught up: yes");
  }

  @Test
  void anAuditGivesTheLineAndTheFixAndCanIgnoreACode() {
    String broken = MANIFESTS.replace("kind: Deployment, name", "kind: StatefulSet, name");
    Printed error = vpa("audit", broken);
    assertThat(error.result().severity()).isEqualTo(Severity.ERROR);
    assertThat(error.text())
        .contains(
            "objects:8: error",
            "TargetMissing",
            "targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}");
    assertThat(error.column("findings", "line")).containsExactly("8");
    assertThat(vpa("audit --ignore=TargetMissing", broken).column("findings", "code")).isEmpty();
    assertThat(vpa("audit", MANIFESTS).column("findings", "severity")).containsExactly("warning");
  }

  @Test
  void savingsSumOverReplicasThatDifferAndShowGrowthAsNegative() {
    String off = Scenes.vpa("v", "updatePolicy: {updateMode: 'Off'}", "cpu: 100m, memory: 1Gi");
    String pods =
        Scenes.web(Scenes.SIZED)
            + Scenes.pod("c", Scenes.SIZED.replace("200m", "350m"))
            + Scenes.pod("done", Scenes.SIZED).replace("Running", "Succeeded");

    Printed savings = vpa("savings", pods + off);

    assertThat(savings.column("containers", "replicas")).containsExactly("3");
    assertThat(savings.json().at("/containers/0/workload/kind").asString()).isEqualTo("Deployment");
    assertThat(savings.json().at("/containers/0/resources/cpu"))
        .hasToString(
            "{\"unit\":\"nanocores\",\"requests\":250000000,\"proposed\":100000000,\"saved\":450000000}");
    assertThat(savings.text()).contains("saves 0.45", "needs 2.3 GiB");
    assertThat(savings.as(Format.CSV))
        .contains("default,Deployment,web,app,3,0.25,0.1,0.45,0.25,1,-2.25");
  }

  @Test
  void aVpaWithoutARecommendationSavesNothingKnown() {
    Printed savings = vpa("savings", MANIFESTS.replaceFirst("status: .*", "") + POD);

    assertThat(savings.json().get("containers")).isEmpty();
    assertThat(savings.column("withoutRecommendation", "name")).containsExactly("web");
  }

  @Test
  void aContainerThatTheTemplateLacksGetsNoPatch() {
    assertThat(vpa("savings", MANIFESTS + POD).as(Format.PATCH).lines())
        .containsExactly(
            "# Container app is left out, since the template of Deployment default/web lacks it.");
  }

  @Test
  void memoryThatIsRecommendedToTheByteIsShownInBinaryUnits() {
    String manifests =
        MANIFESTS.replace(
                "target: {cpu: 1}",
                "target: {memory: '1238659775'}, lowerBound: {memory: '1038659775'}")
            + POD.replace("requests: {cpu: 200m}", "requests: {memory: 100Mi}");
    Printed explained = vpa("explain pod/a", manifests);
    assertThat(explained.text()).contains("1.2 GiB / -").doesNotContain("38659775");
    assertThat(explained.json().at("/pods/0/containers/0/proposed/requests/memory").asString())
        .isEqualTo("1238659775");
    assertThat(ResourceUnit.legible("memory", Quantity.parse("1238659775"))).isEqualTo("1182Mi");
    assertThat(ResourceUnit.legible("memory", Quantity.parse("262144k"))).isEqualTo("250Mi");
    assertThat(ResourceUnit.legible("memory", Quantity.parse("500M"))).isEqualTo("500M");
    assertThat(ResourceUnit.legible("cpu", Quantity.parse("12500m"))).isEqualTo("12500m");
  }
}
