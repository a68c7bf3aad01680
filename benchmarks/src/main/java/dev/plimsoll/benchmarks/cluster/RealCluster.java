package dev.plimsoll.benchmarks.cluster;

import dev.plimsoll.formats.types.StandardTypes;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.Etcd;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** A real etcd and kube-apiserver on loopback, which the generator fills through the API. */
public final class RealCluster implements AutoCloseable {
  private static final int WRITERS = 12;
  private static final String VPA_DEFINITION =
      """
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        name: verticalpodautoscalers.autoscaling.k8s.io
        annotations: {api-approved.kubernetes.io: unapproved}
      spec:
        group: autoscaling.k8s.io
        scope: Namespaced
        names: {plural: verticalpodautoscalers, kind: VerticalPodAutoscaler}
        versions:
        - name: v1
          served: true
          storage: true
          subresources: {status: {}}
          schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
      """;

  private final Etcd etcd;
  private final ApiServer api;
  private int namespaces;

  private RealCluster(Etcd etcd, ApiServer api) {
    this.etcd = etcd;
    this.api = api;
  }

  public static RealCluster start() {
    Etcd etcd = Etcd.builder().flag("--quota-backend-bytes=8589934592").start();
    try {
      // Without compaction, a snapshot's size does not depend on how long the filling took.
      return new RealCluster(etcd, ApiServer.start(etcd, "--etcd-compaction-interval=0"));
    } catch (RuntimeException e) {
      etcd.close();
      throw e;
    }
  }

  public Etcd etcd() {
    return etcd;
  }

  public ApiServer api() {
    return api;
  }

  /** Adds namespaces until there are this many pods. */
  public void growTo(int pods) {
    if (namespaces == 0) {
      api.apply(VPA_DEFINITION);
      api.kubectl("wait", "--for=condition=Established", "crd", "--all");
    }
    Generator generator = new Generator(this::create);
    ExecutorService writers = Executors.newFixedThreadPool(WRITERS);
    try {
      IntStream.range(namespaces, pods / Generator.PODS_IN_NAMESPACE)
          .mapToObj(n -> CompletableFuture.runAsync(() -> generator.addNamespace(n), writers))
          .toList()
          .forEach(CompletableFuture::join);
    } finally {
      writers.shutdownNow();
    }
    namespaces = pods / Generator.PODS_IN_NAMESPACE;
  }

  private String create(Generator.Draft draft) {
    ResourceKind kind = draft.kind();
    String namespace = draft.namespace();
    String status = draft.status().get();
    String path =
        (kind.group().isEmpty() ? "/api/" : "/apis/")
            + kind.apiVersion()
            + (namespace.isEmpty() ? "/" : "/namespaces/" + namespace + "/")
            + StandardTypes.plural(kind.kind());
    ObjectNode made =
        (ObjectNode)
            JsonMapper.shared()
                .readTree(api.send("POST", path + "?fieldManager=controller", draft.json()));
    if (!status.isEmpty()) {
      made.withObjectProperty("status").setAll((ObjectNode) JsonMapper.shared().readTree(status));
      api.send("PUT", path + "/" + draft.name() + "/status?fieldManager=kubelet", made.toString());
    }
    return made.at("/metadata/uid").asString();
  }

  @Override
  public void close() {
    api.close();
    etcd.close();
  }
}
