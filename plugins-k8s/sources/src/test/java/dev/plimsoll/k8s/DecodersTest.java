package dev.plimsoll.k8s;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.formats.types.ApiType;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.TcpProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

@RealServers({"etcd", "kube-apiserver", "kubectl"})
class DecodersTest {
  private static final String PODS =
      """
      {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: kata}, handler: kata, overhead: {podFixed: {cpu: 250m}}}
      ---
      {apiVersion: v1, kind: Pod, metadata: {name: bare}, spec: {containers: [{name: a, image: a}]}}
      ---
      apiVersion: v1
      kind: Pod
      metadata:
        name: rich
        generateName: rich-
        finalizers: [example.com/keep]
        labels: {app: web, empty: ""}
        annotations: {kwok.x-k8s.io/usage-cpu: "é🙂", vpaObservedContainers: ""}
        ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: r, uid: u, controller: true}, {apiVersion: v1, kind: Node, name: o, uid: v}]
      spec:
        nodeName: here
        os: {name: linux}
        runtimeClassName: kata
        overhead: {cpu: 250m}
        resources: {limits: {cpu: 4}}
        resourceClaims: [{name: gpu, resourceClaimName: gpu}]
        initContainers: [{name: side, image: a, restartPolicy: Always, resources: {requests: {memory: 1.5Gi}}}]
        containers: [{name: a, image: a, resources: {limits: {cpu: 1}, claims: [{name: gpu, request: one}]}}]
      """;
  private static final String STATUS =
      """
      {"status": {"phase": "Running", "podIP": "10.0.0.1", "startTime": "2020-01-01T00:00:00Z", "resize": "Infeasible",
        "conditions": [{"type": "Ready", "status": "True"}, {"type": "PodResizePending", "status": "True", "reason": "Deferred", "lastTransitionTime": "2021-02-03T04:05:06Z"}],
        "initContainerStatuses": [{"name": "side", "allocatedResources": {"memory": "1Gi"}, "resources": {}}],
        "containerStatuses": [{"name": "a", "resources": {"requests": {"cpu": "0"}}, "state": {"running": {"startedAt": "2022-01-01T00:00:00Z"}},
          "lastState": {"terminated": {"reason": "OOMKilled", "startedAt": "2020-01-01T00:00:00Z", "finishedAt": "2020-01-01T00:01:00Z"}}}]}}\
      """;

  private static ApiServer api;

  @BeforeAll
  static void use(ApiServer server) {
    api = server;
  }

  @Test
  void protobufGivesTheObjectsThatJsonGives(@TempDir Path folder) throws IOException {
    // Before 1.31 a claim names its source in another way.
    Hosts.createLeniently(
        api,
        Hosts.minorVersion(api) < 31
            ? PODS.replace("resourceClaimName: gpu", "source: {resourceClaimName: gpu}")
            : PODS);
    api.send("PATCH", "/api/v1/namespaces/default/pods/rich/status", STATUS);
    api.send("DELETE", "/api/v1/namespaces/default/pods/rich", "");

    try (TcpProxy proxy = TcpProxy.to(api.url());
        Plimsoll live =
            Hosts.live(
                    Hosts.write(
                        folder.resolve("kubeconfig"),
                        Files.readString(api.kubeconfig()).replace(api.url(), proxy.url())))
                .set("follow", "false")
                .start()) {
      for (String resource : List.of("pods", "flowschemas", "services", "clusterroles")) {
        ResourceType type =
            live.listers().types().stream()
                .filter(any -> any.plural().equals(resource))
                .findFirst()
                .orElseThrow();
        long before = proxy.bytesReceived();
        List<KubeObject> listed = live.listers().lister(type.kind(), Projection.ALL).all();
        long protobufBytes = proxy.bytesReceived() - before;
        String json = api.get(ApiType.path(type, Optional.empty()));

        assertThat(listed).isNotEmpty();
        for (String part : List.of("metadata", "spec", "status", "rules")) {
          assertThat(listed.stream().map(object -> object.field(part).json()))
              .isEqualTo(
                  Hosts.json(json).get("items").elements().stream()
                      .map(item -> item.get(part).json().map(DecodersTest::asListersKeepIt))
                      .toList());
        }
        if (resource.equals("clusterroles")) {
          assertThat(protobufBytes).isLessThan(json.length() * 9L / 10);
        }
      }
    }
  }

