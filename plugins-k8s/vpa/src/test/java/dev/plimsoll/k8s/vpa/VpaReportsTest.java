package dev.plimsoll.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class VpaCommandsTest {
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

  private Run vpa(String line, String manifests) throws IOException {
    return Run.of(
        (Object[])
            ("vpa " + line + " -f " + Files.writeString(folder.resolve("app.yaml"), manifests))
                .split(" "));
  }

  @Test
  void anAuditGuardsAPipeline() throws IOException {
    String broken = MANIFESTS.replace("kind: Deployment, name", "kind: StatefulSet, name");
    Run error = vpa("audit", broken);
    assertThat(error.status()).isEqualTo(1);
    assertThat(error.out())
        .contains(
            "app.yaml:8: error",
            "TargetMissing",
            "targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}");
    assertThat(vpa("audit --fail-on never -o json", broken).column("findings", "line"))
        .containsExactly("8");
    assertThat(vpa("audit --ignore TargetMissing -o json", broken).column("findings", "code"))
        .isEmpty();
    assertThat(vpa("audit -o json", MANIFESTS).column("findings", "severity"))
        .containsExactly("warning");
    assertThat(vpa("audit --fail-on warning", MANIFESTS).status()).isEqualTo(1);
    vpa("audit", "---\n").assertFailed(2, "no objects");
  }

  @Test
  void aVpaInModeOffIsPreviewedSideBySide() throws IOException {
    String off =
        MANIFESTS.replace("  targetRef", "  updatePolicy: {updateMode: Off}\n  targetRef") + POD;
    assertThat(vpa("explain deploy/web", off).out())
        .contains("Deployment web", "previews", "ModeOff", "vpa.min-replicas=2")
        .containsPattern("app +cpu +200m / 400m +1 / 2");
    JsonNode pod = vpa("explain pod/a -o json", off).json().at("/pods/0");
    assertThat(pod.get("autoscaler").isNull()).isTrue();
    assertThat(pod.at("/containers/0/proposed/limits/cpu").asString()).isEqualTo("2");
    assertThat(vpa("pods web -o json", off).column("pods", "name")).containsExactly("a");
  }

  @Test
  void podsWhoseAnswerIsTheSameAreShownOnce() throws IOException {
    String pods =
        MANIFESTS
            + POD
            + POD.replace("name: a\n", "name: b\n")
            + POD.replace("name: a\n", "name: c\n").replace("200m", "300m");
    assertThat(vpa("explain", pods).out())
        .contains("Pod default/a\nSame for:  b\n", "Pod default/c\nOwners")
        .doesNotContain("Pod default/b");
    assertThat(vpa("explain -o wide", pods).out()).contains("Pod default/b");
    assertThat(vpa("explain -o json", pods).column("pods", "name")).containsExactly("a", "b", "c");
  }

  @Test
  void aVpaThatMissesIsExplainedByThePodsThatItMisses() throws IOException {
    String drifted = MANIFESTS + POD.replace("{app: web}", "{app: other}");
    assertThat(
            vpa("explain vpa/web -o json", drifted).json().at("/pods/0/reasons/0/code").asString())
        .isEqualTo("SelectorMismatch");
  }

  @Test
  void katalystsAnswersShowInTheExplanation() throws IOException {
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
    assertThat(
            vpa("explain -o json", katalyst)
                .json()
                .at("/pods/0/katalyst/resizeResources")
                .asString())
        .isEqualTo("{\"app\":{\"requests\":{\"cpu\":\"300m\"}}}");
    assertThat(vpa("explain kvpa/web", katalyst).out())
        .contains("VPA enabled: no", "Caught up: yes");
  }
}
