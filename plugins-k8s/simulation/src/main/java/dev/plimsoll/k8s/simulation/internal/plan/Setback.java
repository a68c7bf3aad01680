package dev.plimsoll.k8s.simulation.internal.plan;

import com.google.common.collect.SetMultimap;
import dev.plimsoll.api.k8s.PlanOf;
import dev.plimsoll.k8s.model.Pools;
import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Story;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.toolkit.Names;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How one run of a proposal goes wrong. Its board is as it was at that moment. */
sealed interface Setback {
  Board board();

  /** Returns it as the reason why one more node cannot go. */
  Reason reason();

  /** Returns the pods that lack only a node, largest first. */
  default List<Resident> stranded() {
    return List.of();
  }

  /** Returns whether a node like this one would be there to help. */
  default boolean admits(Node node) {
    return true;
  }

  /** Some pods get no node, or may not. */
  record Unplaced(Board board, List<Story> stories) implements Setback {
    static boolean lacksOnlyANode(Story story) {
      return story
          .resident()
          .filter(pod -> pod.node() == null && pod.isActive() && pod.draft().node().isEmpty())
          .isPresent();
    }

    @Override
    public List<Resident> stranded() {
      return stories.stream()
          .filter(Unplaced::lacksOnlyANode)
          .flatMap(story -> story.resident().stream())
          .sorted(Board.LARGEST_FIRST)
          .toList();
    }

    @Override
    public Reason reason() {
      Story first = stories.get(0);
      return first
          .refusal()
          .or(() -> first.doubts().stream().findFirst())
          .map(why -> Hindrances.about(first.workload, why))
          .orElse(
              ForecastCode.SCHEDULER_CHOICE.because(
                  "its pods fit only if the scheduler chooses well, and otherwise "
                      + first.workload
                      + " lacks a node"));
    }
  }

  /**
   * A drain or a rollout gives warnings.
   *
   * @param nodes a warning for each of the plan's nodes whose pods have any
   */
  record Warned(Board board, SetMultimap<ObjectRef, Reason> warnings, Map<String, Reason> nodes)
      implements Setback {
    @Override
    public Reason reason() {
      Map.Entry<ObjectRef, Reason> first = warnings.entries().iterator().next();
      return Hindrances.about(first.getKey(), first.getValue());
    }
  }

  /** A pool has too little headroom. */
  record Crowded(Board board, PoolSums pool) implements Setback {
    @Override
    public Reason reason() {
      return pool.shortage();
    }

    @Override
    public boolean admits(Node node) {
      return pool.has(node);
    }
  }

  /**
   * Pods find no node after a loss.
   *
   * @param lost the name of the node or the zone
   */
  record Exposed(Board board, PlanOf.Loss loss, String lost, List<Resident> stranded)
      implements Setback {
    String event() {
      return "after the loss of " + Names.of(loss) + " " + lost;
    }

    @Override
    public Reason reason() {
      return PlanCode.SURVIVAL.because(
          "without it, " + board.workloadOf(stranded.get(0)) + " would lack a node " + event());
    }

    @Override
    public boolean admits(Node node) {
      return loss == PlanOf.Loss.NODE
          || !Pools.zoneOf(node.state().labels()).equals(Optional.of(lost));
    }
  }
}
