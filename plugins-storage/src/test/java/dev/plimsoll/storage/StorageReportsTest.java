package dev.plimsoll.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.fixtures.Printed;
import dev.plimsoll.render.Format;
import dev.plimsoll.testkit.FakeStore;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Orders, filters and differences, over a store in memory. */
class StorageReportsTest {
  private final FakeStore store = new FakeStore();

  @TempDir Path folder;

  @BeforeEach
  void fill() {
    store.put("pods/a", 400);
    store.put("pods/b", 400);
    store.put("policies.example.com/a", 700);
    store.put("ingresses.networking.k8s.io/a", 1);
    store.put("ingresses.networking.k8s.io/b", 1);
    store.put("ingresses.networking.k8s.io/c", 1);
  }

  private Printed run(String line) {
    return Printed.by(Plimsoll.builder().plugin(store).plugin(new StoragePlugin()), line);
  }

  private Path save(String name, String line) {
    return Hosts.write(folder.resolve(name), run(line).as(Format.JSON));
  }

  @ParameterizedTest
  @CsvSource({
    "size, 800 700 3",
    ".objects, 3 800 700",
    "AVERAGE, 700 800 3",
    "keyBytes, 3 700 800",
    "resource, 3 800 700"
  })
  void anOrderIsNamedByItsFieldOrItsColumn(String order, String valueBytes) {
    assertThat(run("storage --sort-by=" + order).column("rows", "valueBytes"))
        .containsExactly(valueBytes.split(" "));
  }

  @ParameterizedTest
  @CsvSource({"historyBytes, needs --history", "writesPerSecond, needs --watch"})
  void anOrderByWhatWasNotMeasuredIsRefused(String order, String words) {
    assertThatThrownBy(() -> run("storage --sort-by=" + order)).hasMessageContaining(words);
  }

  @ParameterizedTest
  @CsvSource({
    "po, pods",
    "Pod, pods",
    "policy, policies.example.com",
    "policies.example, policies.example.com",
    "ingress, ingresses.networking.k8s.io"
  })
  void aResourceIsSpelledAsInKubectlAndLeavesTheTotals(String given, String resource) {
    Printed one = run("storage --resource=" + given);
    assertThat(one.column("rows", "resource")).containsExactly(resource);
    assertThat(one.json().at("/totals/valueBytes").asInt()).isEqualTo(1503);
  }

  @Test
  void aDiffHasTheRowsThatChangedWithTheLargestChangeFirst() {
    Path before = save("before.json", "storage");
    store.delete("policies.example.com/a");
    store.put("pods/a", 450);
    store.put("secrets/a", 200);
    Printed diff = run("storage diff " + before + " " + save("after.json", "storage"));
    assertThat(diff.column("rows", "resource"))
        .containsExactly("policies.example.com", "secrets", "pods");
    assertThat(diff.column("rows", "valueBytes")).containsExactly("-700", "200", "50");
    assertThat(diff.text()).contains("-450 B of values");
    assertThat(run("storage diff " + before + " " + before).text()).contains("No row changed");
  }

  @ParameterizedTest
  @CsvSource({
    "--top=1, '', lacks some rows",
    "--by=key, '', compare it with --by key",
    "'', --namespace=a, cannot divide"
  })
  void aSavedReportThatCannotAnswerIsRefused(String savedWith, String comparedWith, String words) {
    Path saved = save("saved.json", "storage " + savedWith);
    assertThatThrownBy(() -> run("storage diff " + saved + " " + saved + " " + comparedWith))
        .hasMessageContaining(words);
  }
}
