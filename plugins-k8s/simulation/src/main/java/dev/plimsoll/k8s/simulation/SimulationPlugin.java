package dev.plimsoll.k8s.simulation;

import dev.plimsoll.api.k8s.EmptyNodesOf;
import dev.plimsoll.api.k8s.ForecastOf;
import dev.plimsoll.api.k8s.PlanOf;
import dev.plimsoll.api.k8s.RulesOf;
import dev.plimsoll.k8s.simulation.internal.forecast.EmptyNodesResolver;
import dev.plimsoll.k8s.simulation.internal.forecast.ForecastResolver;
import dev.plimsoll.k8s.simulation.internal.forecast.IntendedPods;
import dev.plimsoll.k8s.simulation.internal.plan.PlanResolver;
import dev.plimsoll.spi.lister.ListerProvider;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.toolkit.Feature;
import java.util.List;
import java.util.Optional;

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
        ResolverProvider.of(ForecastOf.class, ForecastResolver::new),
        ResolverProvider.of(PlanOf.class, PlanResolver::new),
        ResolverProvider.of(EmptyNodesOf.class, EmptyNodesResolver::new),
        ResolverProvider.rule(RulesOf.class, context -> question -> List.of()));
  }

  @Override
  public List<ListerProvider> listers() {
    return List.of(
        ListerProvider.overlay(
            "intended-pods", 0, settings -> Optional.of(new IntendedPods(settings))));
  }
}
