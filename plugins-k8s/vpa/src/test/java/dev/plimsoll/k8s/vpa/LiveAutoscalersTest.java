package dev.plimsoll.k8s.vpa;

import static dev.plimsoll.fixtures.Scenes.SIZED;
import static dev.plimsoll.fixtures.Scenes.WEB;
import static dev.plimsoll.fixtures.Scenes.findings;
import static dev.plimsoll.fixtures.Scenes.kvpa;
import static dev.plimsoll.fixtures.Scenes.limitRange;
import static dev.plimsoll.fixtures.Scenes.object;
import static dev.plimsoll.fixtures.Scenes.ownedBy;
import static dev.plimsoll.fixtures.Scenes.pod;
import static dev.plimsoll.fixtures.Scenes.vpa;
import static dev.plimsoll.fixtures.Scenes.web;
import static dev.plimsoll.fixtures.Scenes.workload;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.api.k8s.vpa.Explanation;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.fixtures.Printed;
import dev.plimsoll.render.Format;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.RealServers;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The definitions here have the real names and no schema. */
@RealServers({"etcd", "kube-apiserver", "kubectl"})
class LiveAutoscalersTest {
  private static ApiServer api;

  @BeforeAll
  static void define(ApiServer server) {
    api = server;
    Hosts.define(
        api,
        Hosts.crdIn("autoscaling.k8s.io", "VerticalPodAutoscaler", "Namespaced", "name: v1")
            + Hosts.crdIn(
                "autoscaling.katalyst.kubewharf.io",
                "KatalystVerticalPodAutoscaler",
                "Namespaced",
                "name: v1alpha1"));
  }

  /** Gives every reference the UID that the server made. */
  private static void applyWeb(String namespace, String objects) {
    String placed =
        (workload("Deployment", "name: web", 2)
                + workload("ReplicaSet", "name: web-1", 2)
                + objects)
            .replace("metadata: {name:", "metadata: {namespace: " + namespace + ", name:");
    String workloads = placed.lines().limit(4).collect(joining("\n", "", "\n"));
    api.apply(object("v1", "Namespace", "name: " + namespace, "spec: {}") + workloads);
    UnaryOperator<String> uid =
        path ->
            Hosts.json(api.get("/apis/apps/v1/namespaces/" + namespace + path))
                .at("metadata.uid")
                .text();
    api.apply(
        workloads.replace(
            "name: web-1",
            "name: web-1" + ownedBy(WEB + ", uid: " + uid.apply("/deployments/web"))));
    Hosts.createLeniently(
        api,
        placed
            .substring(workloads.length())
            .replace("name: web-1", "name: web-1, uid: " + uid.apply("/replicasets/web-1")));
  }

