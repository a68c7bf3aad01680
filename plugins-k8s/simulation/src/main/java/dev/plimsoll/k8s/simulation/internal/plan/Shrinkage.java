package dev.plimsoll.k8s.simulation.internal.plan;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.k8s.model.Constraints;
import dev.plimsoll.k8s.model.NodeSelector;
import dev.plimsoll.k8s.simulation.internal.cluster.Demand;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Resources;
import dev.plimsoll.k8s.simulation.internal.cluster.Story;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the most nodes that can go. It packs the cluster in a few orders, and puts nodes back until
 * the judge is content. With the effort that is left it tries more nodes, and at last every set
 * that the sums allow and that could be better.
 */
final class Shrinkage {
  /**
   * A node that nothing hinders.
   *
   * @param room the CPU, the memory and the slots for pods that the cluster loses with it
   * @param load the size of the pods that have to move
   * @param largest the size of the largest of them
   * @param moved the CPU and the memory that they request in all
   * @param choosy whether one of them keeps to some nodes
   */
  private record Leaver(
      String name,
      List<Long> room,
      double fullness,
      long load,
      int pods,
      long largest,
      List<Long> moved,
      boolean choosy) {
    static Leaver of(Node node, Board board) {
      List<Demand> pods = Board.movable(node).stream().map(board::demandElsewhere).toList();
      List<Long> free = freeOn(node);
      long cpu = pods.stream().mapToLong(pod -> pod.of(Resources.CPU)).sum();
      long memory = pods.stream().mapToLong(pod -> pod.of(Resources.MEMORY)).sum();
      return new Leaver(
          node.name(),
          List.of(free.get(0) + cpu, free.get(1) + (memory >> 10), free.get(2) + pods.size()),
          Math.max(
              cpu / (1.0 + node.allocatable(Resources.CPU)),
              memory / (1.0 + node.allocatable(Resources.MEMORY))),
          pods.stream().mapToLong(Board::sizeOf).sum(),
          pods.size(),
          pods.stream().mapToLong(Board::sizeOf).max().orElse(0),
          List.of(cpu, memory >> 10, 0L),
          Board.movable(node).stream().anyMatch(Shrinkage::isChoosy));
    }
  }

  private static final int SUMS = 3;

  private static final List<Comparator<Leaver>> ORDERS =
      List.of(
          comparingDouble(Leaver::fullness),
          comparingLong((Leaver node) -> node.room.get(0) + (node.room.get(1) >> 12))
              .thenComparingLong(Leaver::load),
          comparingLong(Leaver::largest),
          comparingInt(Leaver::pods));

  /** The pods that are hardest to place move while there is most room. */
  private static final Comparator<Leaver> DRAINING_ORDER =
      comparing((Leaver node) -> !node.choosy)
          .thenComparingLong(node -> -node.largest)
          .thenComparing(Leaver::name);

  private final Judge judge;
  private final Scenario base;
  private final List<Leaver> leavers = new ArrayList<>();
  private final long[] free = new long[SUMS];
  private final Map<String, Reason> putBack = new HashMap<>();
  private List<Leaver> best = List.of();

  /** The board that the leavers were read from, until the first packing takes it. */
  private final Deque<Board> unused = new ArrayDeque<>();

  Shrinkage(Judge judge, Scenario base, Hindrances hindrances) {
    this.judge = judge;
    this.base = base;
    Board board = judge.board(base);
    for (Node node : board.open()) {
      List<Long> own = freeOn(node);
      Arrays.setAll(free, sum -> free[sum] + own.get(sum));
      if (!node.added && hindrances.of(node).isEmpty()) {
        leavers.add(Leaver.of(node, board));
      }
    }
    leavers.sort(ORDERS.get(0));
    unused.add(board);
  }

  /** Memory is in KiB, so that the sum over vast nodes is still a number. */
  private static List<Long> freeOn(Node node) {
    return List.of(
        Math.max(0, node.free(Resources.CPU)),
        (Math.max(0, node.free(Resources.MEMORY)) + 1023) >> 10,
        Math.max(0, node.freeSlots()));
  }

