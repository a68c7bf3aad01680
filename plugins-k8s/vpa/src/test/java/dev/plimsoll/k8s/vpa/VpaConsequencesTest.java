package dev.plimsoll.k8s.vpa;

import static dev.plimsoll.fixtures.Scenes.SIZED;
import static dev.plimsoll.fixtures.Scenes.findings;
import static dev.plimsoll.fixtures.Scenes.kvpa;
import static dev.plimsoll.fixtures.Scenes.limitRange;
import static dev.plimsoll.fixtures.Scenes.object;
import static dev.plimsoll.fixtures.Scenes.pod;
import static dev.plimsoll.fixtures.Scenes.ref;
import static dev.plimsoll.fixtures.Scenes.vpa;
import static dev.plimsoll.fixtures.Scenes.web;
import static dev.plimsoll.fixtures.Scenes.workload;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.vpa.Audit;
import dev.plimsoll.api.k8s.vpa.AuditOf;
import dev.plimsoll.api.k8s.vpa.Explanation;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.fixtures.Scenes;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What follows from a proposal. VPA's controllers and KEDA do not run here, so expected values are
 * worked out from their source. {@link LiveAdmissionTest} has what the API server can judge.
 */
class VpaConsequencesTest {
  private static final String GROW = "cpu: 300m, memory: 384Mi";
  private static final String IN_PLACE = "updatePolicy: {updateMode: InPlaceOrRecreate}";
  private static final String RESTARTING =
      "image: a, resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}],";
  private static final String TWO_CONTAINERS =
      "requests: {cpu: 200m, memory: 256Mi}}}, {name: side, resources: {requests: {cpu: 200m,"
          + " memory: 256Mi}";

  @TempDir Path folder;

  private static String policies(String list) {
    return "resourcePolicy: {containerPolicies: [" + list + "]}";
  }

  private static String withStatus(String status) {
    return web(SIZED).replace("phase: Running", "phase: Running, " + status);
  }

  private static String alsoRecommending(String vpa, String entry) {
    return vpa.replace("containerRecommendations: [", "containerRecommendations: [" + entry + ", ");
  }

  private static String withCondition(String vpa, String condition) {
    return vpa.replace("status: {", "status: {conditions: [{" + condition + "}], ");
  }

  private static String manifest(int replicas, String resources) {
    return workload("Deployment", "name: web", replicas)
        .replace("image: a", "image: a, resources: {" + resources + "}");
  }

  private static String unapplied(String spec) {
    return vpa("v", spec, "").replaceFirst(", status: .*", "}");
  }

  private static String quota(String spec) {
    return object("v1", "ResourceQuota", "name: q", "spec: {" + spec + "}");
  }

  private static String node(String name, String memory, String spec) {
    return object(
        "v1",
        "Node",
        "name: " + name + ", labels: {pool: " + name + "}",
        "spec: {" + spec + "}, status: {capacity: {cpu: 4, memory: " + memory + "}}");
  }

  private static String scaledObject(String trigger) {
    return object(
        "keda.sh/v1alpha1",
        "ScaledObject",
        "name: s",
        "spec: {scaleTargetRef: {name: web}, triggers: [{" + trigger + "}]}");
  }

