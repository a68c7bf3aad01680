package dev.plimsoll.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Maps;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StorageSource;
import dev.plimsoll.spi.storage.StoredValue;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.Scratch;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Reads what a real API server has stored, from its etcd and from a snapshot of that. */
@RealServers({"etcd", "etcdctl", "kube-apiserver", "kubectl"})
class ValuesTest {
  private static final String ENCRYPTION =
      """
      apiVersion: apiserver.config.k8s.io/v1
      kind: EncryptionConfiguration
      resources:
      - resources: [secrets]
        providers: [{aescbc: {keys: [{name: test, secret: AAAAAAAAAAAAAAAAAAAAAA==}]}}]
      """;

  private record Seen(
      StoredValue.Form form, int bytes, Value object, Map<String, Integer> fieldBytes) {}

  @TempDir static Path folder;
  private static Etcd etcd;
  private static String configMapVersion;

  @BeforeAll
  static void store(Etcd given) throws IOException {
    etcd = given;
    Path encryption = Files.writeString(folder.resolve("encryption"), ENCRYPTION);
    try (ApiServer api =
        ApiServer.start(
            etcd,
            "--encryption-provider-config=" + encryption,
            "--feature-gates=CBORServingAndStorage=true")) {
      api.apply(
          """
          {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: widgets.example.com},
           spec: {group: example.com, scope: Namespaced, names: {plural: widgets, kind: Widget},
                  versions: [{name: v1, served: true, storage: true,
                              schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
          """);
      api.kubectl("wait", "--for=condition=Established", "crd", "--all");
      api.apply(
          """
          {apiVersion: v1, kind: List, items: [
            {apiVersion: example.com/v1, kind: Widget, metadata: {name: a, labels: {app: web}}, spec: {text: é, sizes: [1, 2.5]}},
            {apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {password: hunter2}},
            {apiVersion: v1, kind: ConfigMap, metadata: {name: gone}},
            {apiVersion: v1, kind: ConfigMap, metadata: {name: a, annotations: {note: b}}, data: {text: old}}]}
          """);
      api.send("DELETE", "/api/v1/namespaces/default/configmaps/gone", "");
      api.send(
          "PATCH",
          "/api/v1/namespaces/default/configmaps/a?fieldManager=editor",
          "{\"data\": {\"text\": \"" + "x".repeat(100_000) + "\"}}");
      configMapVersion =
          api.kubectl("get", "configmap/a", "-o", "jsonpath={.metadata.resourceVersion}").strip();
    }
    etcd.put("/registry/pods/default/damaged", 100);
    etcd.put("/registry/pods/default/empty", 0);
    etcd.etcdctl("snapshot", "save", folder.resolve("snapshot").toString());
  }

  static List<Map<String, String>> sources() {
    return List.of(
        Map.of("etcd.endpoints", etcd.endpoint()),
        Map.of("etcd.snapshot", folder.resolve("snapshot").toString()));
  }

  private static StorageSource source(Map<String, String> given) {
    Settings settings =
        new Settings() {
          @Override
          public <T> Optional<T> find(Setting<T> setting) {
            return Optional.ofNullable(given.get(setting.name()))
                .or(setting::defaultText)
                .map(setting::parse);
          }
        };
    return new EtcdPlugin()
        .storageStats().stream()
            .flatMap(provider -> provider.source(settings).stream())
            .findFirst()
            .orElseThrow();
  }

  private static Map<String, Seen> read(Map<String, String> settings, Predicate<KeyPlace> wanted) {
    Map<String, Seen> seen = new HashMap<>();
    try (StorageSource source = source(settings)) {
      Map<String, PlimsollException> leftOut =
          source.readValues(
              wanted,
              Projection.of("kind", "metadata", "spec", "data"),
              value ->
                  assertThat(
                          seen.put(
                              new String(value.key(), UTF_8),
                              new Seen(
                                  value.form(),
                                  value.valueBytes(),
                                  value.object(),
                                  value.fieldBytes())))
                      .isNull());
      assertThat(leftOut).isEmpty();
    }
    return seen;
  }

