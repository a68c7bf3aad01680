package dev.plimsoll.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.RealServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A pull request's manifests, over the cluster that they will land on. */
@RealServers({"etcd", "kube-apiserver", "kube-controller-manager", "kubectl"})
class PreviewTest {
  private static final String WEB =
      """
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: app, image: a, resources: {requests: {cpu: 0.1}, limits: {cpu: 2}}}]}
      """;
  private static final String VPA =
      """
      ---
      apiVersion: autoscaling.k8s.io/v1
      kind: VerticalPodAutoscaler
      metadata: {name: web}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
        updatePolicy: {updateMode: Initial}
      """;
  private static final String HPA =
      """
      ---
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: web}
      spec: {maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
      """;

  @TempDir static Path folder;
  private static ApiServer api;

  @BeforeAll
  static void fill(ApiServer server) {
    api = server;
    api.apply(
        """
        {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
         metadata: {name: verticalpodautoscalers.autoscaling.k8s.io, annotations: {api-approved.kubernetes.io: unapproved}},
         spec: {group: autoscaling.k8s.io, scope: Namespaced, names: {plural: verticalpodautoscalers, kind: VerticalPodAutoscaler},
           versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
        """);
    api.kubectl("wait", "--for=condition=Established", "crd", "--all");
    api.apply(
        WEB
            + VPA
            + "status: {recommendation: {containerRecommendations: [{containerName: app, target:"
            + " {cpu: 300m}}]}}\n"
            + VPA.replace("name: web", "name: lost"));
    api.kubectl("scale", "deployment/web", "--replicas=3");
    api.startControllers();
    await().atMost(Duration.ofMinutes(1)).until(() -> livePods().size() == 3);
  }

  private static List<String> livePods() {
    return api.kubectl("get", "pods", "-o", "name")
        .lines()
        .map(name -> name.replace("pod/", ""))
        .toList();
  }

  private static Run preview(String line, String manifests) throws IOException {
    return Run.line(
        Map.of("KUBECONFIG", api.kubeconfig().toString()),
        line + " --live -f " + Files.writeString(folder.resolve("chart.yaml"), manifests));
  }

  private static List<String> pods(String manifests) throws IOException {
    return preview("vpa explain deploy/web -o json", manifests).column("pods", "name");
  }

  @Test
  void theEnvironmentLaysFilesOverTheClusterAsTheFlagDoes() throws IOException {
    Path chart = Files.writeString(folder.resolve("chart.yaml"), WEB);
    Map<String, String> environment =
        Map.of("KUBECONFIG", api.kubeconfig().toString(), "PLIMSOLL_FILES_LIVE", "true");
    assertThat(
            Run.line(environment, "replicas deploy/web -o json -f " + chart)
                .column("workloads", "replicas"))
        .containsExactly("3");
  }

  @Test
  void theSettingForEtcdsQuotaCountsThroughTheApiServerAsItsFlagDoes() {
    Map<String, String> environment =
        Map.of("KUBECONFIG", api.kubeconfig().toString(), "PLIMSOLL_ETCD_QUOTA_BYTES", "1Gi");
    assertThat(Run.line(environment, "storage -o json").json().get("quotaBytes").asLong())
        .isEqualTo(1L << 30);
  }

  @Test
  void whatIsAlreadyAppliedChangesNothing() throws IOException {
    assertThat(pods(WEB + VPA)).isEqualTo(livePods());
    assertThat(preview("replicas deploy/web -o json", WEB).column("workloads", "replicas"))
        .containsExactly("3");
    assertThat(preview("vpa audit --new -o json", WEB + VPA).column("findings", "code")).isEmpty();
  }

  @Test
  void aChangedTemplateCountsAsItsNewPodsAndTheVpaKeepsItsStatus() throws IOException {
    JsonNode pods =
        preview("vpa explain deploy/web -o json", WEB.replace("cpu: 0.1", "cpu: 0.6") + VPA)
            .json()
            .get("pods");
    assertThat(pods.valueStream().map(pod -> pod.get("name").asString()))
        .containsExactly("web-new-0", "web-new-1", "web-new-2");
    assertThat(pods.at("/0/containers/0/current/requests/cpu").asString()).isEqualTo("600m");
    assertThat(pods.at("/0/containers/0/proposed"))
        .hasToString("{\"requests\":{\"cpu\":\"300m\"},\"limits\":{\"cpu\":\"1\"}}");
    assertThat(pods(WEB.replace(", limits: {cpu: 2}", "")))
        .allMatch(name -> name.contains("-new-"));
  }

  @Test
  void manifestsThatAskForTooManyPodsInAllAreRefused() throws IOException {
    String large = WEB.replace("  selector", "  replicas: 100000\n  selector");
    for (String report : List.of("capacity pending", "capacity", "nodes")) {
      preview(report, large + "---\n" + large.replace("name: web", "name: more"))
          .assertFailed(2, "200,000 pods in all");
    }
  }