  /** The objects; then pod a's action and reasons; then the audit's findings. */
  static Stream<Arguments> pods() {
    String plain = vpa("v", "", GROW);
    String squeezed =
        web(
            "requests: {memory: 100Mi}, limits: {memory: 100Mi}}}, {name: side, resources:"
                + " {requests: {memory: 300Mi}, limits: {memory: 300Mi}");
    String side = "{containerName: side, target: {memory: 300Mi}, upperBound: {memory: 900Mi}}";
    String podMax = limitRange("type: Pod, max: {memory: 400Mi}");
    String upAndDown =
        "updatePolicy: {updateMode: Recreate, evictionRequirements: [{resources: [cpu],"
            + " changeRequirement: TargetHigherThanRequests}, {resources: [memory],"
            + " changeRequirement: TargetLowerThanRequests}]}";
    String large = vpa("v", "", "memory: 3Gi");
    String agent = pod("agent", "requests: {memory: 2Gi}").replace("app: web", "app: agent");
    String tainted =
        node("a", "2Gi", "") + node("b", "8Gi", "taints: [{key: gpu, effect: NoSchedule}]");
    return Stream.of(
        arguments(web(SIZED) + large + node("a", "2Gi", ""), "EVICT [FitsNoNode]", "FitsNoNode v"),
        arguments(
            web(SIZED) + large + node("a", "2Gi", "") + node("b", "4Gi", "unschedulable: true"),
            "EVICT []",
            ""),
        arguments(
            web(SIZED) + large + node("a", "4Gi", "") + agent.replace("web-1", "other"),
            "EVICT []",
            ""),
        arguments(
            web(SIZED) + large + node("a", "4Gi", "") + agent.replace("ReplicaSet", "DaemonSet"),
            "EVICT [FitsNoNode]",
            "FitsNoNode v"),
        arguments(web(SIZED) + large + tainted, "EVICT [FitsNoNode]", "FitsNoNode v"),
        arguments(
            web(SIZED).replace("nodeName: a,", "nodeName: a, tolerations: [{operator: Exists}],")
                + large
                + tainted,
            "EVICT []",
            ""),
        arguments(web(SIZED) + large + node("b", "2Gi", ""), "EVICT [NodesUnknown]", ""),
        arguments(
            web("requests: {memory: 3Gi}").replace("nodeName: a,", "")
                + large
                + node("a", "2Gi", ""),
            "ON_CREATE [FitsNoNode, PodExcluded]",
            "FitsNoNode v"),
        arguments(
            squeezed + podMax + alsoRecommending(vpa("v", "", "memory: 100Mi"), side),
            "EVICT [EvictionLoop]",
            "EvictionLoop v"),
        arguments(
            squeezed + alsoRecommending(vpa("v", "", "memory: 100Mi"), side),
            "NONE [WithinBounds]",
            ""),
        arguments(
            squeezed + podMax + alsoRecommending(vpa("v", IN_PLACE, "memory: 100Mi"), side),
            "RESIZE []",
            ""),
        arguments(
            web(SIZED)
                + plain
                + vpa(
                    "z, creationTimestamp: '2020-01-01T00:00:00Z'",
                    "updatePolicy: {updateMode: Initial}",
                    "cpu: 1"),
            "EVICT [Superseded, EvictionLoop]",
            "EvictionLoop z, Superseded v"),
        arguments(
            web(SIZED)
                    .replace("nodeName: a,", "nodeName: a, resources: {requests: {memory: 300Mi}},")
                + plain,
            "EVICT [PodRefused, ResizeInfeasible]",
            "PodRefused v"),
        arguments(
            web(SIZED) + plain + quota("hard: {memory: 700Mi}"), "EVICT []", "QuotaExceeded v"),
        arguments(web(SIZED) + plain + quota("hard: {memory: 768Mi}"), "EVICT []", ""),
        arguments(
            web(SIZED) + vpa("v", "", "memory: 200Mi") + quota("hard: {memory: 100Mi}"),
            "EVICT []",
            ""),
        arguments(
            web(SIZED) + plain + quota("hard: {limits.cpu: 500m}"),
            "EVICT [QuotaExceeded]",
            "QuotaExceeded v"),
        arguments(web(SIZED) + vpa("v", upAndDown, "cpu: 300m, memory: 100Mi"), "EVICT []", ""),
        arguments(
            web(TWO_CONTAINERS)
                + alsoRecommending(
                    vpa("v", upAndDown, GROW),
                    "{containerName: side, target: {cpu: 100m, memory: 100Mi}}"),
            "NONE [EvictionBlocked]",
            "EvictionBlocked v"),
        arguments(web("requests: {memory: 256Mi}") + vpa("v", upAndDown, GROW), "EVICT []", ""),
        arguments(
            web(SIZED).replace("Running", "Pending") + vpa("v", IN_PLACE, GROW),
            "NONE [PodExcluded]",
            ""),
        arguments(web(SIZED).replace("Running", "Pending") + plain, "EVICT []", ""),
        arguments(
            withStatus("conditions: [{type: PodResizeInProgress, status: 'True'}]")
                + vpa("v", IN_PLACE, GROW),
            "NONE [ResizeUnderWay]",
            ""),
        arguments(
            withStatus(
                    "conditions: [{type: PodResizePending, status: 'True', reason: Deferred,"
                        + " lastTransitionTime: '2020-01-01T00:00:00Z'}]")
                + vpa("v", IN_PLACE, GROW),
            "EVICT [ResizeInfeasible]",
            "ResizeInfeasible v"),
        arguments(
            web(SIZED).replace("image: a,", RESTARTING) + vpa("v", IN_PLACE, GROW),
            "RESIZE [ResizeRestarts]",
            ""),
        arguments(
            web(SIZED) + withCondition(plain, "type: ConfigUnsupported, status: 'True'"),
            "EVICT [ConfigUnsupported]",
            "ConfigUnsupported v"),
        arguments(
            web(SIZED) + vpa("v", policies("{containerName: istio-proxy}"), GROW),
            "EVICT []",
            "PolicyMatchesNoContainer v"),
        arguments(
            web(TWO_CONTAINERS) + vpa("v", policies("{containerName: side}"), GROW),
            "EVICT []",
            ""),
        arguments(
            web(SIZED) + vpa("v", "updatePolicy: {updateMode: Off}", GROW),
            "NONE [ModeOff]",
            "NotAppliable v"));
  }