  @ParameterizedTest
  @MethodSource("sources")
  void everyCurrentValueComesOnceWithItsSize(Map<String, String> settings) {
    Map<String, Seen> seen = read(settings, place -> true);

    assertThat(Maps.transformValues(seen, Seen::bytes)).isEqualTo(etcd.sizes());
    assertThat(
            Maps.filterValues(
                Maps.transformValues(seen, Seen::form), form -> form != StoredValue.Form.OBJECT))
        .isEqualTo(
            Map.of(
                "/registry/secrets/default/a", StoredValue.Form.ENCRYPTED,
                "/registry/pods/default/damaged", StoredValue.Form.UNDECODABLE,
                "/registry/pods/default/empty", StoredValue.Form.UNDECODABLE));
    assertThat(seen.values())
        .filteredOn(value -> value.form == StoredValue.Form.OBJECT)
        .allSatisfy(
            value ->
                assertThat(value.fieldBytes.values().stream().mapToInt(bytes -> bytes).sum())
                    .isBetween(value.bytes - 100, value.bytes));
  }

  @ParameterizedTest
  @MethodSource("sources")
  void protobufIsDecodedAtItsLastRevision(Map<String, String> settings) {
    Map<String, Seen> seen = read(settings, KeyPlace.of("configmaps", "default")::equals);

    assertThat(seen).containsOnlyKeys("/registry/configmaps/default/a");
    Seen map = seen.get("/registry/configmaps/default/a");
    assertThat(map.object.get("kind").text()).isEqualTo("ConfigMap");
    assertThat(map.object.at("data.text").text()).hasSize(100_000);
    assertThat(map.object.at("metadata.resourceVersion").text()).isEqualTo(configMapVersion);
    assertThat(map.object.at("metadata.managedFields").elements())
        .extracting(entry -> entry.get("manager").text())
        .containsExactly("kubectl", "editor");
    assertThat(map.fieldBytes)
        .containsOnlyKeys("data", "metadata", "metadata.annotations", "metadata.managedFields");
    assertThat(map.fieldBytes.get("data")).isBetween(100_000, 100_020);
  }

  @ParameterizedTest
  @MethodSource("sources")
  void cborAndJsonAreDecoded(Map<String, String> settings) {
    Map<String, Seen> seen =
        read(
            settings,
            place -> place.resource().matches("(widgets|customresourcedefinitions)\\..*"));

    String key = "/registry/example.com/widgets/default/a";
    assertThat(etcd.etcdctl("get", key, "--hex", "--print-value-only"))
        .startsWith("\\xd9\\xd9\\xf7");
    assertThat(seen.get(key).object.get("spec").json())
        .hasValue(Map.of("text", "é", "sizes", List.of(1, new BigDecimal("2.5"))));
    assertThat(seen.get(key).fieldBytes)
        .containsOnlyKeys(
            "apiVersion", "kind", "metadata", "metadata.labels", "metadata.managedFields", "spec")
        // The map and each of the three strings have a header of one byte.
        .containsEntry("metadata.labels", "labelsappweb".length() + 4);
    assertThat(
            seen.get("/registry/apiextensions.k8s.io/customresourcedefinitions/widgets.example.com")
                .object
                .at("spec.names.kind")
                .text())
        .isEqualTo("Widget");
  }

  @Test
  void aMemberThatIsDownIsPassedOver() {
    String down = "http://127.0.0.1:" + Scratch.freePort();

    assertThat(read(Map.of("etcd.endpoints", down + "," + etcd.endpoint()), place -> true))
        .hasSameSizeAs(etcd.sizes());
    assertThatThrownBy(() -> read(Map.of("etcd.endpoints", down), place -> true))
        .isInstanceOf(PlimsollException.class);
  }

  @Test
  void aFileThatIsNoSnapshotIsRefused() {
    assertThatThrownBy(
            () ->
                read(
                    Map.of("etcd.snapshot", folder.resolve("encryption").toString()),
                    place -> true))
        .isInstanceOfSatisfying(
            PlimsollException.class,
            e -> assertThat(e.code()).isEqualTo(PlimsollException.Code.INVALID_INPUT));
  }
}