  private static boolean isChoosy(Resident pod) {
    Constraints own = pod.pod().constraints();
    return !pod.draft().claims().isEmpty()
        || !own.nodeSelector().equals(NodeSelector.ANY)
        || !own.nodeAffinity().equals(NodeSelector.ANY);
  }

  /** Returns the nodes that can go, in the order to drain them. */
  List<String> search() {
    judge.begin("Finding nodes to remove", Judge.EFFORT);
    for (List<Leaver> order :
        ORDERS.stream().map(one -> leavers.stream().sorted(one).toList()).distinct().toList()) {
      if (couldImprove(List.of(), leavers) && judge.mayGoOn()) {
        List<Leaver> packed = pack(order);
        judge.chargeFor(without(packed));
        List<Leaver> mended = packed.size() > best.size() ? mend(packed) : best;
        best = mended.size() > best.size() ? mended : best;
      }
    }
    if (couldImprove(List.of(), leavers) && judge.mayGoOn()) {
      List<Leaver> hopeful = ableToGoAlone();
      extend(hopeful);
      explore(List.of(), hopeful);
    }
    return best.stream().sorted(DRAINING_ORDER).map(Leaver::name).toList();
  }

  /** Returns why the judge would not let some nodes go that packing did. */
  Map<String, Reason> putBack() {
    return putBack;
  }

  private Scenario without(List<Leaver> nodes) {
    return base.draining(Lists.transform(nodes, Leaver::name));
  }

  private static List<Leaver> and(List<Leaver> some, Leaver one) {
    return Stream.concat(some.stream(), Stream.of(one)).toList();
  }

  private long left(int sum, List<Leaver> gone) {
    return free[sum] - gone.stream().mapToLong(node -> node.room.get(sum)).sum();
  }

  private boolean sumsAllow(List<Leaver> gone) {
    return IntStream.range(0, SUMS).allMatch(sum -> left(sum, gone) >= 0);
  }

  /** Returns whether the sums let enough of some more nodes go to beat the best plan. */
  private boolean couldImprove(List<Leaver> gone, List<Leaver> more) {
    int wanted = Math.max(0, best.size() + 1 - gone.size());
    return wanted <= more.size()
        && IntStream.range(0, SUMS)
            .allMatch(
                sum ->
                    more.stream().mapToLong(node -> node.room.get(sum)).sorted().limit(wanted).sum()
                        <= left(sum, gone));
  }

  /**
   * The scheduler fills nodes evenly, and so leaves about one pod's room unused on each. A large
   * cluster is packed with that to spare, since few verdicts on it can be afforded.
   */
  private long slack(int sum, Board board) {
    return board.isLarge()
        ? leavers.stream().mapToLong(node -> node.moved.get(sum)).sum()
            / Math.max(1, leavers.stream().mapToInt(Leaver::pods).sum())
        : 0;
  }

  private List<Leaver> pack(List<Leaver> order) {
    Board board = unused.isEmpty() ? judge.board(base) : unused.remove();
    List<Leaver> gone = new ArrayList<>();
    long[] left = free.clone();
    long[] slack = IntStream.range(0, SUMS).mapToLong(sum -> slack(sum, board)).toArray();
    for (Leaver node : order) {
      if (IntStream.range(0, SUMS)
          .allMatch(sum -> node.room.get(sum) + slack[sum] * board.open().size() <= left[sum])) {
        if (board.drain(board.cluster.node(node.name).orElseThrow()).isEmpty()
            && judge.crowded(board).isEmpty()) {
          board.commit();
          gone.add(node);
          Arrays.setAll(left, sum -> left[sum] - node.room.get(sum));
        }
        board.rollBack(0);
      }
    }
    return gone;
  }

