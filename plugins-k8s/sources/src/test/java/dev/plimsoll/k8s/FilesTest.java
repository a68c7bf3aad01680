package dev.plimsoll.k8s;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.base.Throwables;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class FilesTest {
  private static final String YAML =
      """
      apiVersion: v1
      kind: Pod
      metadata:
        name: a
        labels: {v: 1.10}
      spec: {note: "é🙂"}
      """;
  private static final String MEMBERS =
      "\"metadata\": {\"name\": \"a\", \"labels\": {\"v\": \"1.10\"}}, \"spec\": {\"note\":"
          + " \"é🙂\"}";
  private static final String JSON = "{\"apiVersion\": \"v1\", \"kind\": \"Pod\", " + MEMBERS + "}";

  @TempDir Path folder;

  private static List<KubeObject> pods(Plimsoll.Builder builder) {
    try (Plimsoll plimsoll = builder.start()) {
      return plimsoll.listers().lister(Kinds.POD, Projection.of("spec")).all();
    }
  }

  static Stream<String> sameFiles() {
    return Stream.of(
        YAML,
        JSON,
        "\uFEFF" + YAML.replace("\n", "\r\n"),
        "\uFEFF\t" + JSON.replace(", ", ",\r\n\t"),
        "# a comment\n---\n---\n# only a comment\n---\n" + YAML + "...\n---\n",
        YAML.replace("é", "superseded") + "---\n" + YAML,
        "apiVersion: kustomize.config.k8s.io/v1beta1\n"
            + "kind: Kustomization\n"
            + "---\n"
            + "apiVersion: x.io/v1\n"
            + "kind: Odd\n"
            + "items: [1]\n"
            + "metadata: {name: a}\n"
            + "---\n"
            + YAML,
        "{\"apiVersion\": \"v1\", \"items\": [" + JSON + "], \"kind\": \"List\"}",
        "{\"kind\": \"PodList\", \"apiVersion\": \"v1\", \"items\": [{" + MEMBERS + "}]}",
        "{\"items\": [{" + MEMBERS + "}], \"kind\": \"PodList\", \"apiVersion\": \"v1\"}",
        "[" + JSON + "]",
        "{\"items\": [" + JSON + "]}",
        "{\"kind\": \"list\", \"items\": [" + JSON + "]}",
        "```yaml\n" + YAML + "```\n",
        "```json\n" + JSON + "\n```\n",
        "\uFEFF" + YAML + "---\n\uFEFF" + YAML,
        "Pulled: registry.example/web:1\nDigest: sha256:00\n---\n" + YAML,
        "WARNING: a: b: c\ninstall.go:214: [debug] version: \"\"\n\n" + YAML,
        "Release \"web\" has been upgraded.\nNAME: web\nLAST DEPLOYED: Mon 10:00:00\n"
            + "COMPUTED VALUES:\nkind: x\n\nHOOKS:\n---\n"
            + YAML
            + "MANIFEST:\n---\n"
            + YAML
            + "\nNOTES:\nTry this: {{\n---\n"
            + YAML.replace("name: a", "name: example"),
        JSON + "\n" + JSON,
        JSON + "\n---\n" + JSON,
        "{apiVersion: v1, kind: Pod, x: &x {name: b, labels: {v: 1.10}}, metadata: {name: a, <<:"
            + " *x}, spec: {note: é🙂}}");
  }

  @ParameterizedTest
  @MethodSource("sameFiles")
  void everyWayOfSavingAnObjectGivesTheSame(String text) {
    assertThat(pods(Hosts.offline(folder, text)))
        .extracting(
            pod -> pod.ref().toString(), KubeObject::labels, pod -> pod.field("spec.note").text())
        .containsExactly(tuple("Pod default/a", Map.of("v", "1.10"), "é🙂"));
  }

  @Test
  void longTextIsWholeWhereverTheBufferEnds() {
    String note = "a🙂".repeat(100_000);
    assertThat(
            pods(Hosts.offline(folder, YAML.replace("é🙂", note))).get(0).field("spec.note").text())
        .isEqualTo(note);
  }

  static Stream<Arguments> brokenFiles() {
    String laughs =
        IntStream.range(1, 30)
            .mapToObj(n -> "a%d: &a%1$d [*a%d, *a%2$d, *a%2$d]".formatted(n, n - 1))
            .collect(joining(", ", "{a0: &a0 x, ", "}"));
    return Stream.of(
        Arguments.of(YAML + "data:\n  password: hunter2: x\n", ":8: bad YAML"),
        Arguments.of(YAML + "status:\n\tphase: hunter2\n", ":8: bad YAML"),
        Arguments.of(
            YAML + "data:\n  a: !hunter2!7\n", ":8: bad YAML: quote a value that starts with !"),
        Arguments.of(YAML + "data:\n  a: \"\\Uhunter22\"\n", ":8: bad YAML: between double quotes"),
        Arguments.of(YAML + "data:\n  a: \"\\UFFFFFFFF\"\n", ":8: bad YAML"),
        Arguments.of(YAML + "data:\n  hunter2: a\n  hunter2: b\n", ":9: a key is given twice"),
        Arguments.of("apiVersion: a/v1\nspec: {}\nkind: A\n  hunter2\n", ":1: this kind or"),
        Arguments.of(
            "age-encryption.org/v1\n-> X25519 hunter2\n", ":1: this is encrypted with age"),
        Arguments.of(YAML + YAML, ":7: apiVersion is given twice"),
        Arguments.of("kind: List\nitems:\n- kind: Pod\n  kind: Pod\n", ":4: kind is given twice"),
        Arguments.of(YAML + "---\nreplicas: 3\n", ":8: this is not a Kubernetes object"),
        Arguments.of(
            YAML.replace("name: a", "name: {{ .Release.Name }}"), ":4: a key is not plain text"),
        Arguments.of(YAML.replace("name: a", "nmae: a"), ":1: this Pod has no metadata.name"),
        Arguments.of(
            "{\"apiVersion\": \"v1\", \"kind\": \"Lsit\", \"items\": [" + JSON + "]}",
            ":1: this has items and no name"),
        Arguments.of(
            "{\"apiVersion\": \"v1\", \"items\": [" + JSON + "], \"kind\": \"List \"}",
            ":1: this has items and no name"),
        Arguments.of("NAME READY\nweb 1/1\n", ":1: this is not a Kubernetes object"),
        Arguments.of(
            "{\"items\": [\n" + JSON + ",\n" + JSON.substring(0, 30), ":3: the JSON ends too soon"),
        Arguments.of("{\"a\":\n hunter2}", ":2: bad JSON"),
        Arguments.of("a: " + "[".repeat(5000), ":1: values are nested over 200 deep"),
        Arguments.of("{\"a\":" + "[".repeat(20_000), ":1: values are nested over 10100 deep"),
        Arguments.of("{\"a\":" + "1".repeat(2000) + "}", ":1: a value is too long"),
        Arguments.of("// hunter2\n" + JSON, ":1: bad JSON at column 2; JSON allows no comments"),
        Arguments.of(YAML.replace("kind: Pod", "kind: pod"), ":1: write exactly"),
        Arguments.of(YAML.replace("kind: Pod", "kind: Pod."), ":1: this kind or apiVersion has"),
        Arguments.of(YAML.replace("name: a", "name: ''"), ":1: this Pod has no metadata.name"),
        Arguments.of(YAML.replace("  labels", "\u00A0 labels"), ":5: indent with plain spaces"),
        Arguments.of("{\"type\": \"added\", \"object\": " + JSON + "}", ":1: a watch event's type"),
        Arguments.of(
            JSON + "\n==== START logs for container c of pod n/a ====\nhunter2\n",
            ":3: a container's log has no end"),
        Arguments.of(laughs, ":1: aliases expand"));
  }

  @ParameterizedTest
  @MethodSource("brokenFiles")
  void aBrokenFileIsNamedWithItsLineAndNeverQuoted(String text, String message) {
    assertThatThrownBy(() -> pods(Hosts.offline(folder, text)))
        .hasMessageContaining("objects" + message)
        .hasMessageNotContaining("hunter2");
  }

  /** The value's letters are in no message of ours, so that even one of them would show. */
  @Test
  void noPunctuationInASecretGetsItQuoted() {
    Random random = new Random(21);
    String marks = "!!&*|>%@`\"\"'\\\\{}[],:#?-<= \t\n\nxuU";
    int refused = 0;
    for (int i = 0; i < 300; i++) {
      StringBuilder value = new StringBuilder();
      for (int parts = 1 + random.nextInt(6); parts > 0; parts--) {
        value.append(marks.charAt(random.nextInt(marks.length())));
        value.append(random.nextBoolean() ? "QZ" : "");
      }
      Throwable failure =
          catchThrowable(() -> pods(Hosts.offline(folder, YAML + "data:\n  a: " + value + "\n")));
      if (failure != null) {
        refused++;
        assertThat(Throwables.getCausalChain(failure))
            .as(value.toString())
            .noneMatch(
                cause -> cause.toString().replace(folder.toString(), "").matches("(?s).*[QZ].*"));
        assertThat(failure).hasMessageContaining("objects:");
      }
    }
    assertThat(refused).isGreaterThan(100);
  }

  @Test
  void aliasesAreLimitedByTheirTextAndAcrossDocuments() {
    String longText = YAML + "a: &a " + "x".repeat(1 << 20) + "\nb: [" + "*a,".repeat(40) + "]\n";
    String tenfold =
        IntStream.range(1, 6)
            .mapToObj(n -> "a%d: &a%1$d [%s]\n".formatted(n, ("*a" + (n - 1) + ",").repeat(9)))
            .collect(joining("", "---\n" + YAML + "a0: &a0 x\n", ""));
    assertThat(pods(Hosts.offline(folder, tenfold))).hasSize(1);
    for (String text : List.of(longText, tenfold.repeat(100))) {
      assertThatThrownBy(() -> pods(Hosts.offline(folder, text)))
          .hasMessageContaining("aliases expand to over 10 times the size of the input");
    }
  }

  @Test
  void aValueIsReadUpToItsLimitAndRefusedPastIt() {
    String longest = "x".repeat(16 << 20);
    assertThat(pods(Hosts.offline(folder, YAML + "status: " + longest))).hasSize(1);
    for (String value : List.of(longest + "x", "|\n" + " some words\n".repeat(2 << 20))) {
      assertThatThrownBy(() -> pods(Hosts.offline(folder, YAML + "status: " + value)))
          .hasMessageEndingWith("is over 16 Mi characters long");
    }
  }

  @Test
  void nothingIsAnErrorAndNoEmptyCluster() {
    assertThatThrownBy(() -> pods(Hosts.offline(folder, "# nothing\n")))
        .hasMessageStartingWith("there are no objects in");
  }

  @Test
  void aNamespaceFiltersAndIsGivenToObjectsWithNone() {
    String other = YAML.replace("name: a", "name: b\n  namespace: other");
    assertThat(
            pods(Hosts.offline(folder, other + "---\n" + YAML).set("kubernetes.namespace", "shop")))
        .extracting(pod -> pod.ref() + " line " + pod.origin().orElseThrow().line())
        .containsExactly("Pod shop/a line 9");
  }
}
