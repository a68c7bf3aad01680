package dev.plimsoll.k8s;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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
        Arguments.of(YAML + YAML, ":7: apiVersion is given twice"),
        Arguments.of("kind: List\nitems:\n- kind: Pod\n  kind: Pod\n", ":4: kind is given twice"),
        Arguments.of(YAML + "---\nreplicas: 3\n", ":8: this is not a Kubernetes object"),
        Arguments.of(
            YAML.replace("name: a", "name: {{ .Release.Name }}"), ":4: a key is not plain text"),
        Arguments.of(YAML.replace("name: a", "nmae: a"), ":1: this Pod has no metadata.name"),
        Arguments.of("NAME READY\nweb 1/1\n", ":1: this is not a Kubernetes object"),
        Arguments.of(
            "{\"items\": [\n" + JSON + ",\n" + JSON.substring(0, 30), ":3: the JSON ends too soon"),
        Arguments.of("{\"a\":\n hunter2}", ":2: bad JSON"),
        Arguments.of("a: " + "[".repeat(5000), ":1: values are nested over 200 deep"),
        Arguments.of(laughs, ":1: aliases expand"));
  }

  @ParameterizedTest
  @MethodSource("brokenFiles")
  void aBrokenFileIsNamedWithItsLineAndNeverQuoted(String text, String message) {
    assertThatThrownBy(() -> pods(Hosts.offline(folder, text)))
        .hasMessageContaining("objects" + message)
        .hasMessageNotContaining("hunter2");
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

  @Test
  void aDefinitionsDefaultsApplyAndItsAbsenceIsSaid() {
    String object =
        "---\n{apiVersion: example.com/v1, kind: Fleet, metadata: {name: a}, spec: {}}\n";
    String definition =
        Hosts.crd(
                "Fleet",
                "Namespaced",
                "name: v1, subresources: {scale: {specReplicasPath: .spec.n, statusReplicasPath:"
                    + " .status.n}}")
            .replace(
                "type: object,",
                "type: object, properties: {spec: {properties: {n: {default: 4}}}},");
    ReplicasOf question =
        new ReplicasOf(new ObjectRef("example.com/v1", "Fleet", "default", "a", ""));
    try (Plimsoll plimsoll = Hosts.offline(folder, object + definition).start()) {
      assertThat(plimsoll.resolve(question).answer().orElseThrow().replicas()).isEqualTo(4);
    }
    try (Plimsoll plimsoll = Hosts.offline(folder, object).start()) {
      assertThat(Hosts.codes(plimsoll.resolve(question)))
          .containsExactly(ReplicasOf.DEFINITION_MISSING);
    }
  }
}
