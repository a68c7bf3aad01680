package dev.plimsoll.k8s.workloads;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.fixtures.Printed;
import dev.plimsoll.render.Format;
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

  private Printed down(String root, String objects) {
    return Printed.by(Hosts.offline(folder, objects), "owners --down cm/" + root);
  }

  @Test
  void anObjectWithTwoOwnersStandsUnderBothAndIsExpandedOnce() {
    String diamond =
        object("a")
            + object("b", "a")
            + object("c", "a")
            + object("d", "b", "c")
            + object("e", "d");
    assertThat(down("a", diamond).json().get("dependents").findValuesAsString("name"))
        .containsExactly("b", "d", "e", "c", "d");
  }

  @Test
  void aCycleEndsAndIsNamed() {
    Printed run = down("a", object("a", "b") + object("b", "a"));
    assertThat(run.json().get("dependents").findValuesAsString("name")).containsExactly("b", "a");
    assertThat(run.column("reasons", "code")).containsExactly("OwnerCycle");
  }

  @Test
  void aNamesakeInAnotherNamespaceOwnsNothingHere() {
    String elsewhere = object("b", "a").replace("name: b", "name: b, namespace: other");
    Printed run = down("a", object("a") + elsewhere);
    assertThat(run.column("dependents", "name")).isEmpty();
    assertThat(run.warnings()).contains("only the files were searched");
  }

  @Test
  void aChainPastTheLimitIsCutAndSaysSo() {
    String chain =
        IntStream.range(0, 500).mapToObj(n -> object("c" + n, "c" + (n - 1))).collect(joining());
    JsonNode tree = down("c0", chain).json();
    assertThat(tree.get("dependents").findValuesAsString("name")).hasSize(100);
    assertThat(tree.get("complete").asBoolean()).isFalse();
    assertThat(down("c0", chain).as(Format.YAML)).contains("c100");
  }
}
