package dev.plimsoll.benchmarks.objects;

import com.google.common.base.Preconditions;
import com.google.common.reflect.Reflection;
import com.sun.net.httpserver.HttpServer;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.NodeSummaryOf;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.benchmarks.cluster.Generator;
import dev.plimsoll.benchmarks.cluster.MemoryCluster;
import dev.plimsoll.benchmarks.measure.Heap;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.k8s.KubernetesPlugin;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Projection;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.impl.cache.CacheImpl;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ref.Reference;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;

/**
 * The bytes that fabric8's informer cache takes for a pod, and those that sharing it adds, with the
 * fields and indexes of the questions about VPAs and nodes.
 */
public record InformerFootprint(double informer, double added) {
  public static InformerFootprint of(int pods) {
    try {
      // The plugin asks which version of pods is preferred, and does without an answer.
      HttpServer empty =
          HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
      empty.start();
      try {
        Config config = Config.empty();
        config.setMasterUrl("http://127.0.0.1:" + empty.getAddress().getPort());
        // What is loaded once is no part of either.
        weigh(Generator.PODS_IN_NAMESPACE, config);
        return weigh(pods, config);
      } finally {
        empty.stop(0);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static InformerFootprint weigh(int pods, Config config) {
    KubernetesSerialization json = new KubernetesSerialization();
    long empty = Heap.live();
    CacheImpl<Pod> cache = new CacheImpl<>();
    MemoryCluster.of(pods)
        .drafts(Kinds.POD)
        .forEach(draft -> cache.put(json.unmarshal(MemoryCluster.json(draft), Pod.class)));
    long alone = Heap.live();
    try (Plimsoll plimsoll =
        Plimsoll.builder()
            .plugin(KubernetesPlugin.withConfig(config).sharing(informerOver(cache)))
            .expect(ExplanationOf.class)
            .expect(NodeSummaryOf.class)
            .start()) {
      Lister lister = plimsoll.listers().lister(Kinds.POD, Projection.of("spec.nodeName"));
      Preconditions.checkState(lister.all().size() == pods, "some pods are missing");
      lister.count(Index.NODE, "");
      lister.select(Generator.namespaceOf(0), LabelSelector.parse("app=none"));
      long shared = Heap.live();

      return new InformerFootprint(
          (double) (alone - empty) / pods, (double) (shared - alone) / pods);
    } finally {
      Reference.reachabilityFence(cache);
    }
  }

  /** Returns an informer that has synced, and to which nothing more happens. */
  private static SharedIndexInformer<?> informerOver(CacheImpl<Pod> cache) {
    return Reflection.newProxy(
        SharedIndexInformer.class,
        (self, method, arguments) ->
            switch (method.getName()) {
              case "getApiTypeClass" -> Pod.class;
              case "getStore" -> cache;
              case "hasSynced", "isWatching" -> true;
              case "stopped" -> new CompletableFuture<Void>();
              case "toString" -> "v1/pods";
              case "addEventHandler", "removeEventHandler" -> self;
              default -> throw new UnsupportedOperationException(method.getName());
            });
  }
}
