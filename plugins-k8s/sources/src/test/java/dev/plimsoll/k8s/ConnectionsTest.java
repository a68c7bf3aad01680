package dev.plimsoll.k8s;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.TcpProxy;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How the plugin's own connections reach a server. */
@RealServers({"etcd", "kube-apiserver"})
class ConnectionsTest {
  private static final ResourceKind CONFIG_MAP = ResourceKind.of("", "ConfigMap");

  private static ApiServer api;

  @BeforeAll
  static void use(ApiServer started) {
    api = started;
  }

  private static Config config() throws IOException {
    return Config.fromKubeconfig(Files.readString(api.kubeconfig()));
  }

  private static List<KubeObject> namespaces(Plimsoll.Builder builder) {
    try (Plimsoll plimsoll = builder.set("follow", "false").start()) {
      return plimsoll.listers().lister(ResourceKind.of("", "Namespace"), Projection.NONE).all();
    }
  }

  private static List<KubeObject> namespaces(Config config) {
    return namespaces(Plimsoll.builder().plugin(KubernetesPlugin.withConfig(config)));
  }

  @Test
  void aListOfSeveralPagesIsWhole() {
    String path = "/api/v1/namespaces/default/configmaps";
    IntStream.range(0, 2_600)
        .parallel()
        .forEach(n -> api.send("POST", path, "{\"metadata\": {\"name\": \"m" + n + "\"}}"));

    try (Plimsoll plimsoll = Hosts.live(api.kubeconfig()).start()) {
      assertThat(plimsoll.listers().lister(CONFIG_MAP, Projection.NONE).inNamespace("default"))
          .hasSize(2_600);
    }
  }

  @Test
  void aConnectionThatWasClosedWhileIdleIsReplaced() throws IOException {
    try (TcpProxy proxy = TcpProxy.to(api.url())) {
      Config config = config();
      config.setMasterUrl(proxy.url());
      try (Plimsoll plimsoll =
          Plimsoll.builder().plugin(KubernetesPlugin.withConfig(config)).start()) {
        Value before = plimsoll.listers().fetch(Hosts.UNCACHED_VERSION, Projection.ALL);
        proxy.cut();
        proxy.restore();

        assertThat(plimsoll.listers().fetch(Hosts.UNCACHED_VERSION, Projection.ALL).json())
            .isEqualTo(before.json());
      }
    }
  }

  @Test
  void aHostsConfigIsNotSwappedForTheFileThatItCameFrom() throws IOException {
    Config config = Config.fromKubeconfig(api.kubeconfig().toFile());
    config.setImpersonateUsername("visitor");

    assertThatThrownBy(() -> namespaces(config)).hasMessageContaining("User \"visitor\" cannot");
  }

  @Test
  void anUnknownAuthorityIsRefusedUnlessVerificationIsOff() throws IOException {
    Config config = config();
    config.setCaCertFile(null);
    assertThatThrownBy(() -> namespaces(config))
        .hasMessageContaining("not signed by the authority");

    config.setTrustCerts(true);
    assertThat(namespaces(config)).isNotEmpty();
  }

  @Test
  void theServerHearsWhoIsImpersonated() throws IOException {
    Config config = config();
    config.setImpersonateUsername("zoë");
    config.setImpersonateGroups(new String[] {"visitors"});
    assertThatThrownBy(() -> namespaces(config)).hasMessageContaining("User \"zoë\" cannot list");

    config.setImpersonateGroups(new String[] {"visitors", "system:masters"});
    assertThat(namespaces(config)).isNotEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "*, true",
    "127.0.0.1, true",
    "127.0.0.0/8, true",
    "0.0.0.0/0, true",
    "127.0.0.2/31, false",
    "127.0.0.1:1, false",
    "::1/128, false",
    ".example.com, false"
  })
  void noProxyExemptsWhatItNames(String entry, boolean exempt) throws IOException {
    try (TcpProxy proxy = TcpProxy.to(api.url())) {
      Config config = config();
      config.setHttpsProxy(proxy.url().replace("https", "http"));
      config.setNoProxy(new String[] {"elsewhere.example", entry});

      if (exempt) {
        assertThat(namespaces(config)).isNotEmpty();
      } else {
        assertThatThrownBy(() -> namespaces(config))
            .hasMessageContaining("the proxy 127.0.0.1 gave no tunnel");
      }
    }
  }
}
