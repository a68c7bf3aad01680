package dev.plimsoll.k8s.simulation.internal.plan;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Plan;
import dev.plimsoll.api.k8s.PlanOf;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.k8s.model.Pools;
import dev.plimsoll.k8s.simulation.internal.forecast.ForecastResolver;
import dev.plimsoll.k8s.simulation.internal.forecast.Setup;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.ResolverContext;
import java.util.List;
import java.util.Map;

/** Finds the nodes to add, then those that can go, and then why the others stay. */
public final class PlanResolver implements Resolver<PlanOf, Plan> {
  private record Found(
      List<Pool> pools,
      List<Addition> add,
      List<String> remove,
      Map<String, List<Reason>> kept,
      List<Change> changes,
      List<Trouble> unhelped,
      boolean isCutShort)
      implements Plan {}

  private final ResolverContext context;

  /** It declares no field until it is asked, so that a server which is never asked keeps none. */
  public PlanResolver(ResolverContext context) {
    this.context = context;
  }

  @Override
  public Resolution<Plan> resolve(PlanOf question) {
    Lister marks = context.listers().withoutForecasts().lister(Kinds.NODE, Hindrances.NODE_FIELDS);
    return new ForecastResolver(context)
        .withSetup(question.scenario(), setup -> plan(question, setup, marks))
        .then(plan -> plan);
  }

  private static Resolution<Plan> plan(PlanOf question, Setup setup, Lister marks) {
    if (question.loss() == PlanOf.Loss.ZONE
        && setup.picture().hosts().stream()
                .flatMap(host -> Pools.zoneOf(host.state().labels()).stream())
                .distinct()
                .count()
            < 2) {
      return Resolution.none(
          PlanOf.NO_OTHER_ZONE,
          "the nodes' labels name no second zone, so no plan survives the loss of one");
    }
    Judge judge = new Judge(setup, question);
    Expansion expansion = new Expansion(judge);
    Scenario grown = expansion.search();
    Hindrances hindrances = new Hindrances(setup, judge, grown, marks);
    Shrinkage shrinkage = new Shrinkage(judge, grown, hindrances);
    List<String> remove = shrinkage.search();
    boolean cutShort = judge.ranOut();
    Scenario after = grown.draining(remove);
    Board board = judge.board(after);
    List<Plan.Pool> pools = PoolSums.sizes(board.cluster, setup.newNodes(), question.headroom());
    Objections objections = new Objections(judge, after, board, hindrances, shrinkage.putBack());
    return Resolution.of(
        new Found(
            pools,
            expansion.additions(),
            remove,
            objections.kept(),
            objections.changes(),
            judge.excuses.troubles(),
            cutShort));
  }
}