  @Test
  void aVpaThatIsAppliedAgainHasNoFieldButItsOwn() throws IOException {
    Path chart = Files.writeString(folder.resolve("chart.yaml"), VPA);
    try (Plimsoll plimsoll =
        Hosts.live(api.kubeconfig())
            .set("files.paths", chart.toString())
            .set("files.live", "true")
            .start()) {
      KubeObject vpa =
          plimsoll
              .listers()
              .lister(AutoscalerOf.VPA, Projection.ALL)
              .get("default", "web")
              .orElseThrow();
      assertThat(vpa.field("").members())
          .containsOnlyKeys("apiVersion", "kind", "metadata", "spec", "status");
    }
  }

  @Test
  void aChangedCountAddsOrRemovesPods() throws IOException {
    assertThat(pods(WEB.replace("  selector", "  replicas: 4\n  selector")))
        .containsAll(livePods())
        .hasSize(4);
    assertThat(pods(WEB.replace("  selector", "  replicas: 1\n  selector")))
        .hasSize(1)
        .isSubsetOf(livePods());
  }

  @Test
  void aReleaseTakesRoomPodByPodAndWhatIsLeftOverIsPending() throws IOException {
    api.apply(
        """
        {apiVersion: v1, kind: Node, metadata: {name: a, labels: {disk: ssd}},
         status: {allocatable: {cpu: 2, memory: 4Gi, pods: 110}, conditions: [{type: Ready, status: "True"}]}}
        ---
        {apiVersion: v1, kind: Pod, metadata: {name: other, namespace: kube-public},
         spec: {nodeName: a, containers: [{name: app, image: a, resources: {requests: {cpu: 500m}}}]}}
        """);
    String release =
        WEB.replace("cpu: 0.1", "cpu: 0.6")
            .replace("spec: {containers", "spec: {tolerations: [{operator: Exists}], containers");

    Run capacity = preview("capacity --usage none -o json", release);
    assertThat(capacity.json().at("/total/resources/cpu/requests").asLong())
        .isEqualTo(1_700_000_000L);
    assertThat(capacity.json().get("podsWithoutNode").asInt()).isEqualTo(1);
    Run pending = preview("capacity pending -o json", release);
    // No scheduler runs here, so the old pod that the rollout leaves has been waiting too.
    assertThat(pending.column("pods", "name")).hasSize(2).endsWith("web-new-2");
    assertThat(pending.column("pods", "fits")).containsExactly("true", "false");
    assertThat(pending.column("findings", "message"))
        .containsExactly("the rollout stops with 2 of 3 pods updated");
  }

  @Test
  void newKeepsOnlyWhatTheChangeBringsAtTheLineToMend() throws IOException {
    assertThat(preview("vpa audit --fail-on never -o json", WEB + HPA).column("findings", "code"))
        .contains("TargetMissing", "HpaConflict");
    Run review = preview("vpa audit --new -o github", HPA + "---\n" + WEB);
    assertThat(review.status()).isEqualTo(1);
    assertThat(review.out().lines())
        .singleElement()
        .asString()
        .matches("::error file=.*chart.yaml,line=7,title=HpaConflict::.*");
    assertThat(preview("check --new -o github", HPA).out())
        .matches("::error file=.*chart.yaml,line=2,title=HpaConflict::.*\\s");
    Run.line(Map.of(), "vpa audit --new -f " + folder.resolve("chart.yaml"))
        .assertFailed(2, "--new needs");
  }

  @Test
  void aFingerprintOutlastsAMoveAndAnAnnotationSilencesOneCode() throws IOException {
    JsonNode first =
        preview("vpa audit --new --fail-on never -o sarif", VPA + HPA)
            .json()
            .at("/runs/0/results/0");
    JsonNode moved =
        preview("vpa audit --new --fail-on never -o sarif", HPA + VPA)
            .json()
            .at("/runs/0/results/0");
    assertThat(first.get("ruleId").asString()).isEqualTo("HpaConflict");
    assertThat(
            Stream.of(first, moved)
                .map(result -> result.at("/locations/0/physicalLocation/region/startLine").asInt()))
        .containsExactly(2, 7);
    assertThat(moved.get("partialFingerprints")).isEqualTo(first.get("partialFingerprints"));

    UnaryOperator<String> ignoring =
        codes ->
            HPA
                + VPA.replace(
                    "metadata: {name: web}",
                    "metadata: {name: web, annotations: {plimsoll.dev/ignore: '" + codes + "'}}");
    assertThat(
            preview("vpa audit --new -o json", ignoring.apply("QosChange, HpaConflict"))
                .json()
                .get("silenced")
                .asInt())
        .isEqualTo(1);
    assertThat(preview("vpa audit --new", ignoring.apply("QosChange")).status()).isEqualTo(1);
  }
}
