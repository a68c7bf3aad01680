package dev.plimsoll.k8s.workloads;

import static dev.plimsoll.fixtures.Hosts.codes;
import static dev.plimsoll.fixtures.Hosts.crd;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.api.k8s.OwnersOf;
import dev.plimsoll.api.k8s.PodsOf;
import dev.plimsoll.api.k8s.Replicas;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.RealServers;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each answer is taken three ways: live, from a dump, and from the manifests as written. */
@RealServers({"etcd", "kube-apiserver", "kubectl"})
class WorkloadsTest {
  private static final String DEFINITIONS =
      crd(
              "Fleet",
              "Namespaced",
              "name: v2, subresources: {scale: {specReplicasPath: .spec.size.wanted,"
                  + " statusReplicasPath: .status.have, labelSelectorPath: .spec.pods}}",
              "name: v1, subresources: {scale: {specReplicasPath: .spec.count, statusReplicasPath:"
                  + " .status.count}}",
              "name: v1alpha1")
          + crd(
              "Pool",
              "Cluster",
              "name: v1, subresources: {scale: {specReplicasPath: .spec.count, statusReplicasPath:"
                  + " .status.count}}")
          + crd("Note", "Namespaced", "name: v1");
  private static final String OBJECTS =
      """
      apiVersion: v1
      kind: List
      items:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector:
            matchLabels: {app: web}
            matchExpressions:
            - {key: tier, operator: NotIn, values: [z, b]}
            - {key: canary, operator: DoesNotExist}
            - {key: app, operator: In, values: [web]}
          template: &template
            metadata: {labels: {app: web}}
            spec: &spec {containers: [{name: a, image: a}]}
      - {apiVersion: v1, kind: ReplicationController, metadata: {name: web}, spec: {replicas: 0, template: *template}}
      - {apiVersion: apps/v1, kind: DaemonSet, metadata: {name: web}, spec: {selector: {matchLabels: {app: web}}, template: *template}}
      - {apiVersion: v1, kind: Pod, metadata: {name: web, labels: {app: web}}, spec: *spec}
      - {apiVersion: v1, kind: Pod, metadata: {name: canary, labels: {app: web, canary: "1"}}, spec: *spec}
      - {apiVersion: v1, kind: Pod, metadata: {name: elsewhere, namespace: kube-public, labels: {app: web}}, spec: *spec}
      - {apiVersion: example.com/v1, kind: Fleet, metadata: {name: big}, spec: {size: {wanted: 7}, count: 3, pods: canary}, status: {have: 6}}
      - {apiVersion: example.com/v2, kind: Fleet, metadata: {name: zero}, spec: {size: {wanted: 0}}}
      - {apiVersion: example.com/v2, kind: Fleet, metadata: {name: unset}, spec: {}}
      - {apiVersion: example.com/v1alpha1, kind: Fleet, metadata: {name: wrong}, spec: {size: {wanted: many}}}
      - {apiVersion: example.com/v1, kind: Pool, metadata: {name: pool}, spec: {count: 2}}
      - {apiVersion: example.com/v1, kind: Note, metadata: {name: text}, spec: {selector: "app=web,!canary"}}
      - {apiVersion: example.com/v1, kind: Note, metadata: {name: empty}, spec: {selector: {}}}
      """;

  private static ApiServer api;
  private static List<Plimsoll> hosts;

  @BeforeAll
  static void fill(ApiServer server, @TempDir Path dumped, @TempDir Path written) {
    api = server;
    Hosts.define(api, DEFINITIONS);
    api.apply(OBJECTS);
    hosts =
        List.of(
            Hosts.live(api.kubeconfig()).start(),
            Hosts.offline(
                    dumped,
                    api.kubectl(
                        "get", "crd,deploy,rc,ds,pods,fleets,pools,notes", "-A", "-o", "json"))
                .start(),
            Hosts.offline(written, OBJECTS + DEFINITIONS).start());
    hosts.forEach(host -> assertThat(host.listers().types()).isNotEmpty());
  }

  @AfterAll
  static void close() {
    hosts.forEach(Plimsoll::close);
  }

  private static ObjectRef ref(String apiVersion, String kind, String name) {
    return new ObjectRef(apiVersion, kind, "default", name, "");
  }

  @ParameterizedTest
  @CsvSource({
    "apps/v1, Deployment, web, /apis/apps/v1/namespaces/default/deployments",
    "v1, ReplicationController, web, /api/v1/namespaces/default/replicationcontrollers",
    "example.com/v2, Fleet, big, /apis/example.com/v2/namespaces/default/fleets",
    "example.com/v1, Fleet, big, /apis/example.com/v1/namespaces/default/fleets",
    "example.com/v2, Fleet, zero, /apis/example.com/v2/namespaces/default/fleets",
    "example.com/v1, Pool, pool, /apis/example.com/v1/pools"
  })
  void replicasAreWhatTheServersScaleSays(
      String apiVersion, String kind, String name, String path) {
    Value scale = Hosts.json(api.get(path + "/" + name + "/scale"));
    assertThat(hosts)
        .allSatisfy(
            host ->
                assertThat(
                        host.resolve(new ReplicasOf(ref(apiVersion, kind, name)))
                            .answer()
                            .orElseThrow())
                    .extracting(Replicas::replicas, Replicas::statusReplicas, Replicas::selector)
                    .containsExactly(
                        (int) scale.at("spec.replicas").integer().orElse(0),
                        (int) scale.at("status.replicas").integer().orElse(0),
                        scale.at("status.selector").text()));
  }

