package dev.plimsoll.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The shapes of ownership that no controller makes. */
class OwnersDownTest {
  @TempDir Path folder;

  private static String object(String name, String... owners) {
    return "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, ownerReferences: [%s]}}\n"
        .formatted(
            name,
            Stream.of(owners)
                .map(owner -> "{apiVersion: v1, kind: ConfigMap, name: " + owner + "}")
                .collect(joining(", ")));
  }

  private Run down(String root, String objects, String format) throws IOException {
    Path file = Files.writeString(folder.resolve("objects.yaml"), objects);
    return Run.of("owners", "--down", "cm/" + root, "-f", file, "-o", format);
  }

  @Test
  void anObjectWithTwoOwnersStandsUnderBothAndIsExpandedOnce() throws IOException {
    String diamond =
        object("a")
            + object("b", "a")
            + object("c", "a")
            + object("d", "b", "c")
            + object("e", "d");
    assertThat(down("a", diamond, "json").json().get("dependents").findValuesAsString("name"))
        .containsExactly("b", "d", "e", "c", "d");
  }

  @Test
  void aCycleEndsAndIsNamed() throws IOException {
    Run run = down("a", object("a", "b") + object("b", "a"), "json");
    assertThat(run.json().get("dependents").findValuesAsString("name")).containsExactly("b", "a");
    assertThat(run.column("reasons", "code")).containsExactly("OwnerCycle");
  }

  @Test
  void aNamesakeInAnotherNamespaceOwnsNothingHere() throws IOException {
    String elsewhere = object("b", "a").replace("name: b", "name: b, namespace: other");
    Run run = down("a", object("a") + elsewhere, "json");
    assertThat(run.column("dependents", "name")).isEmpty();
    assertThat(run.err()).contains("only the files were searched");
  }

  @Test
  void aChainPastTheLimitIsCutAndSaysSo() throws IOException {
    String chain =
        IntStream.range(0, 500).mapToObj(n -> object("c" + n, "c" + (n - 1))).collect(joining());
    JsonNode tree = down("c0", chain, "json").json();
    assertThat(tree.get("dependents").findValuesAsString("name")).hasSize(100);
    assertThat(tree.get("complete").asBoolean()).isFalse();
    assertThat(down("c0", chain, "yaml").out()).contains("c100");
  }
}
