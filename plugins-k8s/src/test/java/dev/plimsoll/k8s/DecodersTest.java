package dev.plimsoll.k8s;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.NodeSummaryOf;
import dev.plimsoll.api.k8s.UsageOf;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.feed.RelationOf;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.internal.TcpProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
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

  private record Listing(List<KubeObject> pods, long bytes) {}

  /** Keeps all that the built-in resolvers declare, and then some more. */
  private static Listing list(ApiServer api, Path folder, Projection more) throws IOException {
    try (TcpProxy proxy = TcpProxy.to(api.url());
        Plimsoll plimsoll =
            Hosts.live(
                    Hosts.write(
                        folder.resolve("kubeconfig"),
                        Files.readString(api.kubeconfig()).replace(api.url(), proxy.url())))
                .set("follow", "false")
                .set("usage.source", "declared")
                .expect(NodeSummaryOf.class)
                .expect(UsageOf.class)
                .expect(ExplanationOf.class)
                .expect(RelationOf.class)
                .start()) {
      assertThat(plimsoll.listers().type(Kinds.POD)).isPresent();
      long before = proxy.bytesReceived();
      return new Listing(
          plimsoll.listers().lister(Kinds.POD, more).all(), proxy.bytesReceived() - before);
    }
  }

  @Test
  void protobufAndJsonGiveEqualObjects(ApiServer api, @TempDir Path folder) throws IOException {
    api.apply(PODS);
    api.send("PATCH", "/api/v1/namespaces/default/pods/rich/status", STATUS);
    api.send("DELETE", "/api/v1/namespaces/default/pods/rich", "");

    Listing protobuf = list(api, folder, Projection.NONE);
    // Only JSON's decoder can read this field, which neither pod has.
    Listing json = list(api, folder, Projection.of("spec.hostname"));
    assertThat(protobuf.bytes).isLessThan(json.bytes * 9 / 10);
    for (String part : List.of("metadata", "spec", "status")) {
      assertThat(protobuf.pods)
          .extracting(pod -> pod.field(part).json())
          .isEqualTo(json.pods.stream().map(pod -> pod.field(part).json()).toList());
    }
    assertThat(protobuf.pods).hasSize(2).isEqualTo(json.pods);
  }
}
