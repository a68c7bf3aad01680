package dev.plimsoll.k8s.vpa;

import static dev.plimsoll.fixtures.Scenes.SIZED;
import static dev.plimsoll.fixtures.Scenes.WEB;
import static dev.plimsoll.fixtures.Scenes.findings;
import static dev.plimsoll.fixtures.Scenes.kvpa;
import static dev.plimsoll.fixtures.Scenes.limitRange;
import static dev.plimsoll.fixtures.Scenes.object;
import static dev.plimsoll.fixtures.Scenes.ownedBy;
import static dev.plimsoll.fixtures.Scenes.pod;
import static dev.plimsoll.fixtures.Scenes.ref;
import static dev.plimsoll.fixtures.Scenes.spell;
import static dev.plimsoll.fixtures.Scenes.vpa;
import static dev.plimsoll.fixtures.Scenes.web;
import static dev.plimsoll.fixtures.Scenes.workload;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.vpa.AuditOf;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.Explanation;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** VPA's controllers do not run here, so expected values are worked out from their rules. */
class KubernetesVpaTest {
  private static final String GROW = "cpu: 300m, memory: 384Mi";
  private static final String IN_PLACE = "updatePolicy: {updateMode: InPlaceOrRecreate}";
  private static final String SCALED =
      "name: v1, subresources: {scale: {specReplicasPath: .spec.n, statusReplicasPath: .status.n,"
          + " labelSelectorPath: .spec.pods}}";
  private static final String FLEET = "apiVersion: example.com/v1, kind: Fleet, name: top";

  @TempDir Path folder;

  private static String policy(String fields) {
    return "resourcePolicy: {containerPolicies: [{containerName: '*', " + fields + "}]}";
  }

  static Stream<Arguments> proposals() {
    String cpu = "requests: {cpu: 200m}, limits: {cpu: 400m}";
    return Stream.of(
        arguments(SIZED, vpa("v", "", GROW), "{cpu=300m, memory=384Mi} {cpu=600m, memory=768Mi}"),
        arguments(
            "requests: {cpu: 1500m}, limits: {cpu: 2}",
            vpa("v", "", "cpu: 1"),
            "{cpu=1} {cpu=1333m}"),
        arguments("", vpa("v", "", "cpu: 1"), "{cpu=1} {}"),
        arguments(cpu, vpa("v", policy("maxAllowed: {cpu: 1}"), "cpu: 3"), "{cpu=1} {cpu=2}"),
        arguments(
            cpu,
            vpa("v", policy("controlledValues: RequestsOnly"), "cpu: 3"),
            "{cpu=400m} {cpu=400m}"),
        arguments(
            cpu,
            vpa("v", policy("maxAllowed: {cpu: 1}}, {containerName: app"), "cpu: 3"),
            "{cpu=3} {cpu=6}"),
        arguments(
            cpu,
            vpa("v", "", "cpu: 3") + limitRange("type: Container, max: {cpu: 1}"),
            "{cpu=500m} {cpu=1}"),
        arguments(
            cpu,
            vpa("v", policy("minAllowed: {cpu: 2}"), "cpu: 3")
                + limitRange("type: Container, max: {cpu: 1}"),
            "{cpu=2} {cpu=4}"),
        arguments(
            "requests: {cpu: 200m}",
            vpa("v", "", "cpu: 100m") + limitRange("type: Container, default: {cpu: 1}"),
            "{cpu=100m} {cpu=500m}"),
        arguments(
            cpu,
            vpa("v", "", "cpu: 3") + limitRange("type: Pod, max: {cpu: 1001m}"),
            "{cpu=500m} {cpu=1}"),
        arguments(
            cpu,
            vpa("v", "", "cpu: 30m") + limitRange("type: Pod, min: {cpu: 100m}"),
            "{cpu=100m} {cpu=200m}"),
        arguments(
            "requests: {memory: 1}, limits: {memory: 1Ei}",
            vpa("v", "", "memory: 1Gi"),
            "{memory=1Gi} {memory=9223372036854775807}"));
  }

  @ParameterizedTest
  @MethodSource("proposals")
  void proposesWhatTheAdmissionControllerWouldSet(
      String resources, String objects, String expected) {
    try (Plimsoll plimsoll = Hosts.offline(folder, web(resources) + objects).start()) {
      Explanation explained =
          plimsoll.resolve(new ExplanationOf(ref(Kinds.POD, "a"))).answer().orElseThrow();
      assertThat(spell(explained.containers().get(0).proposed().orElseThrow())).isEqualTo(expected);
    }
  }

