package dev.plimsoll.k8s;

import static dev.plimsoll.fixtures.Scenes.object;
import static dev.plimsoll.fixtures.Scenes.ownedBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.api.k8s.Plan;
import dev.plimsoll.api.k8s.PlanOf;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.fixtures.Printed;
import dev.plimsoll.fixtures.Scenes;
import dev.plimsoll.render.Format;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Each node has 4 cores, and each pod is on the node that its place in a list names. */
class PlanTest {
  private static final String APART =
      "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey:"
          + " kubernetes.io/hostname, labelSelector: {matchLabels: {app: es}}}]}},";

  /** Without any budget, files are taken to have left them out. */
  private static final String NO_BUDGET = budget("none");

  @TempDir Path folder;

  private static String budget(String app) {
    return object(
        "policy/v1",
        "PodDisruptionBudget",
        "name: " + app,
        "spec: {maxUnavailable: 0, selector: {matchLabels: {app: " + app + "}}}");
  }

  /** A node's zone is the first letter of its name. */
  private static String nodes(String pool, String... names) {
    return Stream.of(names)
        .map(
            name ->
                object(
                    "v1",
                    "Node",
                    "name: %s, labels: {nodepool: %s, kubernetes.io/hostname: %1$s, topology.kubernetes.io/zone: %c}"
                        .formatted(name, pool, name.charAt(0)),
                    "status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}"))
        .collect(joining());
  }

  private static String pods(String app, String cpu, String spec, String... nodes) {
    return podsOf("ReplicaSet", app, cpu, spec, nodes);
  }

  private static String podsOf(String kind, String app, String cpu, String spec, String... nodes) {
    return IntStream.range(0, nodes.length)
        .mapToObj(
            n ->
                object(
                    "v1",
                    "Pod",
                    "name: %s-%d, labels: {app: %1$s}".formatted(app, n)
                        + (kind.isEmpty()
                            ? ""
                            : ownedBy("apiVersion: apps/v1, kind: " + kind + ", name: " + app)),
                    "spec: {nodeName: '%s', %s containers: [{name: app, resources: {requests: {cpu: %s}}}]}"
                        .formatted(nodes[n], spec, cpu)))
        .collect(joining());
  }

  private static String vpa(String app, String mode, String cpu) {
    return object(
            "apps/v1",
            "ReplicaSet",
            "name: " + app,
            "spec: {selector: {matchLabels: {app: " + app + "}}}")
        + Scenes.vpa(
            app,
            "targetRef: {apiVersion: apps/v1, kind: ReplicaSet, name: "
                + app
                + "}, updatePolicy: {updateMode: '"
                + mode
                + "'}",
            "cpu: " + cpu);
  }

  private Printed plan(String flags, String objects) {
    return Printed.by(Hosts.offline(folder, NO_BUDGET + objects), "plan " + flags);
  }

  private static List<String> removed(Printed plan) {
    return plan.json().required("remove").valueStream().map(JsonNode::asString).toList();
  }

  private static List<String> added(Printed plan) {
    return plan.json()
        .required("add")
        .valueStream()
        .map(
            some ->
                some.get("count")
                    + " "
                    + some.get("pool").asString()
                    + " "
                    + some.get("zone").asString())
        .toList();
  }

  private static List<String> kept(Printed plan) {
    return plan.json()
        .required("kept")
        .valueStream()
        .map(
            node ->
                node.get("node").asString()
                    + " "
                    + String.join(" ", node.get("reasons").findValuesAsString("code")))
        .toList();
  }

