package dev.plimsoll.benchmarks.process;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.benchmarks.cluster.Generator;
import dev.plimsoll.benchmarks.measure.Heap;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.k8s.KubernetesPlugin;
import dev.plimsoll.server.PlimsollServer;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.feed.RelationOf;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.ListerSource;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Subscription;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URL;
import java.util.List;
import java.util.Optional;

/**
 * Prints the live heap of the server's parts once every index is built. Given an argument, it sees
 * every object but the pods, so the difference between two runs is what the pods take.
 */
final class HeapProbe {
  private HeapProbe() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Plugin plugin = args.length > 0 ? new WithoutPods() : new KubernetesPlugin();
    try (Plimsoll plimsoll =
            Plimsoll.builder()
                .plugin(plugin)
                .environment(System.getenv())
                .expect(RelationOf.class)
                .start();
        PlimsollServer server =
            PlimsollServer.builder()
                .enable("broker")
                .enable("nodes")
                .enable("vpa")
                .bind(
                    PlimsollServer.Port.HEALTH,
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .serve(plimsoll)) {
      int port = requireNonNull(server.addresses().get(PlimsollServer.Port.HEALTH)).getPort();
      URL ready = URI.create("http://localhost:" + port + "/readyz").toURL();
      while (((HttpURLConnection) ready.openConnection()).getResponseCode()
          != HttpURLConnection.HTTP_OK) {
        Thread.sleep(100);
      }
      Lister pods = plimsoll.listers().lister(Kinds.POD, Projection.NONE);
      pods.all().forEach(pod -> plimsoll.resolve(new ExplanationOf(pod.ref())));
      pods.count(Index.OWNER_UID, "");
      pods.select(Generator.namespaceOf(0), LabelSelector.parse("app=any"));
      System.out.println(Heap.live());
    }
  }

  private static final class WithoutPods implements Plugin, ListerProvider {
    private final Plugin real = new KubernetesPlugin();

    @Override
    public String name() {
      return real.name();
    }

    @Override
    public List<Setting<?>> settings() {
      return real.settings();
    }

    @Override
    public List<Plugin> includes() {
      return real.includes();
    }

    @Override
    public List<ListerProvider> listers() {
      return List.of(this);
    }

    @Override
    public Optional<ListerSource> source(Settings settings) {
      return real.listers().get(0).source(settings).map(Hiding::new);
    }
  }

  private record Hiding(ListerSource real) implements ListerSource {
    @Override
    public List<ResourceType> types() {
      return real.types();
    }

    @Override
    public Subscription watch(ResourceKind kind, Projection fields, ListerSink sink) {
      if (!kind.equals(Kinds.POD)) {
        return real.watch(kind, fields, sink);
      }
      sink.relist().commit();
      return () -> {};
    }

    @Override
    public void close() {
      real.close();
    }
  }
}
