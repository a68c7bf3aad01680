package com.example.footprint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.etcd.EtcdPlugin;
import dev.plimsoll.spi.storage.KeyLayout;
import dev.plimsoll.spi.storage.KeySet;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import io.etcd.jetcd.Client;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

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
  void feedingStorage() {
    long revision = 7;
    List<String> cachedKeys = List.of("shop/web", "shop/db");
    KeyLayout layout = KeyLayout.byPrefix(Map.of("/registry/pods/", "pods"));
    Plimsoll plimsoll = Plimsoll.builder().feedStorage(layout).start();
    StorageSink feed = plimsoll.storageSink();
    feed.put("/registry/pods/shop/web", 5_900, revision);
    feed.keySource("pods", () -> KeySet.relative("/registry/pods/", revision, cachedKeys));
    try (plimsoll) {
      await().until(() -> plimsoll.storage().of("pods").objects() == 2);
      assertThat(plimsoll.storage().of("pods").averageBytes()).isEqualTo(5_900);
    }
  }
}
