package dev.plimsoll.k8s.simulation.internal.plan;

import static dev.plimsoll.k8s.simulation.internal.forecast.Playout.FEWEST_RUNS;
import static dev.plimsoll.k8s.simulation.internal.forecast.Playout.MOST_RUNS;
import static java.util.stream.Collectors.toCollection;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Multiset;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.plimsoll.api.k8s.PlanOf;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.k8s.model.Pools;
import dev.plimsoll.k8s.simulation.internal.cluster.Chance;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Picture;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Story;
import dev.plimsoll.k8s.simulation.internal.forecast.Playout;
import dev.plimsoll.k8s.simulation.internal.forecast.Setup;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Says whether a proposal holds: whether it goes well in each of the runs that a forecast of it
 * would play, and in some more. It counts effort and not time, so the same input gives the same
 * plan.
 */
final class Judge {
  /** About how many nodes and pods a search may look at, which takes a few seconds. */
  static final long EFFORT = 5_000_000;

  private static final long EFFORT_OF_A_VERDICT = 2_000_000;
  private static final long EFFORT_BETWEEN_REPORTS = 500_000;

  final PlanOf question;
  final Excuses excuses = new Excuses();
  private final Setup setup;

  /** The run that failed last comes first, since it is the likeliest to fail the next proposal. */
  private final List<Integer> numbers =
      IntStream.range(0, MOST_RUNS).boxed().collect(toCollection(ArrayList::new));

  private final Multiset<String> podsByNode = HashMultiset.create();
  private final Set<ObjectRef> aboutToStart = new HashSet<>();
  private String step = "";
  private int madePods;
  private long spent;
  private long limit;
  private int played;
  private boolean ranOut;

  /** The first run of the last proposal that held, which the search goes on from. */
  private final Map<Scenario, Board> upheld = new HashMap<>();

  Judge(Setup setup, PlanOf question) {
    this.setup = setup;
    this.question = question;
    boolean makesRoom =
        !setup.released().isEmpty()
            || !setup.newPods().isEmpty()
            || setup.scenario().adoptsProposals();
    for (Picture.Entry pod : setup.picture().entries()) {
      podsByNode.add(pod.draft().node());
      if (pod.draft().node().isEmpty() && !makesRoom) {
        aboutToStart.add(pod.object().ref());
      }
    }
  }

  /**
   * Returns whether a pod had no node when it was read, and needs no change to a workload to get
   * one. It needs room, but like any pod that starts after the reading it keeps no node from going.
   */
  boolean isAboutToStart(Story story) {
    return aboutToStart.contains(story.pod);
  }

  /**
   * Starts a step of the search, which may take so much effort beyond what it cannot do without.
   */
  void begin(String name, long effort) {
    step = name;
    limit = spent + effort;
  }

  /** Returns whether the step may go on. If not, the search has been cut short. */
  boolean mayGoOn() {
    ranOut |= spent >= limit;
    return spent < limit;
  }

  boolean ranOut() {
    return ranOut;
  }

  Playout play(Scenario scenario, int number) {
    long before = spent;
    spent += costOf(scenario);
    played++;
    if (spent / EFFORT_BETWEEN_REPORTS > before / EFFORT_BETWEEN_REPORTS) {
      question.progress().accept("%s... trial %,d".formatted(step, played));
    }
    Playout run =
        new Playout(setup.with(scenario), new Chance(number, Chance.Waiver.NONE)).play(Set.of());
    run.overrule();
    if (played == 1) {
      madePods = run.cluster.stories().size();
    }
    return run;
  }

  /** Counts the effort of moving a scenario's pods by hand, which is about that of one run. */
  void chargeFor(Scenario scenario) {
    spent += costOf(scenario);
  }

  Board board(Scenario scenario) {
    Board known = upheld.remove(scenario);
    return known != null ? known : new Board(play(scenario, 0));
  }

  private long costOf(Scenario scenario) {
    long moved = madePods + scenario.drained().stream().mapToLong(podsByNode::count).sum();
    long movedByLosses = question.loss() == PlanOf.Loss.NONE ? 0 : podsByNode.size() / 2;
    return 500 + 10L * podsByNode.size() + 130 * (moved + movedByLosses);
  }

  /** Returns whether a proposal gets through the few runs that are hardest to get through. */
  boolean mayHold(Scenario scenario) {
    return firstSetback(scenario, FEWEST_RUNS, setback -> false).isEmpty();
  }

  Optional<Setback> firstSetback(Scenario scenario) {
    return firstSetback(scenario, setback -> false);
  }

  /** Takes what may excuse each setback that is met, in which case it goes on. */
  Optional<Setback> firstSetback(Scenario scenario, Predicate<Setback> excuse) {
    return firstSetback(scenario, MOST_RUNS, excuse);
  }

