package dev.plimsoll.etcd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.core.LoadedPlugin;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import java.util.List;
import org.junit.jupiter.api.Test;

/** This module's tests have the class path of a host that depends on this plugin and no other. */
class AloneTest {
  @Test
  @RealServers
  void itWorksWithoutTheKubernetesPlugin(Etcd etcd) {
    assertThat(List.of("dev/plimsoll/k8s", "io/fabric8"))
        .allMatch(name -> AloneTest.class.getClassLoader().getResource(name) == null);
    etcd.put("/registry/pods/shop/web", 100);
    try (Plimsoll plimsoll = Hosts.following(etcd.endpoint()).start()) {
      assertThat(plimsoll.plugins())
          .extracting(LoadedPlugin::name)
          .containsExactly("etcd", "plimsoll-storage");
      assertThat(plimsoll.storage().of("pods").valueBytes()).isEqualTo(100);
      assertThatThrownBy(plimsoll::listers)
          .hasMessageContaining("put plimsoll-plugins-k8s on the class path");
    }
  }
}
