package com.example.footprint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.inject.Guice;
import com.google.inject.Injector;
import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.api.k8s.ForecastOf;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.core.MetadataFeed;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.core.PlimsollModule;
import dev.plimsoll.etcd.EtcdPlugin;
import dev.plimsoll.server.PlimsollServer;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeySet;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.spi.storage.Usage;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.FakeCluster;
import dev.plimsoll.testkit.FakeStore;
import dev.plimsoll.testkit.RealServers;
import io.etcd.jetcd.Client;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The uses that the guide shows besides the host itself. */
class RecipesTest {
  @Test
  @RealServers
  void withoutGuice(Etcd etcd) {
    etcd.put("/registry/pods/shop/web", 100);
    etcd.put("/registry/pods/shop/db", 300);
    String url = etcd.endpoint();
    long average;
    try (Plimsoll plimsoll =
        Plimsoll.builder().discoverPlugins().set("etcd.endpoints", url).start()) {
      average = plimsoll.storage().of("pods").averageBytes();
    }
    assertThat(average).isEqualTo(200);
  }

  @Test
  @RealServers
  void withAJetcdClient(Etcd etcd) {
    etcd.put("/registry/pods/shop/web", 100);
    String url = etcd.endpoint();
    long bytes;
    try (Client client = Client.builder().endpoints(url).build();
        Plimsoll plimsoll = Plimsoll.builder().plugin(EtcdPlugin.withClient(client)).start()) {
      bytes = plimsoll.storage().of("pods").valueBytes();
    }
    assertThat(bytes).isEqualTo(100);
  }

  @Test
  void asTheReadmeShows(@TempDir Path folder) throws IOException {
    String dump =
        Files.writeString(
                folder.resolve("dump.yaml"),
                """
                ---
                {apiVersion: v1, kind: Node, metadata: {name: node-a}}
                ---
                {apiVersion: v1, kind: Node, metadata: {name: node-b}}
                ---
                {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {nodeName: node-a}}
                ---
                {apiVersion: v1, kind: Pod, metadata: {name: db}, spec: {nodeName: node-b}}
                """)
            .toString();
    List<String> warnings = new ArrayList<>();
    try (Plimsoll plimsoll =
        Plimsoll.builder().discoverPlugins().set("files.paths", dump).start()) {
      Scenario outage = Scenario.NONE.losing(List.of("node-b"));
      Forecast forecast = plimsoll.resolve(new ForecastOf(outage)).answer().orElseThrow();
      for (Forecast.Workload workload : forecast.workloads()) {
        if (workload.surviving() == 0) {
          warnings.add(workload.ref() + " runs on node-b alone");
        }
      }
    }
    assertThat(warnings).containsExactly("Pod default/db runs on node-b alone");
  }

  @Test
  void fromFiles(@TempDir Path folder) throws IOException {
    Path dump =
        Files.writeString(
            folder.resolve("web.yaml"),
            "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 3}}");
    try (Plimsoll plimsoll =
        Plimsoll.builder().discoverPlugins().set("files.paths", dump.toString()).start()) {
      Report replicas = plimsoll.reports().named("replicas").orElseThrow();
      Result result = plimsoll.reports().run(replicas, Arguments.NONE);
      assertThat(result.isComplete()).isTrue();
      assertThat(result.table().asFields())
          .singleElement()
          .satisfies(row -> assertThat(row.asMap()).containsEntry("replicas", 3));
    }
  }

  @Test
  @RealServers({"etcd", "etcdctl"})
  void fromASnapshot(Etcd etcd, @TempDir Path folder) {
    etcd.put("/registry/secrets/shop/key", 100);
    etcd.put("/registry/secrets/shop/key", 40);
    Path backup = folder.resolve("backup.db");
    etcd.etcdctl("snapshot", "save", backup.toString());
    Usage secrets;
    try (Plimsoll plimsoll =
        Plimsoll.builder().discoverPlugins().set("etcd.snapshot", backup.toString()).start()) {
      secrets = plimsoll.storage().of("secrets");
    }
    assertThat(secrets.valueBytes()).isEqualTo(40);
    assertThat(secrets.historyBytes()).hasValue(100);
  }

  @Test
  void theFeed() throws InterruptedException {
    FakeCluster cluster = new FakeCluster();
    cluster.put(Kinds.POD, "shop", "web", Map.of("spec", Map.of("nodeName", "node-1")));
    try (Plimsoll plimsoll = Plimsoll.builder().discoverPlugins().plugin(cluster).start()) {
      Semaphore ready = new Semaphore(0);
      try (MetadataFeed.Subscriber node =
          plimsoll.feed().subscribe("node-1", Set.of("Pod"), ready::release)) {
        ready.acquire();
        MetadataFeed.Event event = node.poll().orElseThrow();
        assertThat(event.object().ref().name()).isEqualTo("web");
      }
    }
  }

  @Test
  void servingWhatWasInjected() {
    FakeStore store = new FakeStore();
    store.put("/pods/a", 120);
    Injector injector = Guice.createInjector(new PlimsollModule(Plimsoll.builder().plugin(store)));
    InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    try (Plimsoll plimsoll = injector.getInstance(Plimsoll.class)) {
      try (PlimsollServer server =
          PlimsollServer.builder().bind(PlimsollServer.Port.METRICS, address).serve(plimsoll)) {
        URI metrics =
            URI.create(
                "http://127.0.0.1:"
                    + server.addresses().get(PlimsollServer.Port.METRICS).getPort()
                    + "/metrics");
        await()
            .atMost(Duration.ofMinutes(1))
            .until(
                () ->
                    read(metrics).contains("plimsoll_storage_value_bytes{resource=\"pods\"} 120"));
      }
      store.put("/pods/b", 1);
      assertThat(plimsoll.storage().of("pods").objects()).isEqualTo(2);
    }
  }

  private static String read(URI url) throws IOException {
    try (InputStream body = url.toURL().openStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }

  @Test
  void feedingStorage() {
    long revision = 7;
    List<String> cachedKeys = List.of("shop/web", "shop/db");
    KeyLayout layout = KeyLayout.byPrefix(Map.of("/registry/pods/", "pods"));
    Plimsoll plimsoll = Plimsoll.builder().feedStorage(layout).start();
    StorageSink feed = plimsoll.storageSink();
    feed.put("/registry/pods/shop/web", 5_900, revision);
    feed.keySource("pods", () -> KeySet.relative("/registry/pods/", revision, cachedKeys));
    try (plimsoll) {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> plimsoll.storage().of("pods").objects() == 2);
      assertThat(plimsoll.storage().of("pods").averageBytes()).isEqualTo(5_900);
    }
  }
}
