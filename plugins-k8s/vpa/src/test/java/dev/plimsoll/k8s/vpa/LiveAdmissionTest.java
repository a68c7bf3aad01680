package dev.plimsoll.k8s.vpa;

import static dev.plimsoll.fixtures.Scenes.SIZED;
import static dev.plimsoll.fixtures.Scenes.WEB;
import static dev.plimsoll.fixtures.Scenes.findings;
import static dev.plimsoll.fixtures.Scenes.limitRange;
import static dev.plimsoll.fixtures.Scenes.object;
import static dev.plimsoll.fixtures.Scenes.pod;
import static dev.plimsoll.fixtures.Scenes.vpa;
import static dev.plimsoll.fixtures.Scenes.workload;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.api.k8s.vpa.Audit;
import dev.plimsoll.api.k8s.vpa.AuditOf;
import dev.plimsoll.api.k8s.vpa.Explanation;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.RealServers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The API server judges each proposed pod and each manifest by a dry run. No controllers run, so
 * the tests write a quota's status themselves.
 */
@RealServers({"etcd", "kube-apiserver", "kubectl"})
class LiveAdmissionTest {
  private static final String CRD =
      """
      ---
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        name: verticalpodautoscalers.autoscaling.k8s.io
        annotations: {api-approved.kubernetes.io: unapproved}
      spec:
        group: autoscaling.k8s.io
        scope: Namespaced
        names: {plural: verticalpodautoscalers, kind: VerticalPodAutoscaler}
        versions:
        - {name: v1beta2, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              required: [spec]
              properties:
                status: {type: object, x-kubernetes-preserve-unknown-fields: true}
                spec:
                  type: object
                  required: [targetRef]
                  properties:
                    targetRef:
                      type: object
                      required: [kind, name]
                      properties: {apiVersion: {type: string}, kind: {type: string}, name: {type: string}}
                    updatePolicy:
                      type: object
                      properties:
                        updateMode: {type: string, enum: ['Off', Initial, Recreate]}
                        minReplicas: {type: integer}
                    resourcePolicy:
                      type: object
                      properties:
                        containerPolicies:
                          type: array
                          items:
                            type: object
                            properties:
                              containerName: {type: string}
                              mode: {type: string, enum: [Auto, 'Off']}
                              controlledValues: {type: string}
                              minAllowed:
                                type: object
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                                  pattern: '^[0-9.]+(m|Mi|Gi)?$'
      """;
  private static final Set<String> REFUSALS =
      Set.of("PodRefused", "QuotaExceeded", "LimitRangeViolated", "RequestAboveLimit");

  private static ApiServer api;

  @TempDir Path folder;

  @BeforeAll
  static void define(ApiServer server) {
    api = server;
    Hosts.define(api, CRD + Hosts.crdIn("keda.sh", "ScaledObject", "Namespaced", "name: v1alpha1"));
  }

  /** VPA's webhook does not run here, so none of these has a fault that it alone would refuse. */
  static Stream<String> manifests() {
    String good =
        object(
            "autoscaling.k8s.io/v1",
            "VerticalPodAutoscaler",
            "name: v",
            "spec: {targetRef: {"
                + WEB
                + "}, updatePolicy: {updateMode: 'Off', minReplicas: 1}, resourcePolicy:"
                + " {containerPolicies: [{containerName: app, mode: Auto, minAllowed: {cpu:"
                + " 1}}]}}");
    return Stream.of(
        good,
        good.replace("'Off'", "Off"),
        good.replace("'Off'", "'off'"),
        good.replace("Auto,", "null,"),
        good.replace("{updateMode: 'Off', minReplicas: 1}", "null"),
        good.replace("Auto,", "Off,"),
        good.replace("updateMode", "updatemode"),
        good.replace("updatePolicy: {updateMode: 'Off', minReplicas: 1}", "updateMode: 'Off'"),
        good.replace("spec: {", "updatePolicy: {}, spec: {"),
        good.replace("name: v}", "name: v, label: {a: b}}"),
        good.replace("minReplicas: 1", "minReplicas: '1'"),
        good.replace("cpu: 1", "cpu: 0.5"),
        good.replace("cpu: 1", "cpu: '0.5'"),
        good.replace("cpu: 1", "cpu: 1.0"),
        good.replace("cpu: 1", "memory: 1GB"),
        good.replace("kind: Deployment, ", ""),
        good.replace("k8s.io/v1", "k8s.io/v1beta2"),
        good.replace("autoscaling.k8s.io/v1", "autoscaling/v1"),
        good.replace("Autoscaler", "AutoScaler"));
  }

