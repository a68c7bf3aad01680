package dev.plimsoll.k8s.simulation.internal.plan;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import dev.plimsoll.api.k8s.Plan;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.scheduler.Seating;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Why each node stays once a plan is carried out, and what would let more of them go. */
final class Objections {
  private static final Reason UNTRIED =
      PlanCode.SEARCH_CUT_SHORT.because(
          "its pods may fit on the other nodes, but the search ended before that was shown");

  private record Lever(ObjectRef object, Reason reason, List<String> frees)
      implements Plan.Change {}

  /** The nodes that one thing alone keeps, and what its fix does to the workload's pods. */
  private record Grip(Hindrances.Hold hold, UnaryOperator<Pod> cure, List<Node> nodes) {}

  private final Judge judge;
  private final Scenario after;
  private final Board board;
  private final Map<String, Reason> putBack;
  private final ListMultimap<ObjectRef, Resident> pods;
  private final Map<String, List<Reason>> kept = new LinkedHashMap<>();
  private final Map<List<Object>, Grip> grips = new LinkedHashMap<>();

  /** Takes the scenario with the plan in it, and a board of that. */
  Objections(
      Judge judge,
      Scenario after,
      Board board,
      Hindrances hindrances,
      Map<String, Reason> putBack) {
    this.judge = judge;
    this.after = after;
    this.board = board;
    this.putBack = putBack;
    pods =
        Multimaps.index(
            board.open().stream().flatMap(node -> Board.movable(node).stream()).toList(),
            board::workloadOf);
    judge.begin(
        "Finding why nodes stay", board.cluster.residents().size() > 5_000 ? 0 : Judge.EFFORT / 3);
    judge.question.progress().accept("Finding why nodes stay...");
    for (Node node : board.open()) {
      Set<Hindrances.Hold> holds = hindrances.of(node);
      if (holds.size() == 1) {
        grip(holds.iterator().next(), UnaryOperator.identity(), node);
      }
      if (!node.added) {
        kept.put(
            node.name(),
            holds.isEmpty()
                ? List.of(tryWithout(node))
                : holds.stream().map(Hindrances.Hold::reason).toList());
        board.rollBack(0);
      }
    }
  }

  Map<String, List<Reason>> kept() {
    return Collections.unmodifiableMap(kept);
  }

  private void grip(Hindrances.Hold hold, UnaryOperator<Pod> cure, Node node) {
    if (!hold.reason().fix().isEmpty()) {
      grips
          .computeIfAbsent(
              List.of(hold.object(), hold.reason().fix()),
              first -> new Grip(hold, cure, new ArrayList<>()))
          .nodes
          .add(node);
    }
  }

  private Reason tryWithout(Node node) {
    Optional<Resident> stranded = board.drain(node);
    if (stranded.isPresent()) {
      return whyStranded(stranded.get(), node);
    }
    return judge.crowded(board).stream()
        .findFirst()
        .or(
            () ->
                judge.mayGoOn()
                    ? judge.firstSetback(after.draining(List.of(node.name())))
                    : Optional.empty())
        .map(Setback::reason)
        .orElse(putBack.getOrDefault(node.name(), UNTRIED));
  }

  private Reason whyStranded(Resident pod, Node node) {
    ObjectRef workload = board.workloadOf(pod);
    Seating.Refusal refusal = board.seating.whyNot(pod, board.open());
    Reason why = refusal.reason();
    boolean keepsApart = ForecastCode.POD_ANTI_AFFINITY.is(why);
    int replicas = pods.get(workload).size();
    if (keepsApart
        && replicas > 1
        && pod.pod().constraints().antiAffinity().stream()
            .anyMatch(term -> term.pods().matches(pod.pod()))) {
      why =
          new Reason(
              why.code(),
              "%s needs %,d nodes, since its anti-affinity keeps its pods apart"
                  .formatted(workload, replicas),
              why.fix());
    } else {
      why =
          new Reason(
              why.code(),
              workload + " would lack a node, since on the others " + why.message(),
              why.fix());
    }
    grip(new Hindrances.Hold(workload, why), refusal.cure(), node);
    return why;
  }

  /** Makes each change on the board, and drains the nodes that it alone kept. */
  List<Plan.Change> changes() {
    List<Plan.Change> changes = new ArrayList<>();
    for (Grip grip : grips.values()) {
      pods.get(grip.hold.object()).forEach(pod -> board.change(pod, grip.cure));
      List<String> freed = new ArrayList<>();
      for (Node node : grip.nodes.stream().sorted(comparingLong(Node::scoredCpu)).toList()) {
        int mark = board.mark();
        if (board.drain(node).isEmpty() && judge.hasReserves(board)) {
          freed.add(node.name());
        } else {
          board.rollBack(mark);
        }
      }
      board.rollBack(0);
      if (!freed.isEmpty()) {
        changes.add(new Lever(grip.hold.object(), grip.hold.reason(), List.copyOf(freed)));
      }
    }
    changes.sort(comparingInt(change -> -change.frees().size()));
    return changes;
  }
}
