package dev.plimsoll.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.Browser;
import dev.plimsoll.testkit.tools.Jar;
import dev.plimsoll.toolkit.Feature;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An install that lacks one feature's jar, in a JVM of its own. */
@Tag("slow")
class WithoutAFeatureTest {
  private static String classPathWithout(String feature) {
    Class<?> plugin = feature(feature).getClass();
    Path jar =
        Path.of(URI.create(plugin.getProtectionDomain().getCodeSource().getLocation().toString()));
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> !Path.of(entry).equals(jar))
        .collect(joining(File.pathSeparator));
  }

  @ParameterizedTest
  @CsvSource({
    "kubernetes-vpa, storage storageByNamespace storageByKey storageByFamily storageWaste nodes"
        + " replicas owners plan",
    "kubernetes-nodes, storage storageByNamespace storageByKey storageByFamily storageWaste"
        + " replicas owners vpaExplain vpaAudit vpaSavings plan",
    "plimsoll-storage, nodes replicas owners vpaExplain vpaAudit vpaSavings plan"
  })
  void theDemoRunsEveryOtherCommand(String feature, String stops) throws Exception {
    ProcessBuilder command =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-cp",
            classPathWithout(feature),
            Main.class.getName(),
            "demo",
            "-o",
            "json");
    command.environment().clear();
    Process demo = command.start();
    String out = new String(demo.getInputStream().readAllBytes(), UTF_8);

    assertThat(demo.errorReader().lines()).isEmpty();
    assertThat(demo.waitFor()).isZero();
    JsonNode json = new JsonMapper().readTree(out);
    assertThat(json.get("complete").asBoolean()).isTrue();
    assertThat(String.join(" ", json.propertyNames()))
        .isEqualTo("complete sources cluster check " + stops);
  }

  @Test
  @RealServers("chromium")
  void thePageDoesWithoutVpaAndWithoutAPluginsMissingScript(@TempDir Path folder)
      throws IOException {
    SampleFiles sample = SampleFiles.unpack(folder);
    Path broken =
        Jar.of(Path.of("../../examples/plugin/target/classes"))
            .without("com/example/podbytes/page")
            .writeTo(folder.resolve("example.jar"));
    try (Served served =
            new Served(
                classPathWithout("kubernetes-vpa"),
                Map.of(),
                "--snapshot",
                sample.snapshot(),
                "-f",
                sample.dump(),
                "--usage",
                "declared",
                "--plugin-dir",
                broken);
        Browser browser = Browser.start()) {
      assertThat(served.api("status").get("parts").valueStream().map(JsonNode::asString))
          .containsExactlyInAnyOrder("broker", "check", "nodes", "storage", "pod-bytes");
      assertThat(served.get("metrics", "/metrics"))
          .contains("plimsoll_node_pods")
          .doesNotContain("vpa");

      browser
          .open(served.url("http"))
          .sees(
              "Overview Check Storage Waste Nodes Capacity Pending pods Drain Plan Workloads"
                  + " pod-bytes",
              "Pool general",
              "failed: ./views/pod-bytes/main.js");
      browser.click("Capacity").sees("CPU requested");
      assertThat(browser.text()).doesNotContain("VPA");
      browser.click("Workloads").click("shop/checkout").sees("Wanted 3", "3 pods", "Counted under");
      assertThat(browser.text()).doesNotContain("VPA");
    }
  }

  @Test
  void aReportWhoseQuestionNobodyAnswersIsNotOffered() {
    Plugin capacity = feature("kubernetes-capacity");
    Plimsoll.Builder alone = Plimsoll.builder().plugin(capacity);
    try (Plimsoll without = alone.start();
        Plimsoll with = Plimsoll.builder().discoverPlugins().start()) {
      assertThat(without.reports().named("capacity")).isEmpty();
      assertThat(without.reports().views())
          .extracting(view -> view.report().name())
          .containsExactly("storage");
      assertThat(with.reports().named("capacity")).isPresent();
    }
  }

  private static Plugin feature(String name) {
    return Feature.installed().stream()
        .filter(one -> one.name().equals(name))
        .findFirst()
        .orElseThrow();
  }
}
