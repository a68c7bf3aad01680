package dev.plimsoll.k8s.vpa;

import static dev.plimsoll.fixtures.Scenes.SIZED;
import static dev.plimsoll.fixtures.Scenes.kvpa;
import static dev.plimsoll.fixtures.Scenes.limitRange;
import static dev.plimsoll.fixtures.Scenes.object;
import static dev.plimsoll.fixtures.Scenes.vpa;
import static dev.plimsoll.fixtures.Scenes.web;
import static dev.plimsoll.fixtures.Scenes.workload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.vpa.Audit;
import dev.plimsoll.api.k8s.vpa.AuditOf;
import dev.plimsoll.api.k8s.vpa.Explanation;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.api.k8s.vpa.ProposedRequests;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.fixtures.Scenes;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.resolver.Resolution;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each rule on a pair of scenes that differ in the one thing that it is about. */
class AuditRulesTest {
  private static final String GROW = "cpu: 300m, memory: 384Mi";
  private static final String WEB = web(SIZED);
  private static final String VPA = vpa("v", "", GROW);
  private static final String INPLACE = "updatePolicy: {podUpdatingStrategy: Inplace}";

  @TempDir Path folder;

  private static String budget(String name) {
    return object(
        "policy/v1",
        "PodDisruptionBudget",
        "name: " + name,
        "spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}, status:"
            + " {disruptionsAllowed: 1}");
  }

  private static String fleet(String scale) {
    return Hosts.crd("Fleet", "Namespaced", "name: v1" + scale)
        + object("example.com/v1", "Fleet", "name: f, uid: u", "spec: {n: 2, pods: app=web}")
        + vpa("v", "targetRef: {apiVersion: example.com/v1, kind: Fleet, name: f}", GROW);
  }

  private static String scale(String more) {
    return ", subresources: {scale: {specReplicasPath: .spec.n, statusReplicasPath: .status.n"
        + more
        + "}}";
  }

  private static String hpa(String resource) {
    return object(
        "autoscaling/v2",
        "HorizontalPodAutoscaler",
        "name: h",
        "spec: {scaleTargetRef: {"
            + Scenes.WEB
            + "}, maxReplicas: 3, metrics: [{type: Resource, resource: {name: "
            + resource
            + ", target: {type: Utilization, averageUtilization: 50}}}]}");
  }

  private static String katalyst(String spec, String cpu) {
    return WEB
        + workload(
            "Deployment", "name: web, annotations: {vpa.katalyst.kubewharf.io/enable: 'true'}", 2)
        + kvpa(
            "k",
            spec,
            "containerResources: [{containerName: app, requests: {target: {cpu: " + cpu + "}}}]");
  }

  private static String bounded(String bounds) {
    return vpa(
        "v", "resourcePolicy: {containerPolicies: [{containerName: app, " + bounds + "}]}", GROW);
  }

  /** The finding, words in its message, the objects that cause it, and the same put right. */
  static Stream<Arguments> rules() {
    String withCrd =
        Hosts.crdIn("autoscaling.k8s.io", "VerticalPodAutoscaler", "Namespaced", "name: v1") + WEB;
    String selecting = fleet(scale(", labelSelectorPath: .spec.pods"));
    String katalyst = katalyst(INPLACE, "300m");
    return Stream.of(
        arguments(
            "NotAppliable",
            "no kind VerticalPodAutoScaler",
            WEB + VPA.replace("Autoscaler", "AutoScaler"),
            WEB + VPA),
        arguments(
            "NotAppliable",
            "in autoscaling/v1",
            WEB + VPA.replace("autoscaling.k8s.io", "autoscaling"),
            WEB + VPA.replace("autoscaling.k8s.io", "example.com")),
        arguments(
            "NotAppliable",
            "not served by its CRD",
            withCrd + VPA.replace("k8s.io/v1", "k8s.io/v1beta2"),
            withCrd + VPA),
        arguments(
            "NotAppliable",
            "not served by current releases",
            WEB + VPA.replace("k8s.io/v1", "k8s.io/v1beta2"),
            WEB + VPA),
        arguments(
            "NotAppliable",
            "metadata.label is an unknown",
            WEB + vpa("v, label: {a: b}", "", GROW),
            WEB + vpa("v, labels: {a: b}", "", GROW)),
        arguments(
            "NegativeQuantity",
            "bounds",
            WEB + bounded("minAllowed: {cpu: -1}"),
            WEB + bounded("minAllowed: {cpu: 1m}")),
        arguments(
            "Malformed",
            "above maxAllowed",
            WEB + bounded("minAllowed: {cpu: 2}, maxAllowed: {cpu: 1}"),
            WEB + bounded("minAllowed: {cpu: 1}, maxAllowed: {cpu: 1}")),
        arguments(
            "LimitRangeViolated",
            "maxLimitRequestRatio",
            WEB + VPA + limitRange("type: Container, maxLimitRequestRatio: {cpu: 1500m}"),
            WEB + VPA + limitRange("type: Container, maxLimitRequestRatio: {cpu: 2}")),
        arguments(
            "EvictionBlocked",
            "more than one PodDisruptionBudget",
            WEB + VPA + budget("x") + budget("z"),
            WEB + VPA + budget("x")),
        arguments("TargetNotScalable", "Fleet", fleet(""), selecting),
        arguments("TargetHasNoSelector", "no selector", fleet(scale("")), selecting),
        arguments(
            "ModeUnsupported",
            "Recreate",
            katalyst(INPLACE.replace("Inplace", "Recreate"), "300m"),
            katalyst),
        arguments("NegativeQuantity", "negative target", katalyst(INPLACE, "-1"), katalyst),
        arguments("TargetMissing", "is not in the files", kvpa("k", INPLACE, ""), katalyst),
        arguments("HpaConflict", "cpu", katalyst + hpa("cpu"), katalyst + hpa("memory")));
  }

