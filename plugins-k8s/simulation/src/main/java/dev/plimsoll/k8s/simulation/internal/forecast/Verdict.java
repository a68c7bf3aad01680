package dev.plimsoll.k8s.simulation.internal.forecast;

import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Story;
import dev.plimsoll.k8s.simulation.internal.scheduler.Misfit;
import dev.plimsoll.spi.lister.ObjectRef;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What becomes of one pod that needs a node. */
record Verdict(
    ObjectRef pod,
    ObjectRef workload,
    Map<String, String> labels,
    Placement.Cause cause,
    boolean isExpendable,
    Optional<String> from,
    Optional<Boolean> fits,
    Optional<String> node,
    Misfit misfit)
    implements Placement {
  static Verdict of(Story story, Optional<Boolean> fits, Misfit misfit) {
    return new Verdict(
        story.pod,
        story.workload,
        story.original.labels(),
        story.cause(),
        story.original.constraints().priority().orElse(0) < 0,
        story.from(),
        fits,
        story.node().filter(any -> fits.orElse(false)).map(Node::name),
        misfit);
  }

  @Override
  public Map<String, Quantity> lacking() {
    return misfit.lacking();
  }

  @Override
  public List<Placement.Obstacle> obstacles() {
    return misfit.obstacles();
  }

  @Override
  public Optional<String> nearestMiss() {
    return misfit.nearestMiss();
  }

  @Override
  public Optional<String> pool() {
    return misfit.pool();
  }

  @Override
  public List<String> smallestChange() {
    return misfit.smallestChange();
  }
}