  /** Replicas share their sizing, so each input that it is remembered by is changed in turn. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "cpu: 400m | cpu: 800m",
        "phase: Running | phase: Running, containerStatuses: [{name: app, resources: {}}]",
        "nodeName: a | nodeName: a, priorityClassName: high",
        "nodeName: a | nodeName: a, activeDeadlineSeconds: 60"
      })
  void aReplicaThatDiffersIsExplainedAsIfItWereAlone(String field, String changed) {
    String resources = "requests: {cpu: 200m}, limits: {cpu: 400m}";
    String quota = "spec: {hard: {cpu: 250m}, scopeSelector: {matchExpressions: [{%s}]}}";
    String scene =
        web(resources)
            + pod("b", resources).replace(field, changed)
            + vpa("v", "", "cpu: 300m")
            + object(
                "v1",
                "ResourceQuota",
                "name: high",
                quota.formatted("scopeName: PriorityClass, operator: Exists"))
            + object(
                "v1",
                "ResourceQuota",
                "name: brief",
                quota.formatted("scopeName: Terminating, operator: Exists"));
    try (Plimsoll both = Hosts.offline(folder, scene).start();
        Plimsoll alone = Hosts.offline(folder, scene).start()) {
      List<Object> first = sizesAndCodes(both, "a");

      assertThat(sizesAndCodes(both, "b")).isEqualTo(sizesAndCodes(alone, "b")).isNotEqualTo(first);
    }
  }

  private static List<Object> sizesAndCodes(Plimsoll plimsoll, String pod) {
    Resolution<Explanation> explained = plimsoll.resolve(new ExplanationOf(ref(Kinds.POD, pod)));
    return List.of(explained.answer().orElseThrow().containers(), Hosts.codes(explained));
  }

  private static String underFleet(String crdVersion, String spec) {
    return Hosts.crd("Fleet", "Namespaced", crdVersion)
        + object("example.com/v1", "Fleet", "name: top, uid: u", "spec: {" + spec + "}")
        + web(SIZED)
        + workload("Deployment", "name: web" + ownedBy(FLEET), 2);
  }

  private static String hpa(String metrics) {
    return object(
        "autoscaling/v2",
        "HorizontalPodAutoscaler",
        "name: h",
        "spec: {scaleTargetRef: {" + WEB + "}, metrics: [" + metrics + "]}");
  }

  private static String onCpu(String target) {
    return "{type: Resource, resource: {name: cpu, target: {" + target + "}}}";
  }

  private static String withStatus(String status) {
    return web(SIZED) + pod("a", SIZED).replace("phase: Running", "phase: Running, " + status);
  }

  /** The objects; then pod a's VPA, action and reasons; then the audit's findings. */
  static Stream<Arguments> scenes() {
    String web = web(SIZED);
    String plain = vpa("v", "", GROW);
    String near = plain.replace("lowerBound: {" + GROW, "lowerBound: {cpu: 1m");
    String budget =
        object(
            "policy/v1",
            "PodDisruptionBudget",
            "name: p",
            "spec: {selector: {}}, status: {disruptionsAllowed: 0}");
    String onFleet = vpa("v", "targetRef: {" + FLEET + "}", GROW);
    return Stream.of(
        arguments(web + plain, "v EVICT []", ""),
        arguments(web + vpa("v", IN_PLACE, GROW) + budget, "v RESIZE []", ""),
        arguments(web + plain + budget, "v NONE [EvictionBlocked]", "EvictionBlocked v"),
        arguments(web + near, "v NONE [WithinBounds]", ""),
        arguments(withStatus("startTime: '2020-01-01T00:00:00Z'") + near, "v EVICT []", ""),
        arguments(
            withStatus(
                    "containerStatuses: [{name: app, lastState: {terminated: {reason: OOMKilled,"
                        + " startedAt: '2020-01-01T00:00:00Z', finishedAt:"
                        + " '2020-01-01T00:09:00Z'}}}]")
                + near,
            "v EVICT []",
            ""),
        arguments(
            withStatus("conditions: [{type: PodResizePending, reason: Infeasible}]")
                + vpa("v", IN_PLACE, GROW),
            "v EVICT [ResizeInfeasible]",
            "ResizeInfeasible v"),
        arguments(web("") + vpa("v", IN_PLACE, GROW), "v EVICT [QosChange]", "QosChange v"),
        arguments(
            web("") + vpa("v", "updatePolicy: {updateMode: InPlace}", GROW),
            "v NONE [QosChange]",
            "QosChange v"),
        arguments(
            web + vpa("v", "updatePolicy: {updateMode: Recreate, minReplicas: 3}", GROW),
            "v NONE [TooFewReplicas]",
            "TooFewReplicas v"),
        arguments(
            web + workload("ReplicaSet", "name: web-1" + ownedBy(WEB), 4) + plain,
            "v NONE [EvictionBlocked]",
            "EvictionBlocked v"),
        arguments(
            web
                + vpa(
                    "v",
                    "updatePolicy: {updateMode: Recreate, evictionRequirements: [{resources: [cpu],"
                        + " changeRequirement: TargetLowerThanRequests}]}",
                    GROW),
            "v NONE [EvictionBlocked]",
            "EvictionBlocked v"),
        arguments(
            web
                + plain
                + object(
                    "coordination.k8s.io/v1",
                    "Lease",
                    "name: other, namespace: kube-system",
                    "spec: {}"),
            "v NONE [AdmissionUnavailable]",
            "AdmissionUnavailable vpa-admission-controller"),
        arguments(
            web + vpa("v", "updatePolicy: {updateMode: 'Off'}", GROW) + hpa(""),
            "- NONE [ModeOff]",
            ""),
        arguments(
            web + vpa("v", "updatePolicy: {updateMode: Initial}", GROW),
            "v ON_CREATE [ModeInitial]",
            ""),
        arguments(
            web
                + plain
                + vpa(
                    "z, creationTimestamp: '2020-01-01T00:00:00Z'",
                    "updatePolicy: {updateMode: Initial}",
                    GROW),
            "z EVICT [Superseded]",
            "Superseded v"),
        arguments(
            web + plain.replace("containerName: app", "containerName: gone"),
            "v NONE [NoRecommendation]",
            "NoRecommendation v"),
        arguments(web + vpa("v", policy("mode: 'Off'"), GROW), "v EVICT [ContainerModeOff]", ""),
        arguments(
            web + vpa("v", "", "cpu: -1"), "v EVICT [NegativeQuantity]", "NegativeQuantity v"),
        arguments(
            web
                + vpa("v", policy("minAllowed: {cpu: 2}"), GROW)
                + limitRange("type: Container, max: {cpu: 1}"),
            "v EVICT [LimitRangeViolated]",
            "LimitRangeViolated v"),
        arguments(web + plain + hpa(""), "v EVICT []", "HpaConflict v"),
        arguments(
            web + plain + hpa(onCpu("type: Utilization, averageUtilization: 60")),
            "v EVICT []",
            "HpaConflict v"),
        arguments(
            web + plain + hpa(onCpu("type: AverageValue, averageValue: 4")), "v EVICT []", ""),
        arguments(
            web
                + plain
                + hpa("")
                    .replace(
                        "name: h",
                        "name: h, annotations: {autoscaling.alpha.kubernetes.io/metrics: '[]'}"),
            "v EVICT []",
            ""),
        arguments(
            web + plain + pod("b", SIZED).replace("Running", "5"), "v EVICT []", "Malformed b"),
        arguments(
            web
                + vpa("v", policy("minAllowed: {cpu: 2}"), GROW)
                + limitRange("type: Pod, max: {cpu: 1}"),
            "v EVICT [LimitRangeViolated]",
            "LimitRangeViolated v"),
        arguments(
            web
                + vpa(
                    "v",
                    policy("controlledResources: [cpu], minAllowed: {memory: 2Gi}"),
                    "cpu: 300m")
                + limitRange("type: Container, max: {memory: 1Gi}"),
            "v EVICT []",
            ""),
        arguments(
            web + vpa("v", "updatePolicy: {evictAfterOOMSeconds: 10m}", GROW),
            "- NONE [Malformed]",
            "NotAppliable v, Malformed v"),
        arguments(
            web
                + kvpa(
                    "k",
                    "",
                    "containerResources: [{containerName: app, requests: {target: {cpu: 9}}}]"),
            "k NONE [ModeOff, NotEnabled, RequestAboveLimit]",
            ""),
        arguments(
            web + kvpa("k", "", "containerResources: [{containerName: gone}]"),
            "k NONE [ModeOff, NoRecommendation, NotEnabled]",
            "NoRecommendation k"),
        arguments(
            web
                + vpa("v", policy("controlledResources: [memory]"), GROW)
                + hpa("{resource: {name: cpu}}"),
            "v EVICT []",
            ""),
        arguments(web, "- NONE [NoAutoscaler]", ""),
        arguments(
            web + vpa("v", "targetRef: {apiVersion: apps/v1, kind: StatefulSet, name: web}", GROW),
            "- NONE [TargetMissing]",
            "TargetMissing v"),
        arguments(
            web + vpa("v", "targetRef: {apiVersion: apps/v1, kind: ReplicaSet, name: web-1}", GROW),
            "- NONE [TargetNotTopmost]",
            "TargetNotTopmost v"),
        arguments(
            web + pod("a", SIZED).replace("app: web", "app: other") + plain,
            "- NONE [SelectorMismatch]",
            "SelectorMismatch v"),
        arguments(
            web
                + pod("a", SIZED).replace("controller: true", "controller: false")
                + vpa("v", "updatePolicy: {updateMode: Initial}", GROW),
            "- NONE [NoController]",
            "SelectorOverlap v"),
        arguments(
            web
                + pod("a", SIZED).replace("web-1", "web-0")
                + vpa("v", "updatePolicy: {updateMode: Initial}", GROW),
            "- NONE [OwnerMissing]",
            "OwnerMissing v"),
        arguments(
            web
                + workload(
                    "Deployment",
                    "name: web" + ownedBy("apiVersion: apps/v1, kind: ReplicaSet, name: web-1"),
                    2)
                + plain,
            "- NONE [OwnerCycle]",
            "OwnerCycle v"),
        arguments(underFleet(SCALED, "n: 2, pods: app=web") + onFleet, "v EVICT []", ""),
        arguments(
            underFleet(SCALED, "n: 2, pods: app=web") + plain,
            "- NONE [TargetNotTopmost]",
            "TargetNotTopmost v"),
        arguments(
            underFleet(SCALED, "pods: app=web") + plain,
            "- NONE [ScaleUnreadable]",
            "ScaleUnreadable v"),
        arguments(
            underFleet(SCALED, "n: 2") + onFleet,
            "- NONE [TargetHasNoSelector]",
            "TargetHasNoSelector v"),
        arguments(underFleet("name: v1", "") + plain, "v EVICT []", ""),
        arguments(
            underFleet("name: v1", "") + onFleet,
            "- NONE [TargetNotScalable]",
            "TargetNotScalable v"),
        arguments(
            web + plain + vpa("bad", "", "cpu: lots") + limitRange("type: Container, max: 1"),
            "v EVICT [Malformed]",
            "Malformed bad, Malformed range"),
        arguments(web + plain + pod("b", "requests: {cpu: lots}"), "v EVICT []", "Malformed b"),
        arguments(
            web
                + plain
                + kvpa(
                    "k",
                    "updatePolicy: {podUpdatingStrategy: Inplace}",
                    "containerResources: [{containerName: app}]"),
            "v EVICT [AutoscalerConflict]",
            "AutoscalerConflict k"));
  }

