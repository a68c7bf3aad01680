package com.example.licensed;

import dev.plimsoll.api.k8s.RulesOf;
import dev.plimsoll.api.k8s.SimulationRule;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.ResolverProvider;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Tells forecasts of a scheduler that acts as the default one does, but uses only licensed nodes.
 */
public final class LicensedPlugin implements Plugin {
  private static final String SCHEDULER = "licensed-scheduler";
  private static final Reason UNLICENSED = new Reason("Unlicensed", "the node has no licence", "");

  /** ServiceLoader calls this. */
  public LicensedPlugin() {}

  @Override
  public String name() {
    return "licensed";
  }

  @Override
  public List<ResolverProvider<?, ?>> resolvers() {
    return List.of(
        ResolverProvider.rule(RulesOf.class, context -> question -> List.of(new Filter())));
  }

  private static final class Filter implements SimulationRule {
    @Override
    public Set<String> schedulers() {
      return Set.of(SCHEDULER);
    }

    @Override
    public Optional<Reason> whyNotOn(KubeObject node, Candidate pod) {
      boolean licensed = node.labels().containsKey("example.com/licence");
      return licensed || !pod.scheduler().equals(SCHEDULER)
          ? Optional.empty()
          : Optional.of(UNLICENSED);
    }
  }
}