  @ParameterizedTest
  @MethodSource("manifests")
  void aManifestIsNotAppliableJustWhenTheServerRefusesIt(String manifest) {
    Path file = Hosts.write(folder.resolve("vpa.yaml"), manifest);
    String refusal =
        refusal(
            () ->
                api.kubectl(
                    "create", "--dry-run=server", "--validate=strict", "-f", file.toString()));
    List<Supplier<Plimsoll.Builder>> hosts =
        List.of(
            () -> Hosts.offline(folder, manifest),
            () -> Hosts.offline(folder, CRD + manifest),
            () ->
                Hosts.live(api.kubeconfig())
                    .set("kubernetes.namespace", "default")
                    .set("files.paths", file.toString())
                    .set("files.live", "true"));
    for (Supplier<Plimsoll.Builder> host : hosts) {
      try (Plimsoll plimsoll = host.get().start()) {
        assertThat(findings(plimsoll).contains("NotAppliable v"))
            .as("host %d: %s", hosts.indexOf(host), refusal)
            .isEqualTo(!refusal.isEmpty());
      }
    }
  }

  @Test
  void theCrdThatIsAtHandOverridesTheKnownSchema() {
    String newer = vpa("v", "updatePolicy: {updateMode: InPlace}", "cpu: 1");
    try (Plimsoll plimsoll = Hosts.offline(folder, newer).start()) {
      assertThat(findings(plimsoll)).doesNotContain("NotAppliable v");
    }
    try (Plimsoll plimsoll = Hosts.offline(folder, CRD + newer).start()) {
      assertThat(findings(plimsoll)).contains("NotAppliable v");
    }
  }

  /** One workload of one replica, in a namespace of its own. */
  private record Scene(String namespace, String podSpec, String resources, String surroundings) {
    String place(String objects) {
      return objects.replace("metadata: {name:", "metadata: {namespace: " + namespace + ", name:");
    }

    String manifests() {
      return place(
          workload("StatefulSet", "name: web", 1)
                  .replace(
                      "containers: [{name: app, image: a",
                      podSpec + "containers: [{name: app, image: a, resources: {" + resources + "}")
              + surroundings);
    }

    String firstPod() {
      return place(
          pod("a", resources)
              .replace("nodeName: a,", "nodeName: a, " + podSpec)
              .replace("kind: ReplicaSet, name: web-1", "kind: StatefulSet, name: web, uid: u"));
    }
  }

  @Test
  void aProposedPodIsRefusedJustWhenTheServerRefusesIt() {
    Random random = new Random(1);
    Function<List<String>, String> pick = choices -> choices.get(random.nextInt(choices.size()));
    List<Scene> scenes = new ArrayList<>();
    for (int n = 0; n < 48; n++) {
      scenes.add(
          new Scene(
              "pod-" + n,
              pick.apply(
                  List.of(
                      "",
                      "",
                      "resources: {limits: {memory: 1Gi}}, ",
                      "resources: {requests: {cpu: 500m}, limits: {cpu: 700m}}, ",
                      "initContainers: [{name: i, image: a, restartPolicy: Always, resources:"
                          + " {limits: {cpu: 100m, memory: 64Mi}}}], ")),
              pick.apply(
                  List.of(
                      SIZED,
                      "limits: {cpu: 400m, memory: 512Mi}",
                      "requests: {cpu: 200m, memory: 256Mi}, limits: {memory: 512Mi}")),
              vpa(
                      "v",
                      "targetRef: {apiVersion: apps/v1, kind: StatefulSet, name: web},"
                          + " updatePolicy: {updateMode: Initial}"
                          + pick.apply(
                              List.of(
                                  "",
                                  ", resourcePolicy: {containerPolicies: [{containerName: app,"
                                      + " controlledValues: RequestsOnly}]}",
                                  ", resourcePolicy: {containerPolicies: [{containerName: app,"
                                      + " minAllowed: {memory: 600Mi}}]}")),
                      pick.apply(
                          List.of(
                              "cpu: 100m, memory: 200Mi",
                              "cpu: 450m, memory: 400Mi",
                              "cpu: 1, memory: 2Gi")))
                  + pick.apply(
                      List.of(
                          "",
                          "",
                          limitRange("type: Container, max: {memory: 1Gi}"),
                          limitRange("type: Container, default: {cpu: 450m}")))
                  + object(
                      "v1",
                      "ResourceQuota",
                      "name: q",
                      "spec: {"
                          + pick.apply(
                              List.of(
                                  "hard: {cpu: 9}",
                                  "hard: {cpu: 500m}",
                                  "hard: {limits.memory: 1Gi}",
                                  "hard: {requests.memory: 600Mi}, scopes: [Terminating]",
                                  "hard: {requests.memory: 600Mi}, scopeSelector:"
                                      + " {matchExpressions: [{scopeName: PriorityClass, operator:"
                                      + " NotIn, values: [high]}]}"))
                          + "}")));
    }
    api.apply(
        scenes.stream()
            .map(
                scene ->
                    object("v1", "Namespace", "name: " + scene.namespace, "spec: {}")
                        + scene.manifests()
                        + scene.firstPod())
            .collect(joining()));

    scenes.forEach(scene -> enforceQuota(scene.namespace));

    Set<String> seen = new HashSet<>();
    try (Plimsoll plimsoll = Hosts.live(api.kubeconfig()).start()) {
      for (Scene scene : scenes) {
        Resolution<Explanation> explained =
            plimsoll.resolve(new ExplanationOf(ObjectRef.of(Kinds.POD, scene.namespace, "a")));
        String refusal =
            dryRun(
                scene,
                explained.answer().orElseThrow().containers().get(0).proposed().orElseThrow());
        List<String> predicted =
            Hosts.codes(explained).stream().filter(REFUSALS::contains).toList();
        assertThat(predicted.isEmpty())
            .as("%s: %s: %s", scene, explained, refusal)
            .isEqualTo(refusal.isEmpty());
        seen.add(predicted.isEmpty() ? "" : predicted.get(0));

        try (Plimsoll files = Hosts.offline(folder, scene.manifests()).start()) {
          List<String> ofTemplate =
              findings(files).stream()
                  .filter(found -> REFUSALS.contains(found.replace(" v", "")))
                  .toList();
          assertThat(ofTemplate.isEmpty())
              .as("%s: %s: %s", scene, ofTemplate, refusal)
              .isEqualTo(refusal.isEmpty());
        }
      }
    }
    assertThat(seen).contains("", "PodRefused", "QuotaExceeded", "LimitRangeViolated");
  }

