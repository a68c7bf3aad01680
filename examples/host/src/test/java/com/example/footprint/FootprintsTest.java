package com.example.footprint;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.inject.Guice;
import com.google.inject.Injector;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@RealServers({"etcd", "etcdctl", "kube-apiserver"})
class FootprintsTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private static Etcd etcd;
  private static ApiServer api;

  @BeforeAll
  static void use(Etcd store, ApiServer server) {
    etcd = store;
    api = server;
  }

  private static void deploy(ApiServer cluster, String namespace, int replicas) {
    cluster.send("POST", "/api/v1/namespaces", "{\"metadata\": {\"name\": \"" + namespace + "\"}}");
    cluster.send(
        "POST",
        "/apis/apps/v1/namespaces/" + namespace + "/deployments",
        """
        {"metadata": {"name": "web"},
         "spec": {"replicas": %d, "selector": {"matchLabels": {"app": "web"}},
                  "template": {"metadata": {"labels": {"app": "web"}},
                               "spec": {"containers": [{"name": "app", "image": "web"}]}}}}
        """
            .formatted(replicas));
  }

  /** The Deployment is all that the namespace has, and etcdctl says how large it is. */
  private static Footprint truth(Etcd store, String namespace, int replicas) {
    return new Footprint(
        namespace, store.sizes().get("/registry/deployments/" + namespace + "/web"), replicas);
  }

  private static Injector hostOf(Etcd store, ApiServer cluster) {
    return Guice.createInjector(new FootprintModule(store.endpoint(), cluster.kubeconfig()));
  }

  @Test
  void twoInstancesOnTwoClustersShareNothing() {
    try (Etcd otherEtcd = Etcd.builder().start();
        ApiServer otherApi = ApiServer.start(otherEtcd)) {
      deploy(api, "shop", 3);
      deploy(api, "here", 1);
      deploy(otherApi, "shop", 500);
      Injector one = hostOf(etcd, api);
      Injector other = hostOf(otherEtcd, otherApi);
      try (Plimsoll first = one.getInstance(Plimsoll.class);
          Plimsoll second = other.getInstance(Plimsoll.class)) {
        Footprints ours = one.getInstance(Footprints.class);
        Footprints theirs = other.getInstance(Footprints.class);
        assertThat(ours.all()).contains(truth(etcd, "shop", 3), truth(etcd, "here", 1));
        assertThat(theirs.all())
            .contains(truth(otherEtcd, "shop", 500))
            .extracting(Footprint::namespace)
            .doesNotContain("here");

        first.close();
        deploy(otherApi, "later", 7);
        await()
            .atMost(PATIENCE)
            .untilAsserted(() -> assertThat(theirs.all()).contains(truth(otherEtcd, "later", 7)));
        assertThat(first.storage().status().state()).isEqualTo(SourceStatus.State.STALE);
        assertThat(second.storage().status().state()).isEqualTo(SourceStatus.State.SYNCED);
      }
    }
  }

  /** In a JVM of its own, where nothing else can have made a change first. */
  @Test
  @EnabledOnOs(OS.LINUX)
  void theLibraryPrintsNothingAndLeavesTheJvmAsItWas(@TempDir Path folder) throws Exception {
    deploy(api, "quiet", 2);
    Path out = folder.resolve("out");
    ProcessBuilder java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                // Newer JDKs would themselves warn that Guice and Netty use Unsafe.
                "-Dsun.misc.unsafe.memory.access=allow",
                "-Dio.netty.noUnsafe=true",
                "-cp",
                System.getProperty("java.class.path"),
                Witness.class.getName(),
                etcd.endpoint(),
                api.kubeconfig().toString())
            .redirectErrorStream(true)
            .redirectOutput(out.toFile());
    java.environment().clear();
    Process process = java.start();
    try {
      assertThat(process.waitFor()).as(Files.readString(out)).isZero();
    } finally {
      process.destroyForcibly();
    }
    assertThat(Files.readAllLines(out))
        .contains(truth(etcd, "quiet", 2).toString())
        .filteredOn(line -> !line.startsWith("Footprint["))
        .containsExactly("sockets left: []", "threads left: []", "changed: []");
  }
}
