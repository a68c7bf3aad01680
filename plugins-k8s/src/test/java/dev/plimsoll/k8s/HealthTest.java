package dev.plimsoll.k8s;

import static dev.plimsoll.fixtures.Scenes.object;
import static dev.plimsoll.fixtures.Scenes.ownedBy;
import static dev.plimsoll.fixtures.Scenes.vpa;
import static dev.plimsoll.fixtures.Scenes.workload;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.fixtures.Printed;
import dev.plimsoll.fixtures.Scenes;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The features' findings on states that take minutes, or a kubelet, to come about. */
class HealthTest {
  private static final String NOW = "'2020-01-01T12:00:00Z'";
  private static final String LATELY = "'2020-01-01T11:59:00Z'";
  private static final String LONG_AGO = "'2020-01-01T11:00:00Z'";
  private static final String NODE =
      object(
          "v1",
          "Node",
          "name: a",
          "status: {allocatable: {cpu: '4'}, conditions: [{type: Ready, status: 'True',"
              + " lastHeartbeatTime: "
              + NOW
              + "}]}");
  private static final String WEB =
      workload("Deployment", "name: web", 2)
          + workload("ReplicaSet", "name: web-1" + ownedBy(Scenes.WEB), 2);
  private static final String OF_WEB =
      ownedBy("apiVersion: apps/v1, kind: ReplicaSet, name: web-1");

  @TempDir Path folder;

  private List<String> found(String objects) {
    Printed printed = Printed.by(Hosts.offline(folder, times(objects)), "check");
    assertThat(printed.warnings()).doesNotContain("plugin");
    return printed
        .json()
        .get("findings")
        .valueStream()
        .map(one -> one.get("severity").asString() + " " + one.get("code").asString())
        .toList();
  }

  private static String times(String text) {
    return text.replace("LATELY", LATELY).replace("LONG_AGO", LONG_AGO);
  }