  @Test
  void inPlaceAllowedIsWhatTheServerAnswersToThatResize() {
    Random random = new Random(1);
    Function<List<String>, String> pick = choices -> choices.get(random.nextInt(choices.size()));
    List<Boolean> verdicts = new ArrayList<>();
    try (Plimsoll plimsoll = Hosts.live(api.kubeconfig()).start()) {
      for (int scene = 0; scene < 12; scene++) {
        String namespace = "resize-" + scene;
        String pods =
            IntStream.range(0, 8)
                .mapToObj(
                    n ->
                        pod(
                                "p" + n,
                                pick.apply(
                                    List.of(
                                        "",
                                        SIZED,
                                        "limits: {cpu: 400m, memory: 512Mi}",
                                        "requests: {cpu: 100m}",
                                        "limits: {memory: 1Gi}")))
                            .replace(
                                "nodeName: a,",
                                "nodeName: a,"
                                    + pick.apply(
                                        List.of(
                                            "",
                                            "",
                                            "",
                                            " initContainers: [{name: i, image: a}],",
                                            " initContainers: [{name: i, image: a, restartPolicy:"
                                                + " Always}],",
                                            " resources: {limits: {cpu: 2}},",
                                            " os: {name: windows},")))
                            .replace(
                                "name: app,",
                                pick.apply(
                                    List.of(
                                        "name: app,",
                                        "name: app, resizePolicy: [{resourceName: memory,"
                                            + " restartPolicy: RestartContainer}],"))))
                .collect(joining());
        applyWeb(
            namespace,
            pods
                + vpa(
                    "v",
                    pick.apply(
                        List.of(
                            "",
                            "resourcePolicy: {containerPolicies: [{containerName: app,"
                                + " controlledValues: RequestsOnly}]}")),
                    pick.apply(
                        List.of("cpu: 300m, memory: 384Mi", "cpu: 2, memory: 2Gi", "cpu: 50m")))
                + pick.apply(
                    List.of(
                        "",
                        limitRange("type: Container, max: {cpu: 1}"),
                        limitRange("type: Container, maxLimitRequestRatio: {memory: 1.5}"),
                        limitRange("type: Pod, min: {cpu: 150m}"))));
        await()
            .atMost(Hosts.PATIENCE)
            .untilAsserted(
                () ->
                    IntStream.range(0, 8)
                        .forEach(
                            n -> {
                              Resolution<Explanation> explained =
                                  plimsoll.resolve(
                                      new ExplanationOf(
                                          ObjectRef.of(Kinds.POD, namespace, "p" + n)));
                              assertThat(explained.answer().flatMap(Explanation::autoscaler))
                                  .isPresent();
                              String refusal =
                                  resize(
                                      namespace,
                                      "p" + n,
                                      explained
                                          .answer()
                                          .orElseThrow()
                                          .containers()
                                          .get(0)
                                          .proposed()
                                          .orElseThrow());
                              assertThat(explained.answer().orElseThrow().inPlaceAllowed())
                                  .as("%s: %s", explained, refusal)
                                  .hasValue(refusal.isEmpty());
                              verdicts.add(refusal.isEmpty());
                            }));
      }
    }
    assertThat(verdicts).contains(true, false);
  }

  @Test
  void aManifestOverTheClusterHasTheClassThatItsServerGivesItAndFilesAloneAssumeTheNewest(
      @TempDir Path folder) {
    String podLevel = "nodeName: a, resources: {limits: {cpu: 2}},";
    String manifests =
        web("requests: {}").replace("nodeName: a,", podLevel) + vpa("v", "", "cpu: 300m");
    Hosts.createLeniently(
        api,
        pod("twin", "requests: {}")
            .replaceFirst(", ownerReferences: .*?]", "")
            .replace("nodeName: a,", podLevel));
    boolean bestEffort = api.get("/api/v1/namespaces/default/pods/twin").contains("BestEffort");
    ExplanationOf question = new ExplanationOf(ObjectRef.of(Kinds.POD, "default", "a"));

    try (Plimsoll both =
            Hosts.live(api.kubeconfig())
                .set("files.live", "true")
                .set("files.paths", Hosts.write(folder.resolve("overlay"), manifests).toString())
                .start();
        Plimsoll files = Hosts.offline(folder, manifests).start()) {
      assertThat(Hosts.codes(both.resolve(question)).contains("QosChange")).isEqualTo(bestEffort);
      assertThat(both.resolve(question).answer().orElseThrow().assumptions())
          .containsEntry("kubernetes.version", "1." + Hosts.minorVersion(api));
      assertThat(files.resolve(question).answer().orElseThrow().assumptions())
          .containsEntry("kubernetes.version", "1.34 (assumed, as the source tells none)");
    }
  }

  private static String resize(String namespace, String pod, Requirements resources) {
    Function<Map<String, Quantity>, String> json =
        side ->
            side.entrySet().stream()
                .map(e -> "\"%s\": \"%s\"".formatted(e.getKey(), e.getValue()))
                .collect(joining(",", "{", "}"));
    String path = "/api/v1/namespaces/" + namespace + "/pods/" + pod;
    String resized =
        api.get(path)
            .replaceFirst(
                "(\"name\":\"app\",\"image\":\"a\",\"resources\":).*?(,\"(resizePolicy|terminationMessagePath))",
                "$1{\"requests\": "
                    + json.apply(resources.requests())
                    + ", \"limits\": "
                    + json.apply(resources.limits())
                    + "}$2");
    assertThat(resized).contains("\"requests\": {");
    try {
      // Before there was a subresource, a resize was an update of the pod.
      api.send(
          "PUT", path + (Hosts.minorVersion(api) >= 33 ? "/resize" : "") + "?dryRun=All", resized);
      return "";
    } catch (IllegalStateException e) {
      return e.getMessage();
    }
  }

