package dev.plimsoll.server;

import static dev.plimsoll.server.Clients.PATIENCE;
import static dev.plimsoll.server.Clients.body;
import static dev.plimsoll.server.Clients.send;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Throwables;
import dev.plimsoll.server.PlimsollServer.Port;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.testkit.RealServers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

/** What a server answers while a source, a right or a report is missing. */
@RealServers({"etcd", "kube-apiserver", "kubectl"})
class HonestAnswersTest {
  private static FaultyCluster cluster;

  @BeforeAll
  static void start(@TempDir Path folder) throws Exception {
    cluster = new FaultyCluster(folder, 1);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  private static String metrics(PlimsollServer server) throws IOException {
    return body(server, Port.METRICS, "/metrics");
  }

  private static List<String> gaugesOfObjects(PlimsollServer server) throws IOException {
    return metrics(server).lines().filter(line -> line.matches("plimsoll_(node|vpa)_.*")).toList();
  }

  private static List<String> currentSources(PlimsollServer server) throws IOException {
    return JsonMapper.shared()
        .readTree(body(server, Port.HTTP, "/api/v1/status"))
        .required("sources")
        .valueStream()
        .filter(source -> source.required("state").asString().equals("synced"))
        .map(source -> source.required("name").asString())
        .toList();
  }

  @ParameterizedTest
  @EnumSource(names = {"STALL_API_SERVER", "CUT_API_SERVER"})
  void withoutTheApiServerEachReportAndGaugeKeepsItsLastAnswerMarked(Fault fault)
      throws IOException {
    try (PlimsollServer server =
        Clients.onFreePorts().start(cluster.withApiServerAndEtcd().set("request-timeout", "1h"))) {
      Clients.awaitReady(server);
      Probe storage = Probe.ofStorage(server, cluster);
      List<Probe> probes =
          Probe.allOf(server, cluster).stream().filter(probe -> !probe.equals(storage)).toList();
      await()
          .atMost(PATIENCE)
          .until(() -> probes.stream().allMatch(probe -> probe.ask().claimsToBeWhole()));
      List<String> gauges = gaugesOfObjects(server);
      assertThat(gauges).anyMatch(line -> line.startsWith("plimsoll_vpa_findings"));

      Runnable end = fault.begin(cluster);
      try {
        // Each watch notices a stall at its own next renewal.
        await().until(() -> currentSources(server), List.of("etcd")::equals);

        assertThat(probes.stream().map(Probe::ask))
            .allMatch(
                answer ->
                    answer.isOk()
                        && !answer.claimsToBeWhole()
                        && answer.heldSince(answer.askedAt()));
        for (String neverAsked :
            List.of(
                "replicas?top=1",
                "replicas?object=widget/w&namespace=default",
                "vpa/explain?top=1",
                "vpa/audit?ignore=ModeOff")) {
          assertThat(send(server, Port.HTTP, "GET /api/v1/" + neverAsked))
              .as(neverAsked)
              .startsWith("HTTP/1.1 200")
              .contains("\"complete\":false");
        }
        assertThat(gaugesOfObjects(server)).isEqualTo(gauges);
        assertThat(metrics(server))
            .contains(
                "plimsoll_report_complete{report=\"vpa audit\"} 0",
                "plimsoll_report_complete{report=\"storage\"} 1",
                "plimsoll_storage_objects{resource=\"pods\"} 1");
        assertThat(body(server, Port.HEALTH, "/readyz")).isEqualTo("ok\n");
      } finally {
        end.run();
      }
    }
  }

  @Test
  void aDeniedCustomKindCostsTheAuditOnlyTheChecksThatNeedIt() throws IOException {
    cluster.define("autoscaling.katalyst.kubewharf.io", "KatalystVerticalPodAutoscaler", "");
    cluster.api.apply(
        """
        {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: auditor}, rules: [{resources: ["*"], verbs: [list, watch],
          apiGroups: ["", apps, batch, policy, autoscaling, autoscaling.k8s.io, coordination.k8s.io, apiextensions.k8s.io]}]}
        ---
        {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: auditor},
          roleRef: {kind: ClusterRole, name: auditor}, subjects: [{kind: User, name: auditor}]}
        ---
        {apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: of-widget},
          spec: {targetRef: {apiVersion: example.com/v1, kind: Widget, name: w}}}
        """);
    try (PlimsollServer server =
        Clients.onFreePorts()
            .enable("vpa")
            .start(cluster.withApiServer().set("kubernetes.as", "auditor"))) {
      Clients.awaitReady(server);

      assertThat(send(server, Port.HTTP, "GET /api/v1/vpa/audit"))
          .startsWith("HTTP/1.1 200")
          .contains("TargetMissing", "\"complete\":false", "widgets.example.com is forbidden");
      assertThat(send(server, Port.HTTP, "GET /api/v1/vpa/explain")).startsWith("HTTP/1.1 200");
      assertThat(metrics(server)).contains("plimsoll_vpa_checked 2");
    } finally {
      cluster.api.kubectl("delete", "verticalpodautoscalers", "of-widget");
    }
  }

  @ParameterizedTest
  @ValueSource(
      classes = {IllegalStateException.class, NoClassDefFoundError.class, StackOverflowError.class})
  void aReportThatThrowsHoldsUpReadinessOnlyIfItWasAskedForAndUntilItWorks(
      Class<? extends Throwable> type) throws Exception {
    Throwable failure = type.getConstructor().newInstance();
    AtomicBoolean broken = new AtomicBoolean(true);
    Report report =
        Report.named("flaky", "Throws until it is mended.")
            .reads(Report.Source.OBJECTS)
            .fromTable(
                (arguments, context) -> {
                  if (broken.get()) {
                    Throwables.throwIfUnchecked(failure);
                  }
                  return Table.of(List.of());
                });
    Plugin plugin =
        new Plugin() {
          @Override
          public String name() {
            return "flaky";
          }

          @Override
          public List<Report> reports() {
            return List.of(report);
          }
        };
    try (PlimsollServer any = Clients.onFreePorts().start(cluster.withApiServer().plugin(plugin));
        PlimsollServer named =
            Clients.onFreePorts().enable("flaky").start(cluster.withApiServer().plugin(plugin))) {
      Clients.awaitReady(any);
      assertThat(send(any, Port.HTTP, "GET /api/v1/flaky"))
          .startsWith("HTTP/1.1 503")
          .contains("PluginFailed");
      assertThat(send(named, Port.HEALTH, "GET /readyz"))
          .startsWith("HTTP/1.1 503")
          .endsWith("waiting for flaky\n");

      broken.set(false);
      Clients.awaitReady(named);
    }
  }
}