  @Test
  void watchesAndMetadataAreProtobufAndGiveWhatAListGives(@TempDir Path folder) throws IOException {
    Hosts.define(api, Hosts.crd("Widget", "Namespaced", "name: v1"));
    Map<ResourceKind, Projection> wanted =
        Map.of(
            ResourceKind.of("", "LimitRange"), Projection.of("spec", "metadata.creationTimestamp"),
            ResourceKind.of("example.com", "Widget"), Projection.of("metadata.annotations"));
    try (HttpRelay relay = new HttpRelay(api);
        Plimsoll following = relayed(api, relay, folder).start()) {
      wanted.forEach(
          (kind, fields) -> assertThat(following.listers().lister(kind, fields).all()).isEmpty());
      api.apply(
          """
          {apiVersion: v1, kind: LimitRange, metadata: {name: a, namespace: kube-public}, spec: {limits: [{type: Pod, max: {cpu: 1.5}}]}}
          ---
          {apiVersion: example.com/v1, kind: Widget, metadata: {name: a, labels: {b: c}, annotations: {d: é}}}
          """);

      try (Plimsoll listing = relayed(api, relay, folder).set("follow", "false").start()) {
        wanted.forEach(
            (kind, fields) -> {
              List<KubeObject> listed = listing.listers().lister(kind, fields).all();
              assertThat(listed).hasSize(1);
              await()
                  .atMost(Hosts.PATIENCE)
                  .until(following.listers().lister(kind, fields)::all, listed::equals);
            });
      }
      assertThat(relay.mediaTypes.entrySet())
          .filteredOn(answer -> answer.getKey().matches(".*/(limitranges|widgets)\\?.*"))
          .hasSizeGreaterThanOrEqualTo(4)
          .allSatisfy(answer -> assertThat(answer.getValue()).contains("protobuf"));
    }
  }

  /** The table of messages has DeviceClass at v1 only, so this server stands for a newer one. */
  @Test
  @DisabledIfEnvironmentVariable(named = "KUBERNETES_TEST_VERSION", matches = ".+")
  void whatProtobufCannotNameIsReadAsJson(@TempDir Path folder) throws IOException {
    try (Etcd etcd = Etcd.builder().start();
        ApiServer newer =
            ApiServer.start(
                etcd, "--runtime-config=resource.k8s.io/v1=false,resource.k8s.io/v1beta2=true");
        HttpRelay relay = new HttpRelay(newer);
        Plimsoll watching = relayed(newer, relay, folder).start();
        Plimsoll listing = Hosts.live(newer.kubeconfig()).start()) {
      // With a list in JSON, it is the watch that first meets the kind in protobuf.
      relay.fault =
          uri ->
              Optional.of(uri)
                  .filter(any -> uri.contains("limit="))
                  .map(list -> new HttpRelay.Reply(200, newer.get(list), List.of()));
      assertThat(expressions(watching)).isEmpty();
      newer.apply(
          "{apiVersion: resource.k8s.io/v1beta2, kind: DeviceClass, metadata: {name: gpu}, spec:"
              + " {selectors: [{cel: {expression: 'true'}}]}}");

      assertThat(expressions(listing)).containsExactly("true");
      await().atMost(Hosts.PATIENCE).until(() -> expressions(watching), List.of("true")::equals);
      assertThat(relay.answered).filteredOn(request -> request.uri().contains("limit=")).hasSize(1);
    }
  }

  private static List<String> expressions(Plimsoll plimsoll) {
    return plimsoll
        .listers()
        .lister(ResourceKind.of("resource.k8s.io", "DeviceClass"), Projection.of("spec"))
        .all()
        .stream()
        .flatMap(object -> object.field("spec.selectors").elements().stream())
        .map(selector -> selector.at("cel.expression").text())
        .toList();
  }

  private static Plimsoll.Builder relayed(ApiServer api, HttpRelay relay, Path folder)
      throws IOException {
    relay.administer(api);
    return Hosts.live(
        Hosts.write(
            folder.resolve("kubeconfig"),
            Files.readString(api.kubeconfig()).replace(api.url(), relay.url())));
  }

  private static Object asListersKeepIt(Object json) {
    if (json instanceof Map<?, ?> members) {
      return members.entrySet().stream()
          .filter(member -> member.getValue() != null && !member.getKey().equals("managedFields"))
          .collect(toMap(Map.Entry::getKey, member -> asListersKeepIt(member.getValue())));
    }
    return json instanceof List<?> elements
        ? elements.stream().map(DecodersTest::asListersKeepIt).toList()
        : json;
  }
}