  @ParameterizedTest(name = "[{index}] {1}")
  @MethodSource("pods")
  void followsAPod(String objects, String explanation, String audit) {
    try (Plimsoll plimsoll = Hosts.offline(folder, objects).start()) {
      assertThat(explain(plimsoll)).isEqualTo(explanation);
      assertThat(String.join(", ", findings(plimsoll))).isEqualTo(audit);
    }
  }

  private static String explain(Plimsoll plimsoll) {
    Resolution<Explanation> explained = plimsoll.resolve(new ExplanationOf(ref(Kinds.POD, "a")));
    return explained.answer().orElseThrow().action() + " " + Hosts.codes(explained);
  }

  /** Deployment web, of whose replicas only the first are there. */
  private static String running(int pods, int replicas) {
    return workload("Deployment", "name: web", replicas)
        + workload("ReplicaSet", "name: web-1" + Scenes.ownedBy(Scenes.WEB), replicas)
        + Stream.of("a", "b").limit(pods).map(name -> pod(name, SIZED)).collect(joining());
  }

  private static String boosted(String pods, int readySince) {
    return pods.replace(
            "phase: Running",
            "phase: Running, conditions: [{type: Ready, status: 'True', lastTransitionTime: '"
                + readySince
                + "-01-01T00:00:00Z'}]")
        .replace("name: a, labels", "name: a, annotations: {vpaCpuStartupBoost/app: '{}'}, labels");
  }

  /** The objects; the updater's flags; pod a's action and reasons; the audit's findings. */
  static Stream<Arguments> flags() {
    String web = running(2, 2);
    String restarting = running(1, 1).replace("image: a,", RESTARTING);
    String boost =
        vpa("v", "startupBoost: {cpu: {type: Factor, factor: 3, durationSeconds: 600}}", GROW);
    String inPlace = vpa("v", "updatePolicy: {updateMode: InPlace}", GROW);
    String orRecreate = vpa("v", IN_PLACE, GROW);
    String slowOom =
        withStatus(
                "containerStatuses: [{name: app, lastState: {terminated: {reason: OOMKilled,"
                    + " startedAt: '2020-01-01T00:00:00Z', finishedAt: '2020-01-01T00:30:00Z'}}}]")
            + vpa("v", "updatePolicy: {updateMode: Recreate, evictAfterOOMSeconds: 3600}", GROW)
                .replace("lowerBound: {" + GROW, "lowerBound: {cpu: 1m");
    String boosts = "feature-gates=CPUStartupBoost=true";
    String usual = "feature-gates=InPlace=false";
    String skip = "in-place-skip-disruption-budget=true";
    return Stream.of(
        arguments(boosted(web, 2999) + boost, boosts, "NONE [StartupBoost]", ""),
        arguments(boosted(web, 2020) + boost, boosts, "RESIZE [StartupBoost]", ""),
        arguments(boosted(running(1, 1), 2020) + boost, boosts, "RESIZE [StartupBoost]", ""),
        arguments(
            boosted(running(2, 4), 2020) + boost,
            boosts + " " + skip,
            "NONE [StartupBoost, EvictionBlocked]",
            "EvictionBlocked v"),
        arguments(boosted(web, 2020) + boost, "", "UNKNOWN [StartupBoost, FeatureGateUnknown]", ""),
        arguments(boosted(web, 2999) + boost, "", "UNKNOWN [StartupBoost, FeatureGateUnknown]", ""),
        arguments(boosted(web, 2999) + boost, usual, "EVICT [FeatureGateOff]", "FeatureGateOff v"),
        arguments(web + boost, "", "EVICT []", ""),
        arguments(web + inPlace, "", "UNKNOWN [FeatureGateUnknown]", ""),
        arguments(web + inPlace.replace(GROW, "cpu: 200m"), "", "NONE [WithinBounds]", ""),
        arguments(web + inPlace, "feature-gates=InPlace=true", "RESIZE []", ""),
        arguments(web + inPlace, boosts, "ON_CREATE [FeatureGateOff]", "FeatureGateOff v"),
        arguments(web + orRecreate, usual, "RESIZE []", ""),
        arguments(
            web + orRecreate,
            "feature-gates=InPlaceOrRecreate=false",
            "EVICT [FeatureGateOff]",
            "FeatureGateOff v"),
        arguments(slowOom, "feature-gates=PerVPAConfig=true", "EVICT []", ""),
        arguments(slowOom, usual, "NONE [FeatureGateOff, WithinBounds]", "FeatureGateOff v"),
        arguments(slowOom, "", "UNKNOWN [FeatureGateUnknown]", ""),
        arguments(running(1, 1) + orRecreate, "", "NONE [TooFewReplicas]", "TooFewReplicas v"),
        arguments(running(2, 4) + orRecreate, skip, "RESIZE []", ""),
        arguments(restarting + orRecreate, skip, "RESIZE [ResizeRestarts]", ""),
        arguments(
            running(2, 4).replace("image: a,", RESTARTING) + orRecreate,
            skip,
            "NONE [EvictionBlocked]",
            "EvictionBlocked v"));
  }

