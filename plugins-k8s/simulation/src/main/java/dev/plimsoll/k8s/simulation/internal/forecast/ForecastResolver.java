package dev.plimsoll.k8s.simulation.internal.forecast;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.api.k8s.ForecastOf;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.RulesOf;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.api.k8s.SimulationRule;
import dev.plimsoll.k8s.model.AnyKind;
import dev.plimsoll.k8s.simulation.internal.cluster.Picture;
import dev.plimsoll.k8s.simulation.internal.controllers.WorkloadSpec;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.ResolverContext;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Answers each scenario from a picture of its own. */
public final class ForecastResolver implements Resolver<ForecastOf, Forecast> {
  private final ResolverContext context;
  private final Listers listers;
  private final Lister nodes;
  private final Lister pods;

  public ForecastResolver(ResolverContext context) {
    this.context = context;
    listers = context.listers().withoutForecasts();
    nodes = listers.lister(Kinds.NODE, Picture.NODE_FIELDS);
    pods = listers.lister(Kinds.POD, Picture.POD_FIELDS);
    WorkloadSpec.declare(listers);
  }

  @Override
  public Resolution<Forecast> resolve(ForecastOf question) {
    return withSetup(question.scenario(), setup -> new Forecaster(setup).forecast());
  }

  /** Reads what a scenario needs, and answers from that. */
  public <A> Resolution<A> withSetup(Scenario scenario, Function<Setup, A> use) {
    try {
      List<WorkloadSpec> released = WorkloadSpec.released(listers);
      Optional<String> excess = Setup.excess(scenario, released, () -> nodes.all().size());
      if (excess.isPresent()) {
        return Resolution.none(ForecastOf.TOO_LARGE, excess.get());
      }
      return read(scenario, released, use);
    } catch (PlimsollException e) {
      if (e.getCause() instanceof MalformedException) {
        return Resolution.none(Reason.MALFORMED, e.getMessage());
      }
      throw e;
    }
  }

  /** The rules come first, since they may declare more of a pod's fields. */
  private <A> Resolution<A> read(
      Scenario scenario, List<WorkloadSpec> released, Function<Setup, A> use) {
    Resolution<List<SimulationRule>> rules = context.resolve(new RulesOf(scenario));
    pods.start();
    for (String name :
        Iterables.concat(scenario.drained(), scenario.lost(), scenario.added().keySet())) {
      if (nodes.start().get("", name).isEmpty()) {
        return AnyKind.notFound(ObjectRef.of(Kinds.NODE, "", name));
      }
    }
    if (!scenario.drained().isEmpty() || !scenario.lost().isEmpty()) {
      listers.lister(Kinds.REPLICA_SET, Projection.NONE).start();
    }
    Picture picture =
        new Picture(
            listers,
            context.clock().instant(),
            rules.answer().orElse(List.of()),
            nodes.all(),
            pods.all());
    Set<String> understood =
        picture.hosts().stream().map(host -> host.state().name()).collect(toSet());
    if (!understood.containsAll(scenario.added().keySet())) {
      return Resolution.none(picture.unreadNodes().get(0));
    }
    A answer = use.apply(Setup.of(picture, scenario, released));
    return Resolution.of(answer).withReasons(rules.reasons()).withReasons(picture.gaps());
  }
}