  @Test
  void nodesGoDownToTheBoundWithTheLargestPodFirstAndCommandsThatNeedAContext() {
    Printed plan =
        plan(
            "",
            nodes("p", "a1", "a2", "a3", "a4")
                + pods("db", "2500m", "", "a1", "a2")
                + pods("web", "500m", "", "a3")
                + pods("api", "1", "", "a4"));

    assertThat(plan.json().get("pools"))
        .hasToString("[{\"name\":\"p\",\"nodes\":4,\"nodesAfter\":2,\"lowerBound\":2}]");
    assertThat(removed(plan)).containsExactly("a4", "a3");
    assertThat(kept(plan)).containsExactly("a1 InsufficientCpu", "a2 InsufficientCpu");
    assertThat(plan.json().get("cutShort").asBoolean()).isFalse();
    assertThat(plan.text())
        .contains("2 of 4 nodes can go.", "kubectl --context=\"${CONTEXT:?}\" cordon -- a4 a3");
    assertThat(plan.as(Format.NAME).lines()).containsExactly("node/a4", "node/a3");
  }

  @Test
  void aNodeThatADrainWouldWarnAboutStaysAndHidesNoOther() {
    Printed plan =
        plan(
            "",
            nodes("p", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "a8")
                    .replace(
                        "name: a5, labels: {",
                        "name: a5, labels: {node-role.kubernetes.io/control-plane: '', ")
                    .replace(
                        "name: a6, labels",
                        "name: a6, annotations:"
                            + " {cluster-autoscaler.kubernetes.io/scale-down-disabled: 'true'},"
                            + " labels")
                + budget("ledger")
                + pods("ledger", "100m", "", "a1", "a2")
                + podsOf("", "bare", "100m", "", "a3")
                + pods("cache", "100m", "volumes: [{name: v, emptyDir: {}}],", "a4")
                + pods("batch", "100m", "", "a7")
                    .replace(
                        "labels:", "annotations: {karpenter.sh/do-not-disrupt: 'true'}, labels:")
                + pods("web", "2", "", "a8"));

    assertThat(removed(plan)).containsExactly("a8");
    assertThat(kept(plan))
        .containsExactly(
            "a1 DisruptionBudget",
            "a2 DisruptionBudget",
            "a3 BarePod",
            "a4 LocalData",
            "a5 ControlPlane",
            "a6 ScaleDownDisabled",
            "a7 DoNotDisrupt");
    assertThat(plan.json().at("/changes/0/object/name").asString()).isEqualTo("ledger");
    assertThat(plan.json().at("/changes/0/frees")).hasSize(2);
    assertThat(plan.json().get("changes")).hasSize(5);
  }

  @Test
  void antiAffinityKeepsItsNodesAndIsTheChangeToMake() {
    Printed plan =
        plan("", nodes("p", "a1", "a2", "a3", "a4") + pods("es", "1", APART, "a1", "a2", "a3"));

    assertThat(removed(plan)).hasSize(1);
    assertThat(plan.text()).contains("ReplicaSet default/es needs 3 nodes", "Up to 2 nodes");
  }

  @Test
  void aPackingThatTheSchedulerWouldNotFindIsNoPlan() {
    // The small pod goes to the emptier node, unless the large one has taken that first.
    Printed plan =
        plan(
            "",
            nodes("p", "a1", "a2", "a3")
                + podsOf("", "x", "1", "", "a1")
                + podsOf("", "y", "3", "", "a2")
                + pods("large", "3", "", "a3")
                + pods("small", "1", "", "a3"));

    assertThat(removed(plan)).isEmpty();
    assertThat(kept(plan)).contains("a3 SchedulerChoice");
  }

  @Test
  void nodesAreAddedWhereThePodsCanGoCountingDaemonSetsAndHopelessPodsAreNamed() {
    Printed plan =
        plan(
            "",
            nodes("general", "a1")
                + nodes("mem", "b1")
                + podsOf("DaemonSet", "agent", "500m", "", "a1", "b1")
                + pods("db", "3", "", "a1", "b1")
                + pods("new", "2", "nodeSelector: {nodepool: mem},", "", "", "")
                + pods("huge", "4", "", ""));

    assertThat(added(plan)).containsExactly("3 mem b");
    assertThat(plan.json().get("unhelped")).hasSize(1);
    assertThat(plan.json().at("/unhelped/0/pods/0/name").asString()).isEqualTo("huge-0");
    assertThat(plan.text())
        .contains("Add 3 nodes like b1 to pool mem in zone b.", "even on a new node");
  }

