package dev.plimsoll.k8s.vpa;

import static dev.plimsoll.fixtures.Scenes.SIZED;
import static dev.plimsoll.fixtures.Scenes.WEB;
import static dev.plimsoll.fixtures.Scenes.findings;
import static dev.plimsoll.fixtures.Scenes.kvpa;
import static dev.plimsoll.fixtures.Scenes.object;
import static dev.plimsoll.fixtures.Scenes.ownedBy;
import static dev.plimsoll.fixtures.Scenes.pod;
import static dev.plimsoll.fixtures.Scenes.ref;
import static dev.plimsoll.fixtures.Scenes.vpa;
import static dev.plimsoll.fixtures.Scenes.web;
import static dev.plimsoll.fixtures.Scenes.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.api.k8s.vpa.PodsOfAutoscaler;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Resolution;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KatalystTest {
  private static final String ON = "updatePolicy: {podUpdatingStrategy: Inplace}";
  private static final ObjectRef VPA = ref(Katalyst.VPA, "k");
  private static final ObjectRef POD = ref(Kinds.POD, "a");

  @TempDir Path folder;

  private static String targets(String requests, String limits) {
    return "{containerName: app, requests: {target: {"
        + requests
        + "}, lowerBound: {cpu: 1m}}"
        + (limits.isEmpty() ? "" : ", limits: {target: {" + limits + "}}")
        + "}";
  }

  private static String annotated(String name, String json) {
    return pod(name + ", annotations: {pod.kubernetes.io/resizeResources: '" + json + "'}", SIZED);
  }

  private String vpaOfPod(String objects) {
    try (Plimsoll plimsoll = Hosts.offline(folder, web(SIZED) + objects).start()) {
      Resolution<ObjectRef> vpa = plimsoll.resolve(new Katalyst.VpaOfPod(POD));
      return vpa.answer().map(ObjectRef::name).orElse("-") + " " + Hosts.codes(vpa);
    }
  }

  @Test
  void aPodFindsTheVpaOfItsNearestOwner() {
    String onReplicaSet = kvpa("near", "targetRef: {kind: ReplicaSet, name: web-1}", "");
    String named = "name: web, annotations: {vpa.katalyst.kubewharf.io/name: %s}";
    assertThat(vpaOfPod(kvpa("k", "", "") + pod("a", "").replace(", controller: true", "")))
        .isEqualTo("k []");
    assertThat(vpaOfPod(kvpa("k", "", "") + onReplicaSet)).isEqualTo("near []");
    assertThat(
            vpaOfPod(
                kvpa("k", "", "")
                    + kvpa("z", "", "")
                    + workload("Deployment", named.formatted("z"), 2)))
        .isEqualTo("z [Superseded]");
    assertThat(vpaOfPod(kvpa("k", "", "") + workload("Deployment", named.formatted("gone"), 2)))
        .isEqualTo("k [StaleAnnotation]");
    assertThat(vpaOfPod(kvpa("k, namespace: other", "", ""))).isEqualTo("- [NoAutoscaler]");
    assertThat(
            vpaOfPod(
                kvpa(
                    "k",
                    "targetRef: {apiVersion: apps.kruise.io/v1, kind: Deployment, name: web}",
                    "")))
        .isEqualTo("- [NoAutoscaler]");
    assertThat(
            vpaOfPod(
                kvpa("k", "", "")
                    + workload("ReplicaSet", "name: web-1, uid: new", 2)
                    + pod("a", "").replace("name: web-1", "name: web-1, uid: old")))
        .isEqualTo("- [OwnerMissing]");
    assertThat(
            vpaOfPod(
                kvpa("k", "targetRef: {kind: Job, name: x}", "")
                    + workload(
                        "Deployment",
                        "name: web" + ownedBy("apiVersion: apps/v1, kind: ReplicaSet, name: web-1"),
                        2)))
        .isEqualTo("- [NoAutoscaler]");
  }

  @Test
  void aVpaFindsItsWorkloadPodsProfileAndRecommendations() {
    String group = "autoscaling.katalyst.kubewharf.io/v1alpha1";
    String objects =
        web(SIZED)
            + kvpa("k, uid: u1", "", "")
            + pod("stranger", "").replace("web-1", "other")
            + pod("c", "").replace("app: web", "app: web, skip: x")
            + workload(
                "Deployment",
                "name: web, annotations: {vpa.katalyst.kubewharf.io/enable: 'true',"
                    + " spd.katalyst.kubewharf.io/enable: 'true',"
                    + " vpa.katalyst.kubewharf.io/selector: '!skip'}",
                2)
            + object(
                "workload.katalyst.kubewharf.io/v1alpha1",
                "ServiceProfileDescriptor",
                "name: spd1",
                "spec: {targetRef: {" + WEB + "}}")
            + object(
                group,
                "VerticalPodAutoscalerRecommendation",
                "name: mine" + ownedBy("name: k, uid: u1"),
                "spec: {}")
            + object(
                group,
                "VerticalPodAutoscalerRecommendation",
                "name: earlier" + ownedBy("name: k, uid: u0"),
                "spec: {}");
    try (Plimsoll plimsoll = Hosts.offline(folder, objects).start()) {
      ObjectRef workload = plimsoll.resolve(new Katalyst.WorkloadOf(VPA)).answer().orElseThrow();
      assertThat(workload).hasToString("Deployment default/web");
      assertThat(
              plimsoll.resolve(new Katalyst.VpaOfWorkload(workload)).answer().orElseThrow().name())
          .isEqualTo("k");
      assertThat(plimsoll.resolve(new Katalyst.IsEnabled(workload)).answer()).hasValue(true);
      assertThat(plimsoll.resolve(new Katalyst.IsEnabled(ref(Kinds.REPLICA_SET, "web-1"))).answer())
          .hasValue(false);
      assertThat(plimsoll.resolve(new PodsOfAutoscaler(VPA)).answer().orElseThrow())
          .extracting(ObjectRef::name)
          .containsExactly("a", "b");
      assertThat(plimsoll.resolve(new Katalyst.ProfileOf(VPA)).answer().orElseThrow().name())
          .isEqualTo("spd1");
      assertThat(plimsoll.resolve(new Katalyst.RecommendationsOf(VPA)).answer().orElseThrow())
          .extracting(ObjectRef::name)
          .containsExactly("mine");
    }
  }

  /** The first seven are Katalyst's own cases. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 2, memory: 2Gi} | cpu: 2, memory: 2Gi |"
            + " cpu: 4, memory: 4Gi | []",
        "requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 4, memory: 4Gi} | cpu: 2, memory: 2Gi |"
            + " cpu: 4, memory: 4Gi | []",
        "requests: {cpu: 3, memory: 3Gi}, limits: {cpu: 4, memory: 4Gi} | cpu: 2, memory: 2Gi |"
            + " cpu: 4, memory: 4Gi | []",
        "requests: {cpu: 3, memory: 3Gi} | cpu: 2, memory: 2Gi | '' | []",
        "requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 2, memory: 2Gi} | cpu: -2, memory: 2Gi | ''"
            + " | [NegativeQuantity]",
        "requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 2, memory: 2Gi} | '' | cpu: 1, memory: -2Gi"
            + " | [NegativeQuantity]",
        "requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 2, memory: 2Gi} | cpu: 10, memory: 2Gi | ''"
            + " | [RequestAboveLimit]",
        "requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 2, memory: 2Gi} | cpu: 2, memory: 2Gi | ''"
            + " | [QosChange]",
        "limits: {cpu: 1, memory: 1Gi}}}], initContainers: [{name: init, resources: { | cpu: 1 | ''"
            + " | []"
      })
  void legalityIsOverEveryPod(String resources, String requests, String limits, String breaches) {
    try (Plimsoll plimsoll =
        Hosts.offline(
                folder,
                web(resources)
                    + kvpa("k", ON, "containerResources: [" + targets(requests, limits) + "]"))
            .start()) {
      Resolution<Boolean> legal = plimsoll.resolve(new Katalyst.IsLegal(VPA));
      assertThat(legal.answer()).hasValue(breaches.equals("[]"));
      assertThat(Hosts.codes(legal).stream().distinct().toList()).hasToString(breaches);
    }
  }

  @Test
  void eachLayerReplacesAContainersWholeEntry() {
    String vpa =
        kvpa(
            "k",
            ON
                + ", resourcePolicy: {containerPolicies: [{containerName: app,"
                + " resourceResizePolicy: Restart}, {containerName: '*', resourceResizePolicy:"
                + " Restart}]}",
            "containerResources: ["
                + targets("cpu: 0.3", "memory: 2048Mi")
                + "], podResources: [{podName: b, containerRecommendations: ["
                + targets("cpu: 250m", "")
                + "]}]");
    String objects =
        web(SIZED)
            + vpa
            + annotated(
                "a",
                "{\"gone\": {\"requests\": {\"cpu\": 1}}, \"app\": {\"limits\": {\"cpu\": \"9\"}}}")
            + annotated("done", "{\"app\": {\"requests\": {\"cpu\": \"0.2\"}}}")
            + annotated("broken", "{");
    try (Plimsoll plimsoll = Hosts.offline(folder, objects).start()) {
      assertThat(plimsoll.resolve(new Katalyst.ResizeOf(VPA, POD)).answer().orElseThrow())
          .extracting(Katalyst.Resize::resourcesAnnotation, Katalyst.Resize::policyAnnotation)
          .containsExactly(
              "{\"app\":{\"limits\":{\"memory\":\"2Gi\"},\"requests\":{\"cpu\":\"300m\"}},\"gone\":{\"requests\":{\"cpu\":\"1\"}}}",
              "{\"app\":\"Restart\"}");
      assertThat(
              plimsoll
                  .resolve(new Katalyst.ResizeOf(VPA, ref(Kinds.POD, "b")))
                  .answer()
                  .orElseThrow()
                  .resourcesAnnotation())
          .isEqualTo("{\"app\":{\"requests\":{\"cpu\":\"250m\"}}}");
      assertThat(
              Stream.of("a", "b", "done", "broken")
                  .map(
                      name ->
                          plimsoll
                              .resolve(new Katalyst.HasCaughtUp(ref(Kinds.POD, name)))
                              .answer()
                              .orElseThrow()))
          .containsExactly(false, true, true, false);
      assertThat(plimsoll.resolve(new Katalyst.IsLegal(VPA)).answer()).hasValue(true);
      assertThat(findings(plimsoll)).containsExactly("Malformed broken");
    }
  }

  @Test
  void theNewerShapeIsReadAndAnEntryWithNoNameIsLocated() {
    String newer =
        kvpa(
            "k",
            "resourcePolicy: {containerPolicies: [{containerName: app, controlledResourcesPolicies:"
                + " [{resourceName: memory, maxAllowed: 1Gi, controlledValues: LimitsOnly}]}]}",
            "recommendResources: {containerRecommendations: [" + targets("cpu: 1", "") + "]}");
    try (Plimsoll plimsoll =
        Hosts.offline(
                folder,
                newer
                    + kvpa(
                        "bad", "", "podResources: [{podName: a, containerRecommendations: [{}]}]"))
            .start()) {
      Katalyst.Resources resources =
          plimsoll.resolve(new Katalyst.ResourcesOf(VPA)).answer().orElseThrow();
      assertThat(resources.containers().get("app").recommendedRequests())
          .hasValue(Map.of("cpu", Quantity.parse("1")));
      assertThat(resources.containers().get("app").recommendedLimits()).isEmpty();
      assertThat(resources.policies().get("app").controlledValues())
          .isEqualTo(Map.of("memory", "LimitsOnly"));
      assertThat(resources.policies().get("app").maxAllowed())
          .isEqualTo(Map.of("memory", Quantity.parse("1Gi")));
      assertThat(
              plimsoll
                  .resolve(new Katalyst.ResourcesOf(ref(Katalyst.VPA, "bad")))
                  .reasons()
                  .get(0)
                  .message())
          .endsWith("status.podResources[0].containerRecommendations[0].containerName is missing");
    }
  }
}