  @ParameterizedTest(name = "[{index}] {1}: {2}")
  @MethodSource("flags")
  void followsTheUpdatersFlags(String objects, String flags, String explanation, String audit) {
    Plimsoll.Builder host = Hosts.offline(folder, objects);
    Stream.of(flags.split(" "))
        .filter(flag -> !flag.isEmpty())
        .map(flag -> flag.split("=", 2))
        .forEach(flag -> host.set("vpa." + flag[0], flag[1]));
    try (Plimsoll plimsoll = host.start()) {
      assertThat(explain(plimsoll)).isEqualTo(explanation);
      assertThat(String.join(", ", findings(plimsoll))).isEqualTo(audit);
    }
  }

  @Test
  void anAuditSaysThatAGateIsUnknownAndAMisspeltOneIsRefused() {
    String objects = manifest(2, SIZED) + unapplied("updatePolicy: {updateMode: InPlace}");
    try (Plimsoll plimsoll = Hosts.offline(folder, objects).start()) {
      assertThat(
              plimsoll
                  .resolve(new AuditOf(LabelSelector.EVERYTHING))
                  .answer()
                  .orElseThrow()
                  .skipped())
          .extracting(Reason::code)
          .contains("FeatureGateUnknown");
    }
    assertThatThrownBy(
            Hosts.offline(folder, objects).set("vpa.feature-gates", "Inplace=true")::start)
        .hasMessageContaining("Inplace is not among [InPlaceOrRecreate, InPlace,");
  }