  @Test
  void aDrainedPoolIsReplacedByAnother() {
    Printed plan =
        plan(
            "--without=nodepool=old",
            nodes("old", "a1", "a2") + nodes("new", "a3") + pods("web", "3", "", "a1", "a2", "a3"));

    assertThat(added(plan)).containsExactly("2 new a");
    assertThat(plan.column("pools", "nodesAfter")).containsExactly("3", "0");
  }

  @ParameterizedTest
  @CsvSource({
    "'', 2",
    "--survive=node, 3",
    "--survive=zone, 4",
    "--headroom=25, 2",
    "--headroom=30%, 3",
    "--headroom=80, 8"
  })
  void reservesKeepNodesOrAddThem(String flags, int left) {
    Printed plan =
        plan(
            flags,
            nodes("p", "a1", "a2", "a3", "b1", "b2", "b3")
                + pods("web", "1", "", "a1", "a2", "a3", "b1", "b2", "b3"));

    assertThat(plan.column("pools", "nodesAfter")).containsExactly(String.valueOf(left));
    assertThat(plan.json().get("unhelped")).isEmpty();
  }

  @Test
  void toSurviveAZoneNodesAreAddedInAnother() {
    Printed plan =
        plan(
            "--survive=zone",
            nodes("p", "a1", "a2", "b1") + pods("web", "2", "", "a1", "a1", "a2"));

    assertThat(added(plan)).containsExactly("1 p b");
    assertThat(removed(plan)).isEmpty();
    assertThatThrownBy(() -> plan("--survive=zone", nodes("p", "a1", "a2")))
        .hasMessageContaining("no second zone");
    assertThatThrownBy(() -> plan("--headroom=0.5", nodes("p", "a1")))
        .hasMessageContaining("whole percentage");
  }

  @Test
  void proposalsCountWhenAdoptedAndForThePodsThatAnActiveVpaWouldSize() {
    String large = nodes("p", "a1", "a2", "a3") + pods("web", "3", "", "a1", "a2", "a3");
    String small = nodes("p", "a1", "a2", "a3") + pods("web", "1", "", "a1", "a2", "a3");

    assertThat(removed(plan("", large + vpa("web", "Off", "1")))).isEmpty();
    assertThat(removed(plan("--with-vpa", large + vpa("web", "Off", "1")))).hasSize(2);
    assertThat(removed(plan("", large + vpa("web", "Initial", "500m")))).hasSize(2);
    assertThat(removed(plan("", small + vpa("web", "Initial", "3")))).hasSize(1);
  }

  @Test
  void whatWasLeftOutOfFilesKeepsTheNodes() {
    Printed noBudgets =
        Printed.by(
            Hosts.offline(folder, nodes("p", "a1", "a2") + pods("web", "1", "", "a1", "a2")),
            "plan");

    assertThat(kept(noBudgets)).containsExactly("a1 BudgetUnknown", "a2 BudgetUnknown");
    assertThat(kept(plan("", nodes("p", "a1")))).containsExactly("a1 PodsUnknown");
  }

  @Test
  void aLongSearchShowsProgressSaysThatItWasCutShortAndEndsAlikeEachTime() {
    String[] names = IntStream.range(0, 120).mapToObj(n -> "a" + n).toArray(String[]::new);
    String cluster = NO_BUDGET + nodes("p", names) + pods("web", "1100m", "", names);
    List<String> steps = new ArrayList<>();
    try (Plimsoll host = Hosts.offline(folder, cluster).start()) {
      Plan plan =
          host.resolve(new PlanOf(Scenario.NONE).withProgress(steps::add)).answer().orElseThrow();

      assertThat(plan.remove()).hasSize(80);
      assertThat(plan.isCutShort()).isTrue();
      assertThat(steps).anyMatch(step -> step.startsWith("Finding nodes to remove"));
      assertThat(host.resolve(new PlanOf(Scenario.NONE)).answer()).contains(plan);
    }
  }
}
