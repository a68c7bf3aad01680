package dev.plimsoll.k8s;

import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.ListerContract;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.TcpProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** One server serves all the tests; each has a namespace of its own, and a proxy to cut. */
@RealServers({"etcd", "kube-apiserver"})
class ServerContractTest extends ListerContract {
  private static ApiServer api;

  private final String namespace = "t" + UUID.randomUUID();
  private final String configMaps = "/api/v1/namespaces/" + namespace + "/configmaps";
  private final Set<String> names = new HashSet<>();
  private TcpProxy proxy;
  private Path kubeconfig;

  @BeforeAll
  static void use(ApiServer started) {
    api = started;
  }

  @BeforeEach
  void connect(@TempDir Path folder) throws IOException {
    api.send("POST", "/api/v1/namespaces", "{\"metadata\": {\"name\": \"" + namespace + "\"}}");
    proxy = TcpProxy.to(api.url());
    kubeconfig =
        Hosts.write(
            folder.resolve("kubeconfig"),
            Files.readString(api.kubeconfig()).replace(api.url(), proxy.url()));
  }

  @AfterEach
  void disconnect() {
    proxy.close();
  }

  @Override
  protected Plugin plugin() {
    return new KubernetesPlugin();
  }

  @Override
  protected Map<String, String> settings() {
    return Map.of(
        "kubernetes.kubeconfig", kubeconfig.toString(), "kubernetes.namespace", namespace);
  }

  @Override
  protected ResourceKind kind() {
    return ResourceKind.of("", "ConfigMap");
  }

  @Override
  protected String field() {
    return "data.mark";
  }

  @Override
  protected void put(String name, String value) {
    String json =
        "{\"metadata\": {\"name\": \"%s\"}, \"data\": {\"mark\": \"%s\"}}".formatted(name, value);
    if (names.add(name)) {
      api.send("POST", configMaps, json);
    } else {
      api.send("PUT", configMaps + "/" + name, json);
    }
  }

  @Override
  protected void delete(String name) {
    names.remove(name);
    api.send("DELETE", configMaps + "/" + name, "");
  }

  @Override
  protected void breakCluster() {
    proxy.cut();
  }
}