  /** The objects; pod a's action and reasons; words of the first; the audit's findings. */
  static Stream<Arguments> caps() {
    String atLimit = web("requests: {memory: 512Mi}, limits: {memory: 512Mi}");
    String requestsOnly =
        vpa("v", policies("{containerName: '*', controlledValues: RequestsOnly}"), "memory: 728Mi");
    String atMost = policies("{containerName: app, maxAllowed: {memory: 512Mi}}");
    String uncapped = "uncappedTarget: {memory: 2Gi}, target:";
    return Stream.of(
        arguments(
            atLimit
                + requestsOnly.replace("lowerBound: {memory: 728Mi", "lowerBound: {memory: 700Mi"),
            "NONE [LimitCapsRequest]",
            "limit of 512Mi, below the lower bound of 700Mi and the target of 728Mi Raise the"
                + " limit",
            "LimitCapsRequest v"),
        arguments(
            atLimit
                + requestsOnly.replace("lowerBound: {memory: 728Mi", "lowerBound: {memory: 1Mi"),
            "NONE [LimitCapsRequest, WithinBounds]",
            "limit of 512Mi, below the target of 728Mi",
            "LimitCapsRequest v"),
        arguments(
            web(SIZED) + requestsOnly,
            "EVICT [LimitCapsRequest]",
            "held at its limit",
            "LimitCapsRequest v"),
        arguments(atLimit + requestsOnly.replace("728Mi", "512Mi"), "NONE [WithinBounds]", "", ""),
        arguments(
            atLimit + vpa("v", atMost, "memory: 512Mi").replace("target:", uncapped),
            "NONE [TargetCapped, WithinBounds]",
            "at 512Mi, which would otherwise be 2Gi Raise maxAllowed",
            ""),
        arguments(
            atLimit + vpa("v", atMost, "memory: 1Gi"),
            "NONE [TargetCapped]",
            "be 1Gi Raise maxAllowed",
            ""),
        arguments(
            atLimit + vpa("v", "", "memory: 1Gi").replace("target:", uncapped),
            "EVICT [TargetCapped]",
            "the recommender's own maximum",
            ""),
        arguments(
            atLimit
                + vpa("v", "", "memory: 1Gi")
                + limitRange("type: Container, max: {memory: 512Mi}"),
            "NONE [TargetCapped]",
            "a LimitRange holds the memory request of container app at 512Mi",
            ""),
        arguments(
            web(SIZED)
                    .replace(
                        "{name: web}",
                        "{name: web, annotations: {vpa.katalyst.kubewharf.io/enable: 'true'}}")
                + kvpa(
                    "k",
                    "updatePolicy: {podUpdatingStrategy: Inplace}, " + atMost,
                    "containerResources: [{containerName: app, requests: {"
                        + uncapped
                        + " {memory: 512Mi}}}]"),
            "RESIZE [TargetCapped]",
            "be 2Gi Raise maxAllowed",
            ""));
  }

  @ParameterizedTest(name = "[{index}] {1}")
  @MethodSource("caps")
  void saysWhatCapsATarget(String objects, String explanation, String words, String audit) {
    try (Plimsoll plimsoll = Hosts.offline(folder, objects).start()) {
      assertThat(explain(plimsoll)).isEqualTo(explanation);
      Reason first = plimsoll.resolve(new ExplanationOf(ref(Kinds.POD, "a"))).reasons().get(0);
      assertThat(first.message() + " " + first.fix()).contains(words);
      assertThat(String.join(", ", findings(plimsoll))).isEqualTo(audit);
    }
  }