  /**
   * Puts nodes back until the rest holds. A large plan gives more back, since each verdict is dear.
   */
  private List<Leaver> mend(List<Leaver> packed) {
    List<Leaver> gone = new ArrayList<>(packed);
    int spare = gone.size() / 100;
    while (gone.size() > best.size()) {
      Setback setback = judge.firstSetback(without(gone)).orElse(null);
      if (setback == null) {
        break;
      }
      List<String> latestFirst = Lists.reverse(gone).stream().map(Leaver::name).toList();
      Set<String> back =
          new LinkedHashSet<>(
              setback instanceof Setback.Warned warned
                  ? warned.nodes().keySet()
                  : roomFor(setback, latestFirst));
      if (back.isEmpty() || !(setback instanceof Setback.Warned)) {
        Stream.concat(
                latestFirst.stream()
                    .filter(
                        name -> setback.admits(setback.board().cluster.node(name).orElseThrow())),
                latestFirst.stream())
            .filter(name -> !back.contains(name))
            .distinct()
            .limit(back.isEmpty() ? spare + 1 : spare)
            .toList()
            .forEach(back::add);
        spare = Math.min(gone.size(), 2 * spare);
      }
      Reason why = setback.reason();
      back.forEach(
          name ->
              putBack.put(
                  name,
                  setback instanceof Setback.Warned warned
                      ? warned.nodes().getOrDefault(name, why)
                      : why));
      gone.removeIf(node -> back.contains(node.name));
    }
    return gone;
  }

  /** Returns the nodes that would take the stranded pods: their own first, and then any others. */
  private static Set<String> roomFor(Setback setback, List<String> gone) {
    Board board = setback.board();
    Set<String> known = Set.copyOf(gone);
    Set<String> back = new LinkedHashSet<>();
    Set<Resident> waiting = new LinkedHashSet<>(setback.stranded());
    if (setback instanceof Setback.Unplaced unplaced) {
      unplaced.stories().stream()
          .filter(story -> !Setback.Unplaced.lacksOnlyANode(story))
          .flatMap(story -> story.from().stream())
          .filter(known::contains)
          .forEach(back::add);
      for (Resident pod : setback.stranded()) {
        String from = pod.story().flatMap(Story::from).orElse("");
        if (waiting.contains(pod) && known.contains(from) && back.add(from)) {
          board
              .fill(board.standIn(board.cluster.node(from).orElseThrow()), waiting)
              .forEach(waiting::remove);
        }
      }
      waiting.removeIf(pod -> pod.story().flatMap(Story::from).filter(back::contains).isPresent());
    }
    for (String name : gone) {
      Node node = board.cluster.node(name).orElseThrow();
      if (!waiting.isEmpty()
          && !back.contains(name)
          && setback.admits(node)
          && waiting.removeAll(Set.copyOf(board.fill(board.standIn(node), waiting)))) {
        back.add(name);
      }
    }
    return back;
  }

  private List<Leaver> ableToGoAlone() {
    Board board = judge.board(base);
    List<Leaver> able = new ArrayList<>();
    for (Leaver node : leavers) {
      if (board.drain(board.cluster.node(node.name).orElseThrow()).isEmpty()
          || (judge.mayGoOn() && judge.mayHold(without(List.of(node))))) {
        able.add(node);
      }
      board.rollBack(0);
    }
    return able;
  }

  /** Adds nodes to the best plan: some at a time while that works, and then one by one. */
  private void extend(List<Leaver> hopeful) {
    Deque<Leaver> rest = new ArrayDeque<>(hopeful);
    rest.removeAll(Set.copyOf(best));
    int step = 1 + best.size() / 32;
    while (!rest.isEmpty()) {
      int taken = Math.min(step, rest.size());
      List<Leaver> more = Stream.concat(best.stream(), rest.stream().limit(taken)).toList();
      boolean holds =
          sumsAllow(more) && judge.mayGoOn() && judge.firstSetback(without(more)).isEmpty();
      best = holds ? more : best;
      for (int done = holds || taken == 1 ? taken : 0; done > 0; done--) {
        rest.pop();
      }
      step = holds ? step : Math.max(1, taken / 2);
    }
  }

  /** Tries each set that has some nodes and any of some more, unless a part of it has failed. */
  private void explore(List<Leaver> gone, List<Leaver> more) {
    for (int i = 0;
        i < more.size() && couldImprove(gone, more.subList(i, more.size())) && judge.mayGoOn();
        i++) {
      List<Leaver> next = and(gone, more.get(i));
      List<Leaver> rest = more.subList(i + 1, more.size());
      if (couldImprove(next, rest) && judge.mayHold(without(next))) {
        explore(next, rest);
      }
    }
    if (gone.size() > best.size() && judge.firstSetback(without(gone)).isEmpty()) {
      best = gone;
    }
  }
}