  @ParameterizedTest(name = "{0}: {1}")
  @MethodSource("rules")
  void aFindingGoesWithItsCause(String code, String words, String wrong, String right) {
    assertThat(messages(wrong, code)).anySatisfy(message -> assertThat(message).contains(words));
    assertThat(messages(right, code)).isEmpty();
  }

  private Stream<String> messages(String objects, String code) {
    try (Plimsoll plimsoll = Hosts.offline(folder, objects).start()) {
      return plimsoll
          .resolve(new AuditOf(LabelSelector.EVERYTHING))
          .answer()
          .orElseThrow()
          .findings()
          .stream()
          .map(Audit.Finding::reason)
          .filter(reason -> reason.code().equals(code))
          .map(reason -> reason.message());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "nodeName: a, | nodeName: a, os: {name: windows}, | it is a Windows pod",
        "nodeName: a, | nodeName: a, resources: {limits: {cpu: 2}}, | it has pod-level resources",
        "phase: Running | phase: Running, containerStatuses: [{name: app, state: {running: {}}}] |"
            + " its node does not support that"
      })
  void aResizeInPlaceNamesItsObstacle(String usual, String instead, String words) {
    assertThat(explain(WEB + VPA).answer().flatMap(Explanation::inPlaceAllowed)).hasValue(true);
    Resolution<Explanation> explained =
        explain(
            WEB.replace(usual, instead)
                + vpa("v", "updatePolicy: {updateMode: InPlaceOrRecreate}", GROW));
    assertThat(explained.answer().flatMap(Explanation::inPlaceAllowed)).hasValue(false);
    assertThat(explained.reasons())
        .anySatisfy(reason -> assertThat(reason.message()).contains(words));
  }

  @ParameterizedTest
  @CsvSource({
    "ForFreshPod, 2021, false",
    "ForFreshPod, 2019, true",
    "ForHistoricalPod, 2019, false",
    "ForHistoricalPod, 2021, true",
    "All, 2019, false"
  })
  void katalystLeavesOutPodsByTheirAge(String strategy, int podMade, boolean excluded) {
    String objects =
        katalyst(INPLACE.replace("}", ", podMatchingStrategy: " + strategy + "}"), "300m")
            .replace("name: k}", "name: k, creationTimestamp: '2020-01-01T00:00:00Z'}")
            .replace(
                "name: a, labels",
                "name: a, creationTimestamp: '" + podMade + "-01-01T00:00:00Z', labels");
    assertThat(Hosts.codes(explain(objects)).contains("PodExcluded")).isEqualTo(excluded);
  }

  private Resolution<Explanation> explain(String objects) {
    try (Plimsoll plimsoll = Hosts.offline(folder, objects).start()) {
      return plimsoll.resolve(new ExplanationOf(Scenes.ref(Kinds.POD, "a")));
    }
  }

  @ParameterizedTest
  @CsvSource({"false, does not have profiles enabled", "true, no ServiceProfileDescriptor targets"})
  void aMissingProfileSaysWhatIsLacking(boolean enabled, String words) {
    String objects =
        kvpa("k", "", "")
            + workload(
                "Deployment",
                "name: web, annotations: {spd.katalyst.kubewharf.io/enable: '" + enabled + "'}",
                2);
    try (Plimsoll plimsoll = Hosts.offline(folder, objects).start()) {
      Resolution<?> profile =
          plimsoll.resolve(new Katalyst.ProfileOf(Scenes.ref(Katalyst.VPA, "k")));
      assertThat(Hosts.codes(profile)).containsExactly("NoProfile");
      assertThat(profile.reasons().get(0).message()).contains(words);
    }
  }

  @Test
  void proposedRequestsCountThePodsOverhead() {
    String objects = WEB.replace("nodeName: a,", "nodeName: a, overhead: {cpu: 50m},") + VPA;
    try (Plimsoll plimsoll = Hosts.offline(folder, objects).start()) {
      assertThat(plimsoll.resolve(new ProposedRequests()).answer().orElseThrow().values())
          .extracting(requests -> requests.get("cpu"))
          .containsExactly(Quantity.parse("350m"), Quantity.parse("350m"));
    }
  }
}