  private static String unready(String metadata, String since, String container) {
    return object(
        "v1",
        "Pod",
        "name: " + metadata,
        "spec: {nodeName: a, containers: [{name: app, image: a}]}, status: {phase: Running, conditions: [{type: Ready, status: 'False', lastTransitionTime: %s}], containerStatuses: [{name: app, %s}]}"
            .formatted(since, container));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "LATELY | ready: false |",
        "LATELY | restartCount: 1, lastState: {terminated: {exitCode: 1}} |",
        "LATELY | state: {waiting: {reason: ContainerCreating}} |",
        "LONG_AGO | ready: false | error WorkloadUnavailable",
        "LATELY | restartCount: 3, lastState: {terminated: {exitCode: 1}} | error"
            + " WorkloadUnavailable",
        "LATELY | state: {terminated: {reason: OOMKilled}} | error WorkloadUnavailable",
        "LATELY | state: {waiting: {reason: CreateContainerConfigError}} | error"
            + " WorkloadUnavailable"
      })
  void aPodIsGivenTimeUnlessItsCauseIsKnown(String since, String container, String expected) {
    assertThat(found(NODE + WEB + unready("p" + OF_WEB, since, container)))
        .isEqualTo(expected == null ? List.of() : List.of(expected));
  }

  @Test
  void onePodOfManyIsAWarningAndAJobMayRetry() {
    String crashing = "state: {waiting: {reason: CrashLoopBackOff}}";
    String three = Scenes.pod("x", "") + Scenes.pod("y", "") + Scenes.pod("z", "");
    assertThat(found(NODE + WEB + three + unready("p" + OF_WEB, "LATELY", crashing)))
        .containsExactly("warning WorkloadUnavailable");
    assertThat(
            found(
                NODE
                    + unready(
                        "p" + ownedBy("apiVersion: batch/v1, kind: Job, name: j"),
                        "LONG_AGO",
                        crashing)))
        .isEmpty();
  }

  @Test
  void whatAContainerWroteIsNeverShown() {
    String pod =
        unready(
            "p",
            "LATELY",
            "state: {waiting: {reason: RunContainerError, message: hunter2}}, lastState:"
                + " {terminated: {message: hunter2}}");
    assertThat(Printed.by(Hosts.offline(folder, times(NODE + pod)), "check").json().toString())
        .contains("RunContainerError")
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "LATELY | {} | NetworkPluginNotReady |",
        "LONG_AGO | {} | NetworkPluginNotReady | error NodeNotReady",
        "LATELY | {} | PLEG is not healthy | error NodeNotReady",
        "LONG_AGO | {unschedulable: true} | down | warning NodeNotReady",
        "LONG_AGO | {taints: [{key: ToBeDeletedByClusterAutoscaler, effect: NoSchedule}]} | down |"
      })
  void anEmptyNodeThatJoinsOrLeavesIsNoFinding(
      String created, String spec, String message, String expected) {
    String node =
        object(
            "v1",
            "Node",
            "name: b, creationTimestamp: " + created,
            "spec: %s, status: {conditions: [{type: Ready, status: 'False', message: %s}]}"
                .formatted(spec, message));
    assertThat(found(NODE + node)).isEqualTo(expected == null ? List.of() : List.of(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "minAvailable: 1 | 2 | false",
        "minAvailable: 2 | 2 | true",
        "minAvailable: 51% | 2 | true",
        "maxUnavailable: 1% | 2 | false",
        "maxUnavailable: 0 | 2 | true",
        "maxUnavailable: 0 | 0 | false"
      })
  void aBudgetIsJudgedByTheReplicasThatAreWanted(String bound, int replicas, boolean blocks) {
    assertThat(found(workload("Deployment", "name: web", replicas) + budget("b", bound)))
        .isEqualTo(blocks ? List.of("error DrainBlocked") : List.of());
  }

  private static String budget(String name, String bound) {
    return object(
        "policy/v1",
        "PodDisruptionBudget",
        "name: " + name,
        "spec: {" + bound + ", selector: {matchLabels: {app: web}}}");
  }

  @Test
  void twoBudgetsOnOnePodAreOneFinding() {
    assertThat(found(WEB + budget("b", "minAvailable: 1") + budget("c", "maxUnavailable: 1")))
        .containsExactly("error DrainBlocked");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "exceeded quota: q, requested: pods=1, used: pods=1, limited: pods=1 | 1 | error"
            + " QuotaExceeded",
        "exceeded quota: q, requested: pods=1, used: pods=1, limited: pods=1 | 5 |",
        "failed quota: q: must specify limits.cpu | 5 | error QuotaExceeded",
        "violates PodSecurity | 5 | error WorkloadUnavailable"
      })
  void aRefusalCountsWhileItsCauseLasts(String refusal, int hard, String expected) {
    String refused =
        object(
            "apps/v1",
            "Deployment",
            "name: web, creationTimestamp: LATELY",
            "spec: {replicas: 2}, status: {replicas: 1, updatedReplicas: 1, conditions: [{type:"
                + " ReplicaFailure, status: 'True', message: '"
                + refusal
                + "'}]}");
    assertThat(found(NODE + refused + quota(hard, 1)))
        .isEqualTo(expected == null ? List.of() : List.of(expected));
  }

  private static String quota(int hard, int used) {
    return object(
        "v1",
        "ResourceQuota",
        "name: q",
        "spec: {hard: {pods: '%d'}}, status: {used: {pods: '%d'}}".formatted(hard, used));
  }

  @Test
  void aFullQuotaIsAFindingOnlyOnceItRefusesOrIsOverdrawn() {
    String job =
        object(
            "batch/v1",
            "Job",
            "name: j",
            "spec: {template: {spec: {containers: [{name: a}]}}}, status: {startTime: LATELY}");
    assertThat(found(quota(2, 2))).isEmpty();
    assertThat(found(quota(2, 3))).containsExactly("warning QuotaExceeded");
    assertThat(found(quota(2, 3) + job)).containsExactly("error QuotaExceeded");
  }

  @Test
  void theAuditsFindingsAreAmongThemAndAMalformedObjectSpoilsNoOther() {
    String broken =
        object("v1", "Pod", "name: bad", "spec: {nodeName: a}, status: {conditions: 7}");
    Printed printed =
        Printed.by(
            Hosts.offline(
                folder,
                NODE
                    + broken
                    + WEB
                    + budget("b", "maxUnavailable: 0")
                    + vpa(
                        "v",
                        "targetRef: {apiVersion: apps/v1, kind: Deployment, name: gone}",
                        "cpu: 1")),
            "check");
    assertThat(printed.column("findings", "code")).contains("DrainBlocked", "TargetMissing");
    assertThat(printed.isComplete()).isFalse();
  }
}
