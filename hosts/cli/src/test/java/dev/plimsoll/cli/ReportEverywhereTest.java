package dev.plimsoll.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.Browser;
import dev.plimsoll.testkit.tools.Jar;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One declaration, on every host: the built-in reports, and the example plugin's. */
@Tag("slow")
class ReportEverywhereTest {
  @TempDir static Path folder;
  private static SampleFiles sample;
  private static Path plugin;
  private static Served served;

  @BeforeAll
  static void serve() throws IOException {
    sample = SampleFiles.unpack(folder);
    plugin =
        Jar.of(Path.of("../../examples/plugin/target/classes"))
            .writeTo(folder.resolve("example.jar"));
    served =
        new Served(
            Map.of(), "--snapshot", sample.snapshot(), "-f", sample.dump(), "--plugin-dir", plugin);
  }

  @AfterAll
  static void stop() {
    served.close();
  }

  private static Run podBytes(String flags) {
    return Run.line(
        Map.of(),
        "--plugin-dir %s pod-bytes --snapshot %s -f %s %s"
            .formatted(plugin, sample.snapshot(), sample.dump(), flags));
  }

  /** A server has read more types than one command, and has rates that a command lacks. */
  private static JsonNode particular(JsonNode document) {
    ObjectNode copy = (ObjectNode) document.deepCopy();
    copy.remove(List.of("sources", "time", "membersTime", "busiestKeys"));
    copy.findParents("writesPerSecond")
        .forEach(
            row -> ((ObjectNode) row).remove(List.of("writesPerSecond", "writtenBytesPerSecond")));
    return copy;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "storage?by=key&namespace=shop&sortBy=historyBytes&top=3 | storage --by key -n shop"
            + " --sort-by historyBytes --top 3 --snapshot DB",
        "storage?by=writer&resource=cm | storage --by writer --resource cm --snapshot DB",
        "storage/waste?keep=5 | storage waste --keep 5 --snapshot DB",
        "nodes?pods&sortBy=memory | nodes --pods --sort-by memory -f DUMP",
        "capacity?by=workload&withVpa | capacity --by workload --with-vpa -f DUMP",
        "capacity?without=node-a | capacity --without node-a -f DUMP",
        "capacity/pending | capacity pending -f DUMP",
        "plan?survive=node&headroom=10 | plan --survive node --headroom 10 -f DUMP",
        "vpa/savings | vpa savings -f DUMP",
        "check | check --fail-on never --snapshot DB -f DUMP",
        "replicas?object=deploy,sts&pods=true | replicas deploy,sts --pods -f DUMP",
        "vpa/explain?namespace=shop | vpa explain -n shop -f DUMP",
        "vpa/audit | vpa audit --fail-on never -f DUMP",
        "pod-bytes?sortBy=name | pod-bytes --sort-by name --snapshot DB -f DUMP"
      })
  void theApiAnswersAsTheCommandLineDoes(String route, String command) throws IOException {
    String line =
        command
            .replace("DB", sample.snapshot().toString())
            .replace("DUMP", sample.dump().toString());
    assertThat(particular(served.api(route)))
        .isEqualTo(particular(Run.line(Map.of(), line + " -o json --plugin-dir " + plugin).json()));
  }

  @Test
  void theExampleJoinsStorageWithOwners() {
    JsonNode rows = podBytes("-o json").json().get("rows");
    JsonNode stored =
        Run.of(
                "storage",
                "--snapshot",
                sample.snapshot(),
                "--resource",
                "po",
                "--by",
                "owner",
                "-o",
                "json")
            .json()
            .get("rows");
    assertThat(rows.valueStream().map(row -> row.get("name").asString() + " " + row.get("bytes")))
        .hasSizeGreaterThan(3)
        .containsExactlyInAnyOrderElementsOf(
            stored
                .valueStream()
                .map(row -> row.at("/owner/name").asString() + " " + row.get("valueBytes"))
                .toList());
    assertThat(podBytes("--help").out())
        .contains("--sort-by", "--snapshot", "plimsoll pod-bytes --top 5");
    assertThat(
            Run.of("plugins", "--plugin-dir", plugin, "-o", "json")
                .json()
                .findValues("reports")
                .toString())
        .contains("[\"pod-bytes\"]");
  }

  @Test
  void itsGaugeIsScraped() throws IOException {
    JsonNode largest = podBytes("-o json").json().at("/rows/0");
    assertThat(served.get("metrics", "/metrics"))
        .contains(
            "example_pod_bytes{kind=%s,name=%s,namespace=%s} %s.0"
                .formatted(
                    largest.get("kind"),
                    largest.get("name"),
                    largest.get("namespace"),
                    largest.get("bytes")),
            "plimsoll_report_complete{report=\"pod-bytes\"} 1.0");
  }

  @Test
  @RealServers("chromium")
  void itsOwnViewIsOnThePageAndSoIsItsTableToSortAndSearch() {
    List<String> names = podBytes("-o json --sort-by name").column("rows", "name");
    try (Browser browser = Browser.start()) {
      browser
          .open(served.url("http"))
          .sees("Whose pods fill etcd?", "1–3 of " + names.size() + " workloads");
      browser
          .click("Pod bytes")
          .sees("Deployment shop/checkout 3 ")
          .click("shop/checkout")
          .sees("Wanted 3");
      assertThat(browser.errors()).isEmpty();

      browser
          .open(served.url("http") + "/#view=report&report=pod-bytes")
          .sees(names.size() + " rows", " KiB");
      for (String first : List.of(names.get(0), names.get(names.size() - 1))) {
        browser
            .click("NAME")
            .until(
                first + " to come first",
                () ->
                    browser
                        .evaluate("document.querySelector('tbody tr').innerText")
                        .asString()
                        .contains(first));
      }
      browser
          .click("Filter rows")
          .type(" CHECKOUT")
          .until("one row", () -> browser.text().matches(".* checkout .* 1 row"));
    }
  }
}