  @ParameterizedTest(name = "[{index}] {1}")
  @MethodSource("scenes")
  void explainsAndAudits(String objects, String explanation, String audit) {
    try (Plimsoll plimsoll = Hosts.offline(folder, objects).start()) {
      Resolution<Explanation> explained = plimsoll.resolve(new ExplanationOf(ref(Kinds.POD, "a")));
      Optional<ObjectRef> vpa = explained.answer().orElseThrow().autoscaler();
      assertThat(
              vpa.map(ObjectRef::name).orElse("-")
                  + " "
                  + explained.answer().orElseThrow().action()
                  + " "
                  + Hosts.codes(explained))
          .isEqualTo(explanation);
      assertThat(plimsoll.resolve(new AutoscalerOf(ref(Kinds.POD, "a"))).answer()).isEqualTo(vpa);
      assertThat(String.join(", ", findings(plimsoll))).isEqualTo(audit);
    }
  }

  @Test
  void manifestsWithoutPodsAreCheckedAsFarAsTheyCanBe() {
    try (Plimsoll plimsoll =
        Hosts.offline(
                folder,
                workload("Deployment", "name: web", 1)
                    + workload("StatefulSet", "name: twin", 2)
                    + vpa("v", "", ""))
            .start()) {
      assertThat(findings(plimsoll)).containsExactly("TooFewReplicas v", "SelectorOverlap v");
      assertThat(
              plimsoll
                  .resolve(new AuditOf(LabelSelector.EVERYTHING))
                  .answer()
                  .orElseThrow()
                  .skipped())
          .extracting(Reason::code)
          .containsExactly("NoPods", "AdmissionUnknown");
    }
  }

  @Test
  void aPodsAgeIsByTheHostsClock() {
    String scene =
        web(SIZED).replace("phase: Running", "phase: Running, startTime: '2020-01-01T00:00:00Z'")
            + vpa("v", "", "cpu: 300m")
                .replace("lowerBound: {cpu: 300m}", "lowerBound: {cpu: 100m}");
    Function<String, Explanation.Action> at =
        time -> {
          try (Plimsoll plimsoll =
              Hosts.offline(folder, scene)
                  .clock(Clock.fixed(Instant.parse(time), ZoneOffset.UTC))
                  .start()) {
            return plimsoll
                .resolve(new ExplanationOf(ref(Kinds.POD, "a")))
                .answer()
                .orElseThrow()
                .action();
          }
        };
    assertThat(at.apply("2020-01-01T11:59:00Z")).isEqualTo(Explanation.Action.NONE);
    assertThat(at.apply("2020-01-01T12:00:00Z")).isEqualTo(Explanation.Action.EVICT);
  }
}