  /** Manifests with no pods; then the one finding, or none; then words of its message or fix. */
  static Stream<Arguments> manifests() {
    String web = manifest(2, SIZED);
    String atLeast = policies("{containerName: app, minAllowed: {memory: 1Gi}}");
    String kruise = web.replace("apps/v1", "apps.kruise.io/v1beta1");
    return Stream.of(
        arguments(web + unapplied(atLeast), "", ""),
        arguments(web + unapplied(atLeast) + node("a", "900Mi", ""), "FitsNoNode", "1Gi of memory"),
        arguments(
            web.replace("containers:", "nodeSelector: {pool: b}, containers:")
                + unapplied(atLeast)
                + node("a", "900Mi", ""),
            "",
            ""),
        arguments(
            web + unapplied(atLeast.replace("app,", "app, controlledValues: RequestsOnly,")),
            "RequestAboveLimit",
            "limit of 512Mi"),
        arguments(
            web + unapplied(atLeast) + limitRange("type: Container, max: {memory: 1500Mi}"),
            "LimitRangeViolated",
            "limit of 2Gi"),
        arguments(
            web + unapplied(atLeast) + quota("hard: {requests.memory: 1500Mi}"),
            "QuotaExceeded",
            "requests.memory to 2Gi"),
        arguments(
            web
                + unapplied(atLeast)
                + quota("hard: {requests.memory: 1500Mi}, scopes: [Terminating]"),
            "",
            ""),
        arguments(
            web
                + unapplied(atLeast + ", updatePolicy: {updateMode: 'Off'}")
                + quota("hard: {memory: 1Gi}"),
            "",
            ""),
        arguments(
            web.replace("containers:", "resources: {limits: {memory: 4Gi}}, containers:")
                + unapplied(atLeast),
            "PodRefused",
            "request of 256Mi"),
        // A recommendation may well be above minAllowed, and so within the ratio.
        arguments(
            web
                + unapplied(
                    policies(
                        "{containerName: app, controlledValues: RequestsOnly, minAllowed: {cpu:"
                            + " 1m}}"))
                + limitRange("type: Container, maxLimitRequestRatio: {cpu: 2}"),
            "",
            ""),
        arguments(
            web + unapplied(policies("{containerName: web}")),
            "PolicyMatchesNoContainer",
            "containerName to app"),
        arguments(web + unapplied(policies("{containerName: istio-proxy}")), "", ""),
        arguments(
            web + unapplied("") + scaledObject("type: cpu"),
            "HpaConflict",
            "ScaledObject default/s"),
        arguments(
            web
                + unapplied(policies("{containerName: app, controlledResources: [memory]}"))
                + scaledObject("type: cpu"),
            "",
            ""),
        arguments(manifest(1, SIZED) + unapplied("") + scaledObject("type: kafka"), "", ""),
        arguments(
            web.replace("{name: web}", "{name: web, namespace: shop}") + unapplied(""),
            "TargetMissing",
            "metadata.namespace: shop on the VPA"),
        arguments(kruise + unapplied(""), "TargetMissing", "ignores the group"),
        arguments(
            kruise + unapplied("").replace("apps/v1", "apps.kruise.io/v1beta1"),
            "TargetMissing",
            "ignores the group"),
        arguments(
            web(SIZED)
                + withCondition(
                    vpa("v", "", GROW).replace("containerName: app", "containerName: gone"),
                    "type: ConfigUnsupported, status: 'True', message: no scale"),
            "NoRecommendation",
            "ConfigUnsupported is True: no scale"),
        arguments(
            web + unapplied("updateMode: 'Off'"),
            "NotAppliable",
            "Write it as spec.updatePolicy.updateMode"),
        arguments(web + unapplied("updatePolicy: {updateMode: Off}"), "NotAppliable", "in quotes"),
        arguments(
            web + unapplied("recommenders: [{name: a}, {name: b}]"),
            "NotAppliable",
            "more than one recommender"),
        arguments(
            web + unapplied("updatePolicy: {minReplicas: 1}"), "NotAppliable", "no updateMode"),
        arguments(
            web + unapplied(policies("{mode: Auto}")), "NotAppliable, Malformed", "containerName"),
        arguments(
            web + unapplied(policies("{containerName: ''}")),
            "NotAppliable, PolicyMatchesNoContainer",
            "no containerName"),
        arguments(
            web + unapplied(policies("{containerName: app, minAllowed: {memory: 100m}}")),
            "NotAppliable",
            "minAllowed.memory is not a whole number of bytes"),
        arguments(
            web + unapplied(policies("{containerName: app, maxAllowed: {memory: 1.1Gi}}")),
            "NotAppliable",
            "maxAllowed.memory is not a whole number of bytes"),
        arguments(
            web + unapplied(policies("{containerName: app, minAllowed: {cpu: 500u}}")),
            "NotAppliable",
            "millicores"),
        arguments(
            web
                + unapplied(
                    policies("{containerName: app, maxAllowed: {cpu: 1500m, memory: 1.5Gi}}")),
            "",
            ""),
        arguments(
            web + unapplied("") + scaledObject("type: cpu, metricType: AverageValue"), "", ""),
        arguments(
            web + unapplied("") + scaledObject("type: memory, metadata: {type: AverageValue}"),
            "",
            ""),
        arguments(
            web + unapplied("startupBoost: {cpu: {type: Factor}}"), "NotAppliable", "a factor"),
        arguments(
            web + kvpa("k", "updatePolicy: {podUpdatingStrategy: Off}", ""),
            "NotAppliable",
            "in quotes"),
        arguments(
            web
                + unapplied("newField: 1")
                    .replace(
                        "name: v}", "name: v, uid: u, creationTimestamp: '2020-01-01T00:00:00Z'}"),
            "",
            ""));
  }

  @ParameterizedTest(name = "[{index}] {1}")
  @MethodSource("manifests")
  void namesTheCause(String objects, String code, String words) {
    try (Plimsoll plimsoll = Hosts.offline(folder, objects).start()) {
      List<Reason> found =
          plimsoll
              .resolve(new AuditOf(LabelSelector.EVERYTHING))
              .answer()
              .orElseThrow()
              .findings()
              .stream()
              .map(Audit.Finding::reason)
              .toList();
      assertThat(found.stream().map(Reason::code).collect(joining(", "))).isEqualTo(code);
      found.forEach(reason -> assertThat(reason.message() + " " + reason.fix()).contains(words));
    }
  }
}
