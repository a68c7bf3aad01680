package dev.plimsoll.k8s.workloads;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.api.k8s.Replicas;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.fixtures.Printed;
import dev.plimsoll.fixtures.Scenes;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Resolution;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkloadReportsTest {
  @TempDir Path folder;

  @Test
  void kindsOfOneNameAreToldApartByTheirGroups() {
    Printed run =
        run("replicas", workload("apps/v1", "StatefulSet"), workload("x.io/v1", "StatefulSet"));
    assertThat(run.text()).contains("StatefulSet.apps ", "StatefulSet.x.io ");
  }

  @ParameterizedTest
  @CsvSource({"apps.openshift.io/v1, DeploymentConfig", "extensions/v1beta1, Deployment"})
  void aWorkloadThatNeverHadADefinitionNeedsNone(String version, String kind) {
    assertThat(run("replicas", workload(version, kind)).column("workloads", "replicas"))
        .containsExactly("2");
  }

  private static String workload(String version, String kind) {
    return "{apiVersion: %s, kind: %s, metadata: {name: web}, spec: {replicas: 2}}"
        .formatted(version, kind);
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

  /** {@link WorkloadsTest} has the API server confirm each of these causes. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "v1 | spec: {n: 0} | 0",
        "v1 | spec: {} | ScaleUnreadable",
        "v1 | spec: {n: many} | WrongType",
        "v2 | spec: {n: 3} | NotScalable"
      })
  void aCustomKindHasTheReplicasThatItsVersionsScaleNames(
      String version, String spec, String expected) {
    String objects =
        Hosts.crd(
                "Fleet",
                "Namespaced",
                "name: v1, subresources: {scale: {specReplicasPath: .spec.n, statusReplicasPath:"
                    + " .status.n}}",
                "name: v2")
            + Scenes.object("example.com/" + version, "Fleet", "name: a", spec);
    try (Plimsoll plimsoll = Hosts.offline(folder, objects).start()) {
      Resolution<Replicas> scale =
          plimsoll.resolve(
              new ReplicasOf(new ObjectRef("example.com/" + version, "Fleet", "default", "a", "")));
      assertThat(
              scale
                  .answer()
                  .map(found -> List.of(String.valueOf(found.replicas())))
                  .orElse(Hosts.codes(scale)))
          .containsExactly(expected);
    }
  }

  @Test
  void ownersGoFromTheNearestToTheTopmost() {
    assertThat(run("owners pod/a", Scenes.web("")).text())
        .containsSubsequence("web-1", "Deployment");
    assertThat(run("owners pod/a", Scenes.web("")).isComplete()).isTrue();
    assertThat(run("owners pod/a", Scenes.pod("a", "")).isComplete()).isFalse();
  }

  private Printed run(String line, String... documents) {
    return Printed.by(Hosts.offline(folder, String.join("\n---\n", documents)), line);
  }
}
