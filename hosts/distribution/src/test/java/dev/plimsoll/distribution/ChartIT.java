package dev.plimsoll.distribution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.Child;
import dev.plimsoll.testkit.tools.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** What the chart renders. {@link ManifestsIT} installs it. */
@RealServers({"helm", "promtool"})
class ChartIT {
  @Test
  void helmsLinterPassesIt() throws IOException {
    assertThat(
            Chart.helm(
                Chart.everything(),
                "lint",
                "--strict",
                "--kube-version=1.34.0",
                "--values=-",
                Chart.FOLDER))
        .contains("0 chart(s) failed");
  }

  @Test
  void whatFollowsFromTheChartAndTheVersionIsCurrent(@TempDir Path copy) {
    run("cp", "-R", "../../deploy", "../../docs", "../../.mvn", copy.toString());
    String path =
        Path.of(Programs.require("helm")).getParent() + File.pathSeparator + System.getenv("PATH");
    run("env", "PATH=" + path, copy + "/deploy/render");

    assertThat(
            run(
                "sh",
                "-c",
                "diff -r ../../deploy $0/deploy; diff -r ../../docs $0/docs; true",
                copy.toString()))
        .as("what running deploy/render would change")
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          strorage: {enabled: true}                                     | strorage
          nodes: {usage: prometheus}                                    | usage
          storage: {quotaBytes: plenty}                                 | quotaBytes
          customWorkloads: [secrets]                                    | customWorkloads
          customWorkloads: ["*.argoproj.io"]                            | customWorkloads
          storage: {enabled: true, source: etcd}                        | needs storage.etcd.endpoints
          storage: {enabled: true, etcd: {tlsSecret: keys}}             | would list every Secret
          stream: {enabled: true, from: []}                             | needs peers in stream.from
          stream: {enabled: true, requireClientCertificate: true}       | needs stream.tlsSecret
          {stream: {enabled: true}, networkPolicy: {enabled: false}}    | open to every pod
          page: {access: service, from: [{podSelector: {}}]}            | needs page.tokenSecret
          page: {access: service, tokenSecret: token}                   | needs peers in page.from
          plugins: {parts: [acme]}                                      | need plugins.volume
          {check: &off {enabled: false}, nodes: *off, vpa: *off}        | nothing is switched on
          """)
  void aMistakeIsRefusedAndNamed(String values, String words) {
    assertThatThrownBy(() -> Chart.render(values)).hasMessageContaining(words);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {enabled: false, quotaBytes: 8Gi}                                   | 0 | false
          {enabled: true}                                                     | 0 | true
          {enabled: true, quotaBytes: 8Gi}                                    | 3 | true
          {enabled: true, source: etcd, etcd: {endpoints: ["http://e:2379"]}} | 4 | false
          """)
  void storageBringsOnlyTheAlertsAndTheRightsOfItsSource(
      String storage, int alerts, boolean listsSecrets) {
    String rendered = Chart.render("{prometheusRule: {enabled: true}, storage: " + storage + "}");

    assertThat(object(rendered, "PrometheusRule").findValuesAsString("alert"))
        .filteredOn(alert -> alert.startsWith("Etcd"))
        .hasSize(alerts);
    assertThat(
            Right.grantedBy(object(rendered, "ClusterRole")).stream()
                .anyMatch(right -> right.resource().matches("\\*|secrets")))
        .isEqualTo(listsSecrets);
  }

  @Test
  void theKubeletsUsageTakesThePlaceOfTheMetricsApi() {
    assertThat(Right.grantedBy(object(Chart.render("nodes: {usage: kubelet}"), "ClusterRole")))
        .contains(new Right("get", "", "nodes/proxy"))
        .noneMatch(right -> right.group().equals("metrics.k8s.io"));
  }

  @Test
  void eachPortThatIsOpenedAdmitsOnlyItsOwnPeers() throws IOException {
    String rendered = Chart.render(Chart.everything());

    assertThat(object(rendered, "Service").findValuesAsString("port"))
        .containsExactly("8080", "45000", "8090");
    assertThat(object(rendered, "NetworkPolicy").requiredAt("/spec/ingress"))
        .extracting(
            rule -> rule.findValuesAsString("port") + " from " + rule.findValues("matchLabels"))
        .containsExactly(
            "[8080] from [{\"kubernetes.io/metadata.name\":\"monitoring\"}]",
            "[8081] from []",
            "[45000] from [{\"plimsoll.dev/stream\":\"allowed\"}]",
            "[8090] from [{\"kubernetes.io/metadata.name\":\"ingress\"}]");
  }

  /** The API server would refuse to apply the manifest over that of an earlier release. */
  @Test
  void theDeploymentKeepsItsSelector() {
    assertThat(
            object(
                    Chart.helm("", "template", "plimsoll", Chart.FOLDER, "--kube-version=1.34.0"),
                    "Deployment")
                .at("/spec/selector"))
        .hasToString("{\"matchLabels\":{\"app.kubernetes.io/name\":\"plimsoll\"}}");
  }

  @Test
  void theAlertsKeepTheirTimes() {
    assertThat(
            run(
                Programs.require("promtool"),
                "test",
                "rules",
                "src/test/resources/alerts-test.yaml"))
        .contains("SUCCESS");
  }

  private static JsonNode object(String rendered, String kind) {
    return new YAMLMapper()
        .readerFor(JsonNode.class).<JsonNode>readValues(rendered).readAll().stream()
            .filter(object -> object.path("kind").asString("").equals(kind))
            .findFirst()
            .orElseThrow();
  }

  private static String run(String... command) {
    return Child.run(List.of(command), "", Duration.ofMinutes(2));
  }
}