  @Test
  void theExplanationFollowsTheClusterFromOneAutoscalerToTheOther() {
    ObjectRef pod = ObjectRef.of(Kinds.POD, "story", "a");
    applyWeb(
        "story",
        pod("a", SIZED)
            + pod("b", SIZED)
            + kvpa(
                "k",
                "updatePolicy: {podUpdatingStrategy: Inplace}",
                "containerResources: [{containerName: app, requests: {target: {cpu: 300m}}}]"));
    try (Plimsoll plimsoll =
        Hosts.live(api.kubeconfig()).set("kubernetes.namespace", "story").start()) {
      Function<Plimsoll, String> story =
          host -> {
            Resolution<Explanation> explained = host.resolve(new ExplanationOf(pod));
            return explained.answer().orElseThrow().autoscaler().map(ObjectRef::name).orElse("-")
                + " "
                + explained.answer().orElseThrow().action()
                + " "
                + Hosts.codes(explained);
          };
      String old = Hosts.minorVersion(api) >= 33 ? "" : "ResizeInfeasible";
      String alsoOld = old.isEmpty() ? "" : ", " + old;
      assertThat(story.apply(plimsoll)).isEqualTo("k NONE [NotEnabled" + alsoOld + "]");
      api.kubectl(
          "-n", "story", "annotate", "deployment", "web", "vpa.katalyst.kubewharf.io/enable=true");
      await().until(() -> story.apply(plimsoll), ("k RESIZE [" + old + "]")::equals);
      assertThat(findings(plimsoll)).isEmpty();

      api.apply(vpa("v, namespace: story", "", "cpu: 350m"));
      await()
          .until(
              () -> story.apply(plimsoll),
              ("v NONE [AutoscalerConflict" + alsoOld + ", AdmissionUnavailable]")::equals);

      api.kubectl("-n", "story", "delete", "katalystverticalpodautoscalers", "k");
      api.apply(
          object(
              "coordination.k8s.io/v1",
              "Lease",
              "name: vpa-admission-controller, namespace: kube-system",
              "spec: {renewTime: '"
                  + Instant.now().truncatedTo(ChronoUnit.SECONDS).plusNanos(1000)
                  + "'}"));
      await()
          .atMost(Hosts.PATIENCE)
          .until(() -> story.apply(plimsoll), ("v EVICT [" + old + "]")::equals);
      assertThat(findings(plimsoll)).isEmpty();
    }
  }

  @Test
  void kubectlPatchAndKustomizeBothTakeThePatchOfASaving(@TempDir Path folder) {
    applyWeb(
        "saving",
        pod("a", SIZED)
            + vpa("v", "updatePolicy: {updateMode: 'Off'}", "cpu: 100m, memory: 128Mi"));
    String patch =
        Printed.by(
                Hosts.live(api.kubeconfig()).set("kubernetes.namespace", "saving"), "vpa savings")
            .as(Format.PATCH);
    Path file = Hosts.write(folder.resolve("patch.yaml"), patch);
    Hosts.write(
        folder.resolve("web.yaml"), api.kubectl("get", "deploy/web", "-n", "saving", "-o", "yaml"));
    Hosts.write(
        folder.resolve("kustomization.yaml"),
        "resources: [web.yaml]\npatches: [{path: patch.yaml}]\n");
    String container = "jsonpath={.spec.template.spec.containers[*]['image','resources']}";
    String expected =
        "a {\"limits\":{\"cpu\":\"200m\",\"memory\":\"256Mi\"},\"requests\":{\"cpu\":\"100m\",\"memory\":\"128Mi\"}}";

    assertThat(api.kubectl("create", "--dry-run=client", "-k", folder.toString(), "-o", container))
        .isEqualTo(expected);
    assertThat(
            api.kubectl(
                "patch",
                "deploy/web",
                "-n",
                "saving",
                "--patch-file",
                file.toString(),
                "-o",
                container))
        .isEqualTo(expected);
  }
}
