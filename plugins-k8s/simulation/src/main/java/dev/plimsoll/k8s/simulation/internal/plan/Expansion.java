package dev.plimsoll.k8s.simulation.internal.plan;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import dev.plimsoll.api.k8s.ForecastOf;
import dev.plimsoll.api.k8s.Plan;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.k8s.model.NodeState;
import dev.plimsoll.k8s.model.Pools;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Resources;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/**
 * Finds the nodes to add. It packs whatever a run leaves without a node onto empty ones, and plays
 * again, since a rollout shows its needs a few pods at a time. Then it takes back what is too much.
 */
final class Expansion {
  private static final int MOST_ROUNDS = 24;

  /** After each so many rounds, it adds twice as much. */
  private static final int PATIENCE = 4;

  private record Joining(String like, int count, Optional<String> pool, Optional<String> zone)
      implements Plan.Addition {}

  /**
   * What one empty node would do for the pods that wait. Of equals, it keeps to one pool, and evens
   * out its zones.
   */
  private record Offer(
      Node like, boolean wastesDevices, long taken, long size, String pool, int crowd) {
    static final Comparator<Offer> BEST_FIRST =
        comparing(Offer::wastesDevices)
            .thenComparingLong(offer -> -offer.taken)
            .thenComparingLong(Offer::size)
            .thenComparing(Offer::pool)
            .thenComparingInt(Offer::crowd);
  }

  private final Judge judge;
  private final Multiset<String> added = TreeMultiset.create();
  private final Map<String, Map<String, String>> labels = new HashMap<>();
  private final int most;

  Expansion(Judge judge) {
    this.judge = judge;
    most =
        ForecastOf.MOST_NODES
            - judge.question.scenario().added().values().stream().mapToInt(Integer::intValue).sum();
  }

  /** Returns the scenario with the nodes added, and leaves the judge excusing what is left. */
  Scenario search() {
    judge.begin("Finding nodes to add", 0);
    int round = 0;
    while (grow(round)) {
      round++;
    }
    judge.begin("Finding nodes to add", round > PATIENCE ? 10 * Judge.EFFORT : Judge.EFFORT / 10);
    List.copyOf(added.elementSet()).forEach(this::trim);
    return scenario();
  }

  List<Plan.Addition> additions() {
    List<Plan.Addition> all = new ArrayList<>();
    added.forEachEntry(
        (like, count) -> {
          Map<String, String> own = requireNonNull(labels.get(like));
          all.add(new Joining(like, count, Pools.of(own), Pools.zoneOf(own)));
        });
    return all;
  }

  private Scenario scenario() {
    Scenario scenario = judge.question.scenario();
    for (String like : added.elementSet()) {
      scenario = scenario.adding(like, added.count(like));
    }
    return scenario;
  }

  /**
   * Adds nodes for the first setback with which any would help, and returns whether there was one.
   */
  private boolean grow(int round) {
    judge.excuses.clear();
    Multiset<String> more = TreeMultiset.create();
    judge.firstSetback(
        scenario(),
        setback -> {
          List<Node> kinds =
              round < MOST_ROUNDS && added.size() < most ? kindsFor(setback) : List.of();
          more.addAll(
              setback instanceof Setback.Crowded crowded
                  ? forHeadroom(crowded, kinds)
                  : forPods(setback, kinds));
          if (more.isEmpty()) {
            int mark = setback.board().mark();
            judge.excuses.add(setback, kinds.stream().map(setback.board()::standIn).toList());
            setback.board().rollBack(mark);
          }
          return more.isEmpty();
        });
    more.forEachEntry(
        (like, count) ->
            added.add(like, Math.min(count << (round / PATIENCE), most - added.size())));
    return !more.isEmpty();
  }

  /**
   * Returns one node of each kind that the pods could tell apart. None is in a zone that is lost.
   */
  private List<Node> kindsFor(Setback setback) {
    Set<String> keys = new TreeSet<>(Set.of("node.kubernetes.io/instance-type"));
    for (Resident pod : setback.stranded()) {
      Stream.of(pod.pod().constraints().nodeSelector(), pod.pod().constraints().nodeAffinity())
          .flatMap(selector -> selector.terms().stream())
          .flatMap(List::stream)
          .forEach(term -> keys.add(term.key()));
    }
    keys.remove("kubernetes.io/hostname");
    List<Node> nodes = setback.board().cluster.nodes();
    Set<Optional<String>> zones =
        nodes.stream()
            .filter(node -> !judge.question.scenario().lost().contains(node.name()))
            .map(node -> Pools.zoneOf(node.state().labels()))
            .collect(toSet());
    Map<List<Object>, Node> kinds = new LinkedHashMap<>();
    for (Node node : nodes) {
      NodeState state = node.state().recovered();
      if (!node.added
          && setback.admits(node)
          && zones.contains(Pools.zoneOf(state.labels()))
          && Hindrances.whyNoWorker(node).isEmpty()) {
        kinds.putIfAbsent(
            List.of(
                node.isClosed(),
                placeOf(node),
                state.taints(),
                Maps.toMap(keys, key -> Optional.ofNullable(node.domain(key))),
                shapeOf(node)),
            node);
      }
    }
    kinds.values().forEach(node -> labels.put(node.name(), node.state().labels()));
    return List.copyOf(kinds.values());
  }

