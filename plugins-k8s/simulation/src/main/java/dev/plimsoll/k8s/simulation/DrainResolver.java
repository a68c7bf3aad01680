package dev.plimsoll.k8s.simulation;

import static java.util.stream.Collectors.toSet;

import dev.plimsoll.api.k8s.DrainOf;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.k8s.model.AnyKind;
import dev.plimsoll.k8s.model.DisruptionBudgets;
import dev.plimsoll.k8s.model.NodeState;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.ResolverContext;
import java.util.List;
import java.util.Set;

/** Answers each question about a drain from a snapshot of its own. */
public final class DrainResolver implements Resolver<DrainOf, List<Placement>> {
  private final ClusterReader reader;
  private final Lister budgets;

  public DrainResolver(ResolverContext context) {
    reader = new ClusterReader(context.listers());
    budgets = context.listers().lister(DisruptionBudgets.KIND, DisruptionBudgets.FIELDS);
  }

  @Override
  public Resolution<List<Placement>> resolve(DrainOf question) {
    budgets.start();
    ClusterSnapshot snapshot = reader.read();
    Set<String> drained = Set.copyOf(question.nodes());
    Set<String> known = snapshot.nodes().stream().map(NodeState::name).collect(toSet());
    for (String name : question.nodes()) {
      if (!known.contains(name) && snapshot.unreadNodes().isEmpty()) {
        return AnyKind.notFound(ObjectRef.of(Kinds.NODE, "", name));
      }
    }
    List<Placement> placements =
        new Drain(snapshot, drained, new Evictions(budgets, snapshot)).run();
    return Resolution.of(placements).withReasons(snapshot.gaps());
  }
}
