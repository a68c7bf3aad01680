package dev.plimsoll.k8s.simulation;

import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * One drain. Its nodes stay in the cluster, cordoned, with the pods that belong to them. The
 * others' replacements are placed one after another, each on the emptiest node that takes it, much
 * as the scheduler's default scoring would. Those that are certain to fit come first, so that no
 * placement rests on a guess.
 */
final class Drain {
  /** A pod that waits for another to be placed is tried again, in at most this many rounds. */
  private static final int ROUNDS = 16;

  private record Move(ClusterSnapshot.Entry entry, Pod pod) {
    /** The scheduler takes higher priorities first. Large pods are the hardest to place late. */
    static final Comparator<Move> ORDER =
        Comparator.<Move>comparingLong(move -> move.pod.priority().orElse(0))
            .thenComparing(move -> ResourceLists.amount(move.pod.requests(), ResourceLists.MEMORY))
            .thenComparing(move -> ResourceLists.amount(move.pod.requests(), ResourceLists.CPU))
            .reversed();
  }

  private final ClusterSnapshot snapshot;
  private final Set<String> drained;
  private final Evictions evictions;
  private final Cluster cluster;
  private final List<Placement> placements = new ArrayList<>();

  /** The verdicts on pods that were not placed, which hold until another pod is. */
  private final Map<Pod, Verdict> unplaced = new HashMap<>();

  Drain(ClusterSnapshot snapshot, Set<String> drained, Evictions evictions) {
    this.snapshot = snapshot;
    this.drained = drained;
    this.evictions = evictions;
    cluster =
        new Cluster(
            snapshot,
            node -> drained.contains(node.name()) ? node.drained() : node,
            entry -> !leaves(entry),
            drained);
  }

  private boolean leaves(ClusterSnapshot.Entry entry) {
    return drained.contains(entry.node()) && !entry.belongsToNode();
  }

  List<Placement> run() {
    List<Move> waiting = new ArrayList<>();
    for (ClusterSnapshot.Entry entry : snapshot.entries()) {
      // A terminating pod is going anyway, and its controller has already seen to that.
      if (leaves(entry) && !entry.terminating()) {
        Resolution<Pod> replacement = snapshot.replacementOf(entry);
        replacement
            .answer()
            .ifPresentOrElse(
                pod -> waiting.add(new Move(entry, pod)),
                () -> conclude(entry, Verdict.unknown(replacement.reasons())));
      }
    }
    waiting.sort(Move.ORDER);
    List<Move> left = placeCertain(waiting, pod -> true);
    for (int round = 1, before = waiting.size(); round < ROUNDS && left.size() < before; round++) {
      before = left.size();
      left = placeCertain(left, Pod::dependsOnOtherPods);
    }
    explain(left);
    return List.copyOf(placements);
  }

  /** Places those that are worth trying and certainly fit, and returns the rest. */
  private List<Move> placeCertain(List<Move> moves, Predicate<Pod> worthTrying) {
    List<Move> left = new ArrayList<>();
    Set<Pod> refused = new HashSet<>();
    for (Move move : moves) {
      Optional<Node> node =
          worthTrying.test(move.pod) && !refused.contains(move.pod)
              ? Verdict.firstFit(move.pod, cluster, Rules.ofDrain(move.pod, cluster))
              : Optional.empty();
      if (node.isPresent()) {
        cluster.place(move.pod, node.get());
        conclude(move.entry, Verdict.fitting(node.get()));
      } else {
        refused.add(move.pod);
        left.add(move);
      }
    }
    return left;
  }

  /** The undecided pods are given their room first, since the others may have to do without it. */
  private void explain(List<Move> left) {
    List<Move> roomless = new ArrayList<>();
    for (Move move : left) {
      if (verdictOn(move.pod).room().isPresent()) {
        holdRoomFor(move);
      } else {
        roomless.add(move);
      }
    }
    roomless.forEach(this::holdRoomFor);
  }

  private void holdRoomFor(Move move) {
    Verdict verdict = verdictOn(move.pod);
    if (verdict.room().isPresent()) {
      cluster.place(move.pod, verdict.room().get());
      unplaced.clear();
    }
    conclude(
        move.entry,
        verdict.isFit()
            ? verdict.openedBy(
                List.of(
                    PlacementCode.DEPENDS_ON_UNDECIDED.because(
                        "it fits only beside pods whose own place is not certain", "")))
            : verdict);
  }

  private Verdict verdictOn(Pod pod) {
    return unplaced.computeIfAbsent(
        pod, first -> Verdict.of(pod, cluster, Rules.ofDrain(pod, cluster)));
  }

  private void conclude(ClusterSnapshot.Entry entry, Verdict verdict) {
    placements.add(
        verdict
            .with(evictions.evict(entry.object(), verdict))
            .about(entry.object().ref(), entry.node()));
  }
}