  @ParameterizedTest
  @CsvSource({
    "example.com/v2, Fleet, unset, ScaleUnreadable, 500",
    "example.com/v2, Fleet, wrong, WrongType, 500",
    "example.com/v2, Fleet, absent, NotFound, 404",
    "example.com/v1alpha1, Fleet, big, NotScalable, 404",
    "example.com/v1, Note, text, NotScalable, 404",
    "apps/v1, DaemonSet, web, NotScalable, 404"
  })
  void whereTheServerFailsEachCauseHasItsOwnCode(
      String apiVersion, String kind, String name, String code, String status) {
    assertThatThrownBy(
            () ->
                api.get(
                    "/apis/%s/namespaces/default/%ss/%s/scale"
                        .formatted(apiVersion, kind.toLowerCase(Locale.ROOT), name)))
        .hasMessageContaining(": " + status);
    assertThat(hosts)
        .allSatisfy(
            host ->
                assertThat(codes(host.resolve(new ReplicasOf(ref(apiVersion, kind, name)))))
                    .containsExactly(code));
  }

  @ParameterizedTest
  @CsvSource({
    "apps/v1, Deployment, web, web",
    "v1, ReplicationController, web, canary web",
    "example.com/v2, Fleet, big, canary",
    "example.com/v1, Note, text, web",
    "example.com/v1, Note, empty, NoSelector"
  })
  void podsComeFromAnyFormOfSelector(String apiVersion, String kind, String name, String expected) {
    assertThat(hosts)
        .extracting(host -> host.resolve(new PodsOf(ref(apiVersion, kind, name))))
        .extracting(
            pods ->
                String.join(
                    " ",
                    pods.answer()
                        .map(refs -> refs.stream().map(ObjectRef::name).toList())
                        .orElse(codes(pods))))
        .containsOnly(expected);
  }

  @Test
  void aUserWhoMayNotReadDefinitionsStillGetsReplicas() {
    api.kubectl("create", "role", "fleets", "--verb=get,list", "--resource=fleets,fleets/scale");
    api.kubectl("create", "rolebinding", "fleets", "--role=fleets", "--user=jo");
    try (Plimsoll jo =
        Hosts.live(api.kubeconfig())
            .set("kubernetes.as", "jo")
            .set("kubernetes.namespace", "default")
            .set("follow", "false")
            .start()) {
      assertThat(
              Stream.of("big", "zero")
                  .map(
                      name ->
                          jo.resolve(new ReplicasOf(ref("example.com/v2", "Fleet", name)))
                              .answer()
                              .orElseThrow()
                              .replicas()))
          .containsExactly(7, 0);
      assertThat(codes(jo.resolve(new ReplicasOf(ref("apps/v1", "Deployment", "web")))))
          .containsExactly(Reason.DENIED);
    }
  }

  private static String note(String name, String... owners) {
    String references = Stream.of(owners).collect(joining(","));
    api.apply(
        "{apiVersion: example.com/v1, kind: Note, metadata: {name: "
            + name
            + ", ownerReferences: ["
            + references
            + "]}}");
    return owner("example.com/v1", "Note", name, "/apis/example.com/v1/namespaces/default/notes/");
  }

  private static String owner(String apiVersion, String kind, String name, String path) {
    return "{apiVersion: %s, kind: %s, name: %s, uid: %s}"
        .formatted(
            apiVersion, kind, name, Hosts.json(api.get(path + name)).at("metadata.uid").text());
  }

  @Test
  void ownerChainsSurviveWhatClustersHold() {
    String pool = owner("example.com/v1beta9", "Pool", "pool", "/apis/example.com/v1/pools/");
    String lost = "{apiVersion: example.com/v1, kind: Note, name: lost, uid: x}";
    String middle = note("middle", lost, pool);
    note("leaf", pool, middle.replace("}", ", controller: true}"));
    note("replaced", middle.replaceFirst("uid: .*}", "uid: other}"));
    note("foreign", middle.replace("example.com", "example.org"));
    note("hen", note("egg", note("hen")));

    Map<String, String> expected =
        Map.of(
            "leaf",
            "[middle, pool] [OwnerMissing]",
            "replaced",
            "[] [OwnerMissing]",
            "foreign",
            "[] [OwnerMissing]",
            "hen",
            "[egg] [OwnerCycle]");
    await()
        .atMost(Hosts.PATIENCE)
        .untilAsserted(
            () ->
                expected.forEach(
                    (name, chain) -> {
                      Resolution<List<ObjectRef>> owners =
                          hosts.get(0).resolve(new OwnersOf(ref("example.com/v1", "Note", name)));
                      assertThat(
                              owners.answer().orElse(List.of()).stream()
                                      .map(ObjectRef::name)
                                      .toList()
                                  + " "
                                  + codes(owners))
                          .as(name)
                          .isEqualTo(chain);
                    }));
  }
}
