package com.example.sizer;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.PatchOf;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.k8s.KubernetesPlugin;
import dev.plimsoll.micrometer.PlimsollMetrics;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.apps.ReplicaSet;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import javax.net.ssl.SSLContext;

/** The operator: two informers of its own, a controller, a webhook and gauges. */
public final class Sizer implements AutoCloseable {
  /** The annotation that names a pod's VPA. */
  public static final String NOTE = "example.com/autoscaler";

  private final KubernetesClient client;
  private final SharedIndexInformer<Pod> pods;
  private final SharedIndexInformer<ReplicaSet> replicaSets;
  private final Plimsoll plimsoll;
  private final PlimsollMetrics metrics;
  private final HttpsServer server;
  private final ExecutorService requests = Executors.newFixedThreadPool(4);

  /** Starts it, with its webhook at {@code /pods} on an address. */
  public Sizer(
      KubernetesClient client, MeterRegistry registry, InetSocketAddress address, SSLContext tls)
      throws IOException {
    this.client = client;
    server = HttpsServer.create(address, 0);

    pods = client.pods().inAnyNamespace().inform();
    replicaSets = client.apps().replicaSets().inAnyNamespace().inform();
    plimsoll =
        Plimsoll.builder()
            .plugin(KubernetesPlugin.withClient(client).sharing(pods, replicaSets))
            .expect(PatchOf.class)
            .start();

    metrics = new PlimsollMetrics(plimsoll, Duration.ofSeconds(15), "vpa audit");
    metrics.bindTo(registry);

    // The first read of a type waits for its list, which an admission request should not.
    for (ResourceKind kind : List.of(AutoscalerOf.VPA, Kinds.REPLICA_SET, Kinds.DEPLOYMENT)) {
      plimsoll.listers().lister(kind, Projection.NONE).all();
    }

    pods.addEventHandler(new AutoscalerNotes(plimsoll, this::annotate));
    server.setHttpsConfigurator(new HttpsConfigurator(tls));
    server.setExecutor(requests);
    server.createContext("/pods", new SizingWebhook(plimsoll));
    server.start();
  }

  /** Returns the webhook's port. */
  public int port() {
    return server.getAddress().getPort();
  }

  private void annotate(ObjectRef pod, Optional<String> vpa) {
    client
        .pods()
        .inNamespace(pod.namespace())
        .withName(pod.name())
        .patch(
            PatchContext.of(PatchType.JSON_MERGE),
            "{\"metadata\": {\"annotations\": {\"%s\": %s}}}"
                .formatted(NOTE, vpa.map(name -> '"' + name + '"').orElse("null")));
  }

  @Override
  public void close() {
    server.stop(0);
    requests.shutdownNow();
    pods.close();
    replicaSets.close();
    metrics.close();
    plimsoll.close();
  }
}