  private Optional<Setback> firstSetback(Scenario scenario, int most, Predicate<Setback> excuse) {
    boolean close = question.loss() != PlanOf.Loss.NONE || question.headroom() > 0;
    int passed = 0;
    upheld.clear();
    Board first = null;
    for (Integer number : numbers) {
      if (number >= Math.max(FEWEST_RUNS, EFFORT_OF_A_VERDICT / costOf(scenario))) {
        continue;
      }
      Playout run = play(scenario, number);
      Board board = new Board(run);
      first = number == 0 ? board : first;
      Optional<Setback> setback =
          examine(board, number == 0 ? run::narrowEscapes : List::of, scenario, excuse.negate());
      if (setback.isPresent()) {
        numbers.remove(number);
        numbers.add(0, number);
        return setback;
      }
      close |= run.scheduler.wasTight() || !run.cluster.chance.doubts().isEmpty();
      if (++passed >= (close ? most : FEWEST_RUNS)) {
        break;
      }
    }
    if (first != null) {
      upheld.put(scenario, first);
    }
    return Optional.empty();
  }

  private Optional<Setback> examine(
      Board board, Supplier<List<Story>> narrow, Scenario scenario, Predicate<Setback> counts) {
    Set<String> removed = Sets.difference(scenario.drained(), setup.scenario().drained());
    Predicate<Story> isMoved = story -> story.from().filter(removed::contains).isPresent();
    return unplaced(board, isMoved)
        .filter(counts)
        .or(() -> warned(board, isMoved).filter(counts))
        .or(
            () ->
                removed.isEmpty()
                    ? Optional.empty()
                    : lucky(board, narrow.get(), isMoved).filter(counts))
        .or(() -> crowded(board).stream().filter(counts).findFirst())
        .or(() -> exposed(board, counts));
  }

  private Optional<Setback> unplaced(Board board, Predicate<Story> isMoved) {
    List<Story> failed =
        board.cluster.stories().stream()
            .filter(story -> story.node().isEmpty() || story.isOpen())
            .toList();
    ListMultimap<ObjectRef, Story> byWorkload = Multimaps.index(failed, story -> story.workload);
    List<Story> unexcused =
        failed.stream()
            .filter(
                story ->
                    isMoved.test(story)
                        || byWorkload.get(story.workload).size() > excuses.unplaced(story.workload))
            .toList();
    return unexcused.isEmpty()
        ? Optional.empty()
        : Optional.of(new Setback.Unplaced(board, unexcused));
  }

  /** A moved pod that got the last room it could have is one that a forecast calls unknown. */
  private static Optional<Setback> lucky(
      Board board, List<Story> narrow, Predicate<Story> isMoved) {
    List<Story> moved = narrow.stream().filter(isMoved).toList();
    return moved.isEmpty() ? Optional.empty() : Optional.of(new Setback.Unplaced(board, moved));
  }

  private Optional<Setback> warned(Board board, Predicate<Story> isMoved) {
    SetMultimap<ObjectRef, Reason> warnings = LinkedHashMultimap.create();
    Map<String, Reason> nodes = new LinkedHashMap<>();
    for (Story story : board.cluster.stories()) {
      for (Reason note : story.notes()) {
        if (isMoved.test(story) ? !isAboutToStart(story) : !excuses.covers(story.workload, note)) {
          warnings.put(story.workload, note);
          story
              .from()
              .filter(any -> isMoved.test(story))
              .ifPresent(node -> nodes.putIfAbsent(node, Hindrances.about(story.workload, note)));
        }
      }
    }
    board
        .cluster
        .incidents()
        .forEach(
            (workload, incident) -> {
              if (!excuses.covers(workload, incident)) {
                warnings.put(workload, incident);
              }
            });
    return warnings.isEmpty()
        ? Optional.empty()
        : Optional.of(new Setback.Warned(board, warnings, nodes));
  }

  /** Returns a setback for each pool that has too little headroom on a board. */
  List<Setback> crowded(Board board) {
    return question.headroom() == 0
        ? List.of()
        : PoolSums.of(board.open(), question.headroom()).stream()
            .filter(pool -> pool.isShort() && !excuses.isCrowded(pool))
            .<Setback>map(pool -> new Setback.Crowded(board, pool))
            .toList();
  }

  /**
   * Returns whether a board has its headroom and, unless it is too large to try, survives each
   * loss.
   */
  boolean hasReserves(Board board) {
    return crowded(board).isEmpty()
        && (board.isLarge() || exposed(board, setback -> true).isEmpty());
  }

  private Optional<Setback> exposed(Board board, Predicate<Setback> counts) {
    if (question.loss() == PlanOf.Loss.NONE) {
      return Optional.empty();
    }
    Map<String, List<Node>> domains = new TreeMap<>();
    for (Node node : board.open()) {
      (question.loss() == PlanOf.Loss.NODE
              ? Optional.of(node.name())
              : Pools.zoneOf(node.state().labels()))
          .ifPresent(name -> domains.computeIfAbsent(name, first -> new ArrayList<>()).add(node));
    }
    for (Map.Entry<String, List<Node>> domain : domains.entrySet()) {
      int mark = board.mark();
      List<Resident> stranded =
          board.lose(domain.getValue()).stream()
              .filter(pod -> !excuses.isExposed(board.workloadOf(pod)))
              .sorted(Board.LARGEST_FIRST)
              .toList();
      Setback setback = new Setback.Exposed(board, question.loss(), domain.getKey(), stranded);
      if (!stranded.isEmpty() && counts.test(setback)) {
        return Optional.of(setback);
      }
      board.rollBack(mark);
    }
    return Optional.empty();
  }
}
