package dev.plimsoll.k8s.simulation.internal.plan;

import static java.util.Comparator.comparingInt;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.plimsoll.api.k8s.Plan;
import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Story;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What goes wrong whatever is added, and so is not held against a plan. */
final class Excuses {
  private record Lasting(ObjectRef workload, List<ObjectRef> pods, List<Reason> reasons)
      implements Plan.Trouble {}

  private final Map<ObjectRef, List<ObjectRef>> unplaced = new HashMap<>();
  private final Set<List<Object>> warnings = new HashSet<>();
  private final Set<ObjectRef> exposed = new HashSet<>();
  private final Set<Optional<String>> crowded = new HashSet<>();
  private final SetMultimap<ObjectRef, Reason> reasons = LinkedHashMultimap.create();

  void clear() {
    unplaced.clear();
    warnings.clear();
    exposed.clear();
    crowded.clear();
    reasons.clear();
  }

  /** Excuses a setback, with which none of these empty nodes would help. */
  void add(Setback setback, List<Node> standIns) {
    Board board = setback.board();
    if (setback instanceof Setback.Unplaced some) {
      Multimaps.asMap(Multimaps.index(some.stories(), story -> story.workload))
          .forEach(
              (workload, stories) -> {
                unplaced.put(workload, stories.stream().map(story -> story.pod).toList());
                reasons.putAll(workload, whyUnplaced(stories.get(0), board, standIns));
              });
    } else if (setback instanceof Setback.Warned some) {
      some.warnings()
          .forEach(
              (workload, why) -> {
                if (warnings.add(List.of(workload, why.code()))
                    && !ForecastCode.PREEMPTION.is(why)) {
                  reasons.put(workload, why);
                }
              });
    } else if (setback instanceof Setback.Crowded some) {
      crowded.add(some.pool().name());
      reasons.put(
          some.pool().nodes().get(0).host.object().ref(),
          PlanCode.HEADROOM.because("no added node would give its pool that much headroom"));
    } else if (setback instanceof Setback.Exposed some) {
      for (Resident pod : some.stranded()) {
        if (exposed.add(board.workloadOf(pod))) {
          Reason why = onNewNode(pod, board, standIns);
          reasons.put(
              board.workloadOf(pod),
              PlanCode.SURVIVAL.because(some.event() + ", " + why.message(), why.fix()));
        }
      }
    }
  }

  private static List<Reason> whyUnplaced(Story story, Board board, List<Node> standIns) {
    if (Setback.Unplaced.lacksOnlyANode(story) && story.doubts().isEmpty()) {
      Resident pod = story.resident().orElseThrow();
      return List.of(
          pod.belongsToNode()
              ? ForecastCode.FITS_NO_NODE.because("it belongs to one node, which does not take it")
              : onNewNode(pod, board, standIns));
    }
    List<Reason> known = Stream.concat(story.refusal().stream(), story.doubts().stream()).toList();
    return known.isEmpty() && !story.draft().node().isEmpty()
        ? List.of(Hindrances.pinnedTo(story.draft().node()))
        : known;
  }

  private static Reason onNewNode(Resident pod, Board board, List<Node> standIns) {
    Reason why = board.seating.whyNot(pod, standIns).reason();
    return standIns.isEmpty()
        ? ForecastCode.NO_NODES.because("there is no kind of node of which more could be added")
        : new Reason(why.code(), "even on a new node, " + why.message(), "");
  }

  /** Returns how many of a workload's pods may be left without a node. */
  int unplaced(ObjectRef workload) {
    return unplaced.getOrDefault(workload, List.of()).size();
  }

  boolean covers(ObjectRef workload, Reason warning) {
    return warnings.contains(List.of(workload, warning.code()));
  }

  boolean isExposed(ObjectRef workload) {
    return exposed.contains(workload);
  }

  boolean isCrowded(PoolSums pool) {
    return crowded.contains(pool.name());
  }

  /** Returns it all, with the workloads that have the most pods without a node first. */
  List<Plan.Trouble> troubles() {
    return Sets.union(reasons.keySet(), unplaced.keySet()).stream()
        .sorted(
            comparingInt((ObjectRef workload) -> -unplaced(workload))
                .thenComparing(ObjectRef::toString))
        .<Plan.Trouble>map(
            workload ->
                new Lasting(
                    workload,
                    unplaced.getOrDefault(workload, List.of()),
                    List.copyOf(reasons.get(workload))))
        .toList();
  }
}