  private static List<Object> placeOf(Node node) {
    return List.of(Pools.of(node.state().labels()), Pools.zoneOf(node.state().labels()));
  }

  /** Machines of one type differ by a little memory or disk. */
  private static List<Long> shapeOf(Node node) {
    return Arrays.stream(node.host.allocatable())
        .mapToObj(amount -> amount > 1L << 30 ? amount >> 29 : amount)
        .toList();
  }

  private static Multiset<List<Object>> crowds(Board board) {
    return HashMultiset.create(Lists.transform(board.open(), Expansion::placeOf));
  }

  /** A kind of node that the scenario takes away is added only for pods that no other takes. */
  private static Multiset<String> forPods(Setback setback, List<Node> kinds) {
    Board board = setback.board();
    Multiset<String> more = TreeMultiset.create();
    Multiset<List<Object>> crowds = crowds(board);
    Set<Resident> waiting = new LinkedHashSet<>(setback.stranded());
    int mark = board.mark();
    while (!waiting.isEmpty()) {
      Optional<Offer> best =
          kinds.stream()
              .map(like -> offer(board, like, waiting, crowds))
              .filter(offer -> offer.taken > 0)
              .min(
                  comparing((Offer offer) -> offer.like.isClosed())
                      .thenComparing(Offer.BEST_FIRST));
      if (best.isEmpty()) {
        break;
      }
      Node like = best.get().like;
      // Among very many pods, one choice serves for several nodes.
      for (int left = 1 + waiting.size() / 100; left > 0; left--) {
        List<Resident> taken = board.fill(board.standIn(like), waiting);
        taken.forEach(waiting::remove);
        more.add(like.name(), Math.min(1, taken.size()));
        crowds.add(placeOf(like));
      }
    }
    board.rollBack(mark);
    return more;
  }

  private static Offer offer(
      Board board, Node like, Set<Resident> waiting, Multiset<List<Object>> crowds) {
    int mark = board.mark();
    List<Resident> taken = board.fill(board.standIn(like), waiting);
    board.rollBack(mark);
    boolean hasDevices =
        like.state().allocatable().entrySet().stream()
            .anyMatch(one -> Resources.isExtended(one.getKey()) && one.getValue().signum() > 0);
    boolean usesDevices =
        taken.stream()
            .anyMatch(
                pod -> pod.pod().requests().keySet().stream().anyMatch(Resources::isExtended));
    return new Offer(
        like,
        hasDevices && !usesDevices,
        taken.stream().mapToLong(Board::sizeOf).sum(),
        like.allocatable(Resources.CPU) / 1000 + (like.allocatable(Resources.MEMORY) >> 32),
        Pools.of(like.state().labels()).orElse(""),
        crowds.count(placeOf(like)));
  }

  /** The nodes are dealt out over the zones, with the one that has fewest first. */
  private Multiset<String> forHeadroom(Setback.Crowded setback, List<Node> kinds) {
    Board board = setback.board();
    int mark = board.mark();
    Map<Node, Double> needed = Maps.toMap(kinds, like -> setback.pool().lacks(board.standIn(like)));
    board.rollBack(mark);
    double fewest = needed.values().stream().reduce(Double.POSITIVE_INFINITY, Math::min);
    Multiset<String> more = TreeMultiset.create();
    Multiset<List<Object>> crowds = crowds(board);
    while (more.size() < fewest && fewest <= most) {
      Node like =
          Collections.min(
              Maps.filterValues(needed, count -> count <= fewest).keySet(),
              comparingInt(node -> crowds.count(placeOf(node))));
      more.add(like.name());
      crowds.add(placeOf(like));
    }
    return more;
  }

  /** Finds the fewest of one kind that hold. One fewer is tried first, since that seldom does. */
  private void trim(String like) {
    int enough = added.count(like);
    int tooFew = -1;
    for (int count = enough - 1;
        enough - tooFew > 1 && judge.mayGoOn();
        count = (enough + tooFew) / 2) {
      added.setCount(like, count);
      if (judge.firstSetback(scenario()).isEmpty()) {
        enough = count;
      } else {
        tooFew = count;
      }
    }
    added.setCount(like, enough);
  }
}
