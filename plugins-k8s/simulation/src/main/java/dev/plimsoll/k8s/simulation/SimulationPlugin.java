package dev.plimsoll.k8s.simulation;

import dev.plimsoll.api.k8s.DrainOf;
import dev.plimsoll.api.k8s.PendingPods;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.toolkit.Feature;
import java.util.List;

/** Says what the cluster would do about a change. */
public final class SimulationPlugin implements Feature {
  /** Creates the plugin. It opens nothing. */
  public SimulationPlugin() {}

  @Override
  public String name() {
    return "kubernetes-simulation";
  }

  @Override
  public List<ResolverProvider<?, ?>> resolvers() {
    return List.of(
        ResolverProvider.of(PendingPods.class, PendingResolver::new),
        ResolverProvider.of(DrainOf.class, DrainResolver::new));
  }
}
