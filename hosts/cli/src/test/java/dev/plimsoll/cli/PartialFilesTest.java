package dev.plimsoll.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.fixtures.Scenes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the command line makes of files: its warnings, its exit status and its settings. */
class PartialFilesTest {
  private static final String POD =
      """
      {apiVersion: v1, kind: Pod,
       metadata: {name: db-0, namespace: shop, ownerReferences: [
         {apiVersion: apps/v1, kind: StatefulSet, name: db, controller: true}]},
       spec: {nodeName: n1, containers: [{name: app, resources: {requests: {cpu: 1}}}]}}
      """;

  @TempDir Path folder;

  @Test
  void anAuditGuardsAPipeline() throws IOException {
    String warned = Scenes.workload("Deployment", "name: web", 1) + Scenes.vpa("v", "", "cpu: 1");
    String broken = Scenes.vpa("v", "", "cpu: 1");
    assertThat(run("vpa audit", broken).status()).isEqualTo(1);
    assertThat(run("vpa audit --fail-on never -o json", broken).column("findings", "severity"))
        .containsExactly("error");
    assertThat(run("vpa audit --ignore TargetMissing -o json", broken).column("findings", "code"))
        .isEmpty();
    assertThat(run("vpa audit -o json", warned).column("findings", "severity"))
        .containsExactly("warning");
    assertThat(run("vpa audit --fail-on warning", warned).status()).isEqualTo(1);
    run("vpa audit", "---\n").assertFailed(2, "no objects");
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

  private Run run(String command, String... documents) throws IOException {
    Path file = Files.writeString(folder.resolve("objects"), String.join("\n---\n", documents));
    return Run.line(Map.of(), command + " -f " + file);
  }
}
