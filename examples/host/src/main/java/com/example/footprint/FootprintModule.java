package com.example.footprint;

import com.google.inject.AbstractModule;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.core.PlimsollModule;
import java.nio.file.Path;

/** Wires the host to one cluster. */
final class FootprintModule extends AbstractModule {
  private final String etcd;
  private final Path kubeconfig;

  FootprintModule(String etcd, Path kubeconfig) {
    this.etcd = etcd;
    this.kubeconfig = kubeconfig;
  }

  @Override
  protected void configure() {
    binder().requireExplicitBindings();
    install(
        new PlimsollModule(
            Plimsoll.builder()
                .discoverPlugins()
                .set("etcd.endpoints", etcd)
                .set("kubernetes.kubeconfig", kubeconfig.toString())
                .expect(ReplicasOf.class)));
    bind(Footprints.class);
  }
}
