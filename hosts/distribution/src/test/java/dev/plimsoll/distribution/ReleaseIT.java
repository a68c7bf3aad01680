package dev.plimsoll.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** The files of a release. Only the profile {@code release} builds them, and runs this. */
class ReleaseIT {
  private static final Path FOLDER = Path.of("target/release").toAbsolutePath();
  private static final String VERSION = System.getProperty("revision");
  private static final String NAME = "plimsoll-" + VERSION;

  @Test
  void everyFileHasItsChecksum() throws IOException {
    try (Stream<Path> files = Files.list(FOLDER)) {
      assertThat(shell("sha256sum --check SHA256SUMS").lines())
          .hasSize(5)
          .containsExactlyInAnyOrderElementsOf(
              files
                  .map(file -> file.getFileName() + ": OK")
                  .filter(line -> !line.startsWith("SHA256SUMS"))
                  .toList());
    }
  }

  @Test
  void theBillOfMaterialsNamesExactlyTheJarsThatAreShipped() {
    JsonNode bill = new JsonMapper().readTree(FOLDER.resolve(NAME + ".cdx.json"));

    assertThat(bill.required("bomFormat").asString()).isEqualTo("CycloneDX");
    assertThat(bill.required("components"))
        .extracting(
            one ->
                one.required("name").asString() + "-" + one.required("version").asString() + ".jar")
        .containsExactlyInAnyOrderElementsOf(
            shell("tar -tzf " + NAME + "-portable.tar.gz")
                .lines()
                .map(entry -> entry.replaceFirst(".*/", ""))
                .filter(file -> file.endsWith(".jar") && !file.equals("plimsoll.jar"))
                .toList());
  }

  @Test
  @RealServers("helm")
  void theChartRunsTheImageOfThisVersion() {
    assertThat(
            Chart.helm(
                "",
                "template",
                "plimsoll",
                FOLDER.resolve(NAME + ".tgz"),
                "--kube-version=1.34.0",
                "--set=dashboard.enabled=true"))
        .contains(
            "image: \"plimsoll:" + VERSION + '"', "plimsoll_pool_requests", "poddisruptionbudgets");
  }

  /** There is no krew to run, so this takes its steps: it checks, unpacks, moves and links. */
  @Test
  void krewsManifestGivesAWorkingPlugin(@TempDir Path folder) throws IOException {
    JsonNode manifest = new YAMLMapper().readTree(FOLDER.resolve("plimsoll.yaml"));
    JsonNode platform = manifest.requiredAt("/spec/platforms/0");
    Path archive = FOLDER.resolve(platform.required("uri").asString().replaceFirst(".*/", ""));
    Machine machine = Machine.in(folder).withJava();

    assertThat(manifest.at("/spec/version").asString()).isEqualTo("v" + VERSION);
    assertThat(shell("sha256sum " + archive.getFileName()))
        .startsWith(platform.required("sha256").asString() + " ");
    assertThat(shell("tar -tvzf " + archive.getFileName()).lines())
        .as("krew refuses an archive with a link")
        .allMatch(entry -> entry.matches("[-d].*"));
    machine.administer("tar", "-xzf", archive);
    machine.administer(
        "sh",
        "-c",
        "mkdir store && mv "
            + platform.requiredAt("/files/0/from").asString()
            + " store/"
            + platform.requiredAt("/files/0/to").asString());
    Files.createSymbolicLink(
        folder.resolve("tools/kubectl-plimsoll"),
        folder.resolve("store").resolve(platform.required("bin").asString()));
    assertThat(machine.run("tools/kubectl-plimsoll", "version").quietly())
        .isEqualTo("plimsoll " + VERSION + "\n");
  }

  private static String shell(String command) {
    return Child.run(
        List.of("sh", "-c", "cd \"$0\" && " + command, FOLDER.toString()),
        "",
        Duration.ofMinutes(2));
  }
}
