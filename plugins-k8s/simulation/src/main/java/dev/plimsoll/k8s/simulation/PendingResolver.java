package dev.plimsoll.k8s.simulation;

import dev.plimsoll.api.k8s.PendingPods;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.ResolverContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Judges each pod that waits for a node alone, against the cluster as it is. */
public final class PendingResolver implements Resolver<PendingPods, List<Placement>> {
  private final ClusterReader reader;

  public PendingResolver(ResolverContext context) {
    reader = new ClusterReader(context.listers());
  }

  @Override
  public Resolution<List<Placement>> resolve(PendingPods question) {
    ClusterSnapshot snapshot = reader.read();
    Cluster cluster = new Cluster(snapshot, UnaryOperator.identity(), entry -> true, Set.of());
    EmptyNodes empty = new EmptyNodes(snapshot);
    Map<Pod, Verdict> known = new HashMap<>();
    List<Placement> placements = new ArrayList<>();
    for (ClusterSnapshot.Entry entry : snapshot.entries()) {
      if (entry.node().isEmpty() && !entry.terminating()) {
        Optional<ObjectRef> controller = entry.object().controller();
        Verdict verdict =
            entry
                .pod()
                .answer()
                .map(
                    pod ->
                        known.computeIfAbsent(pod, first -> judge(pod, controller, cluster, empty)))
                .orElseGet(() -> Verdict.unknown(entry.pod().reasons()));
        placements.add(verdict.about(entry.object().ref(), ""));
      }
    }
    return Resolution.of(List.copyOf(placements)).withReasons(snapshot.gaps());
  }

  private static Verdict judge(
      Pod pod, Optional<ObjectRef> controller, Cluster cluster, EmptyNodes empty) {
    Verdict verdict = Verdict.of(pod, cluster, Rules.ofScheduler(pod, cluster));
    if (verdict.nearestMiss().isPresent()
        && verdict.isRefusal()
        && empty.judge(pod, controller).isRefusal()) {
      return verdict.with(
          List.of(
              PlacementCode.FITS_NO_NODE.because(
                  "no node would take it even if only DaemonSets ran there", "")));
    }
    if (verdict.isFit() && verdict.room().orElseThrow().state().isNotReady()) {
      return verdict.with(
          List.of(
              PlacementCode.NODE_NOT_READY.because(
                  "the scheduler would bind it, but only to a node that is not ready", "")));
    }
    return verdict;
  }
}
