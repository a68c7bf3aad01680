package dev.plimsoll.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import org.junit.jupiter.api.Test;

/** The etcd plugin's own tests have its optional dependency on the class path, and these do not. */
class WithoutJetcdCoreIT {
  @Test
  @RealServers
  void theEtcdPluginLoadsAndReads(Etcd etcd) {
    assertThat(WithoutJetcdCoreIT.class.getResource("/io/etcd/jetcd/Client.class")).isNull();
    etcd.put("/registry/pods/shop/web", 100);
    try (Plimsoll plimsoll =
        Plimsoll.builder().discoverPlugins().set("etcd.endpoints", etcd.endpoint()).start()) {
      assertThat(plimsoll.storage().of("pods").valueBytes()).isEqualTo(100);
    }
  }
}
