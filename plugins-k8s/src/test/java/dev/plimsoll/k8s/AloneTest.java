package dev.plimsoll.k8s;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.api.k8s.NodeSummary;
import dev.plimsoll.api.k8s.NodeSummaryOf;
import dev.plimsoll.core.LoadedPlugin;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.RealServers;
import java.util.List;
import org.junit.jupiter.api.Test;

/** This module's tests have the class path of a host that depends on this plugin and no other. */
class AloneTest {
  @Test
  @RealServers({"etcd", "kube-apiserver"})
  void itWorksWithoutTheEtcdPlugin(ApiServer api) {
    assertThat(List.of("dev/plimsoll/etcd", "io/etcd", "io/grpc", "io/netty"))
        .allMatch(name -> AloneTest.class.getClassLoader().getResource(name) == null);
    api.send("POST", "/api/v1/nodes", "{\"metadata\": {\"name\": \"a\"}}");
    try (Plimsoll plimsoll = Hosts.live(api.kubeconfig()).start()) {
      assertThat(plimsoll.plugins())
          .extracting(LoadedPlugin::name)
          .contains("kubernetes", "kubernetes-nodes")
          .doesNotContain("etcd");
      assertThat(plimsoll.resolve(new NodeSummaryOf("a")).answer().map(NodeSummary::name))
          .hasValue("a");
      assertThatThrownBy(plimsoll::storage).hasMessageContaining("no storage source is configured");
    }
  }
}