  /** Puts a quota into force with nothing used, as its controller would once the pod has gone. */
  private static void enforceQuota(String namespace) {
    String path = "/api/v1/namespaces/" + namespace + "/resourcequotas/q";
    Map<String, String> hard = Hosts.json(api.get(path)).at("spec.hard").textMembers();
    Map<String, String> unused = hard.keySet().stream().collect(toMap(key -> key, key -> "0"));
    api.send(
        "PATCH",
        path + "/status",
        "{\"status\": {\"hard\": %s, \"used\": %s}}".formatted(json(hard), json(unused)));
  }

  /** Asks for the pod again, with other resources. */
  private static String dryRun(Scene scene, Requirements resources) {
    String path = "/api/v1/namespaces/" + scene.namespace;
    String pod =
        api.get(path + "/pods/a")
            .replace("\"name\":\"a\"", "\"name\":\"b\"")
            .replaceFirst("\"resourceVersion\":\"\\d+\",", "")
            .replaceFirst(
                "(\"name\":\"app\",\"image\":\"a\",\"resources\":).*?(,\"terminationMessagePath)",
                "$1{\"requests\": "
                    + json(resources.requests())
                    + ", \"limits\": "
                    + json(resources.limits())
                    + "}$2");
    assertThat(pod).contains("\"requests\": {");
    return refusal(() -> api.send("POST", path + "/pods?dryRun=All", pod));
  }

  private static String json(Map<String, ?> members) {
    return members.entrySet().stream()
        .map(member -> "\"%s\": \"%s\"".formatted(member.getKey(), member.getValue()))
        .collect(joining(",", "{", "}"));
  }

  private static String refusal(Runnable request) {
    try {
      request.run();
      return "";
    } catch (IllegalStateException e) {
      return e.getMessage();
    }
  }

  @Test
  void whatOnlyOneCheckReadsMayBeDenied() {
    Scene scene =
        new Scene(
            "narrow",
            "",
            SIZED,
            vpa("v", "targetRef: {apiVersion: apps/v1, kind: StatefulSet, name: web}", "cpu: 1"));
    api.apply(
        object("v1", "Namespace", "name: narrow", "spec: {}")
            + scene.manifests()
            + scene.firstPod());
    api.kubectl(
        "create",
        "clusterrole",
        "narrow",
        "--verb=list,watch",
        "--resource=verticalpodautoscalers,pods,statefulsets,replicasets,limitranges,hpa,pdb,leases");
    api.kubectl(
        "create",
        "clusterrolebinding",
        "narrow",
        "--clusterrole=narrow",
        "--serviceaccount=narrow:jo");
    api.kubectl("create", "serviceaccount", "jo", "-n", "narrow");
    Path kubeconfig = api.kubeconfig(api.kubectl("create", "token", "jo", "-n", "narrow").strip());
    try (Plimsoll plimsoll = Hosts.live(kubeconfig).set("kubernetes.namespace", "narrow").start()) {
      Resolution<Audit> audit = plimsoll.resolve(new AuditOf(LabelSelector.EVERYTHING));
      assertThat(audit.reasons()).isEmpty();
      assertThat(audit.answer().orElseThrow().skipped())
          .extracting(Reason::code)
          .containsExactlyInAnyOrder("NodesUnknown", "QuotasUnknown", "ScaledObjectsUnknown");
      assertThat(findings(plimsoll)).contains("TooFewReplicas v");
    }
  }
}
