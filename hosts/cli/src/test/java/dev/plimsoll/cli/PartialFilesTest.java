package dev.plimsoll.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the reports say of files that hold only part of a cluster. */
class PartialFilesTest {
  private static final String NODE =
      "{apiVersion: v1, kind: Node, metadata: {name: n1}, status: {capacity: {cpu: 4}}}";
  private static final String POD =
      """
      {apiVersion: v1, kind: Pod,
       metadata: {name: db-0, namespace: shop, ownerReferences: [
         {apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]},
       spec: {nodeName: n1, containers: [{name: app, resources: {requests: {cpu: 1}}}]}}
      """;

  @TempDir Path folder;

  @Test
  void nodesNamesTheNamespacesOfItsPods() throws IOException {
    Run run = run("nodes -o json", NODE, POD);
    assertThat(run.err()).contains("only the files' pods are counted, which are in namespace shop");
    assertThat(run.json().get("complete").asBoolean()).isTrue();
  }

  @Test
  void nodesIsIncompleteIfAWorkloadShowsThatPodsAreMissing() throws IOException {
    String running =
        "{apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: a, namespace: bank},"
            + " status: {replicas: 2}}";
    Run run = run("nodes -o json", NODE, POD, running);
    assertThat(run.err()).contains("workloads with pods in namespace bank, but no pods there");
    assertThat(run.json().get("complete").asBoolean()).isFalse();
  }

  @Test
  void theFirstPageOfAListIsIncomplete() throws IOException {
    String page = "{kind: PodList, apiVersion: v1, metadata: {continue: x}, items: [" + POD + "]}";
    assertThat(run("nodes -o json", NODE, page).json().get("complete").asBoolean()).isFalse();
  }

  @Test
  void anOwnerThatTheFilesLackIsNotNone() throws IOException {
    Run run = run("vpa explain pod/db-0", POD);
    assertThat(run.out()).contains("Owners:    StatefulSet db (missing)");
    assertThat(run.err()).contains("may be incomplete", "the files have no VPAs at all");
    assertThat(run("owners pod/db-0 -o json", POD).json().get("complete").asBoolean()).isFalse();
  }

  @Test
  void anAuditOfNothingSaysWhereItLooked() throws IOException {
    assertThat(run("vpa audit -n shop -l a=b", POD).err())
        .contains("no VPAs that match a=b were found in namespace shop of the files");
  }

  @Test
  void kindsOfOneNameAreToldApartByTheirGroups() throws IOException {
    Run run =
        run("replicas", workload("apps/v1", "StatefulSet"), workload("x.io/v1", "StatefulSet"));
    assertThat(run.out()).contains("StatefulSet.apps ", "StatefulSet.x.io ");
  }

  @ParameterizedTest
  @CsvSource({"apps.openshift.io/v1, DeploymentConfig", "extensions/v1beta1, Deployment"})
  void aWorkloadThatNeverHadADefinitionNeedsNone(String version, String kind) throws IOException {
    assertThat(run("replicas -o json", workload(version, kind)).column("workloads", "replicas"))
        .containsExactly("2");
  }

  @Test
  void aHugeQuantityIsNotEchoed() throws IOException {
    Run run = run("nodes", NODE, POD.replace("cpu: 1", "cpu: " + "1".repeat(100_000)));
    assertThat(run.out() + run.err()).contains("(100000").hasSizeLessThan(2_000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "A.JSON | {\"vpa\": {\"min-replicas\": 3.0, \"eviction-tolerance\": 2.5E-01}}",
        "A.YAML | {vpa: {min-replicas: 3, eviction-tolerance: 2.5E-01}}",
        "A.PROPERTIES | vpa.min-replicas=3%nvpa.eviction-tolerance=2.5E-01"
      })
  void settingsAreReadAsProgramsWriteThem(String name, String text) throws IOException {
    Path settings = Files.writeString(folder.resolve(name), text.formatted());
    assertThat(run("vpa explain --config " + settings, POD).out())
        .contains("vpa.min-replicas=3 ", "vpa.eviction-tolerance=0.25");
  }

  @Test
  void aNoBreakSpaceInSettingsIsNamed() throws IOException {
    Path settings = Files.writeString(folder.resolve("a.yaml"), "vpa:\n  min-replicas:\u00A03\n");
    run("vpa explain --config " + settings, POD).assertFailed(2, "a.yaml:2", "no-break space");
  }

  private static String workload(String version, String kind) {
    return "{apiVersion: %s, kind: %s, metadata: {name: web}, spec: {replicas: 2}}"
        .formatted(version, kind);
  }

  private Run run(String command, String... documents) throws IOException {
    Path file = Files.writeString(folder.resolve("objects"), String.join("\n---\n", documents));
    return Run.line(Map.of(), command + " -f " + file);
  }
}
