package dev.plimsoll.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** What the release 366ee20 wrote. The files were made by it, and are never to be changed. */
class ReleasedFilesTest {
  private static final Path SAVED = Path.of("src/test/resources/366ee20");

  @ParameterizedTest
  @CsvSource({
    "resource, pods, 2900",
    "namespace, shop, 2900",
    "key, /registry/pods/shop/web, 2900"
  })
  void itsSavedReportsOpen(String by, String row, String growth) {
    Run run =
        Run.of(
            "storage",
            "diff",
            "--by",
            by,
            SAVED.resolve("old-" + by + ".json"),
            SAVED.resolve("new-" + by + ".json"),
            "-o",
            "json");
    assertThat(run.column("rows", by)).containsExactly(row);
    assertThat(run.column("rows", "valueBytes")).containsExactly(growth);
    assertThat(run.json().at("/old/totals/objects").asInt()).isEqualTo(3);
  }

  @Test
  void aFileWithEachOfItsSettingsOpens() {
    assertThat(Run.of("plugins", "--config", SAVED.resolve("settings.yaml")).status()).isZero();
  }

  @Test
  void everyFieldOfItsJsonIsStillThereWithItsType() throws IOException {
    Set<String> today = new TreeSet<>();
    addFields("", Run.of("demo", "-o", "json").json(), today);
    assertThat(today).containsAll(Files.readAllLines(SAVED.resolve("demo-fields.txt")));
  }

  private static void addFields(String path, JsonNode node, Set<String> fields) {
    if (node.isObject()) {
      node.properties()
          .forEach(member -> addFields(path + "." + member.getKey(), member.getValue(), fields));
    } else if (node.isArray()) {
      node.forEach(element -> addFields(path + "[]", element, fields));
    } else {
      fields.add(path + " " + node.getNodeType().name().toLowerCase(Locale.ROOT));
    }
  }
}
