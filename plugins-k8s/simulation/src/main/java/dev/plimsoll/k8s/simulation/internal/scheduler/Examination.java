package dev.plimsoll.k8s.simulation.internal.scheduler;

import static java.util.Comparator.comparingInt;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.model.Pools;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.k8s.simulation.internal.cluster.Claims;
import dev.plimsoll.k8s.simulation.internal.cluster.Cluster;
import dev.plimsoll.k8s.simulation.internal.cluster.Demand;
import dev.plimsoll.k8s.simulation.internal.cluster.Draft;
import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Resources;
import dev.plimsoll.spi.resolver.Reason;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Puts one pod to every filter on every node, and tries the changes that might place it. */
public final class Examination {
  /** How many of the nearest nodes have their changes tried. */
  private static final int MOST_TRIED = 4;

  private record Miss(Node node, double effort) {}

  private final Attempt attempt;
  private final Function<Attempt, List<Filter>> rules;
  private final List<Filter> filters;
  private final int alike;
  private final List<Miss> nearest = new ArrayList<>();

  /** For each filter, how many nodes it catches, and the one of those that is nearest. */
  private final int[] counts;

  private final @Nullable Miss[] closest;
  private boolean passesSome;

  private Examination(Attempt attempt, Function<Attempt, List<Filter>> rules, int alike) {
    this.attempt = attempt;
    this.rules = rules;
    this.alike = alike;
    filters = rules.apply(attempt);
    counts = new int[filters.size()];
    closest = new Miss[filters.size()];
    boolean[] caught = new boolean[filters.size()];
    for (Node node : attempt.nodes()) {
      if (!passesSome && isEligible(node)) {
        examine(node, caught);
      }
    }
  }

  /**
   * Examines a pod that has no node.
   *
   * @param alike how many pods like it wait, itself included
   */
  public static Examination of(Draft pod, int alike, Cluster cluster, Claims claims) {
    return new Examination(
        new Attempt(cluster.imagine(pod), cluster, claims), Attempt::filters, alike);
  }

  /** Like {@link #of}, by only the rules that no other workload's pods have a part in. */
  public static Examination lasting(Draft pod, Cluster cluster, Claims claims) {
    return new Examination(
        new Attempt(cluster.imagine(pod), cluster, claims), Attempt::lastingFilters, 1);
  }

  private boolean isEligible(Node node) {
    return !node.isClosed() || attempt.resident().belongsToNode();
  }

  private void examine(Node node, boolean[] caught) {
    double effort = 0;
    for (int i = 0; i < caught.length; i++) {
      caught[i] = filters.get(i).excludes(node);
      effort += caught[i] ? filters.get(i).effort().applyAsDouble(node) : 0;
    }
    if (effort == 0) {
      passesSome = true;
      return;
    }
    Miss miss = new Miss(node, effort);
    for (int i = 0; i < caught.length; i++) {
      Miss before = closest[i];
      counts[i] += caught[i] ? 1 : 0;
      if (caught[i] && (before == null || effort < before.effort)) {
        closest[i] = miss;
      }
    }
    if (nearest.size() < MOST_TRIED || effort < nearest.get(MOST_TRIED - 1).effort) {
      nearest.add(miss);
      nearest.sort(Comparator.comparingDouble(Miss::effort));
      nearest.subList(Math.min(nearest.size(), MOST_TRIED), nearest.size()).clear();
    }
  }

  /** Returns whether some node is excluded by no rule. */
  public boolean passesSome() {
    return passesSome;
  }

  /** Returns only what it lacks on the nearest node, and tries no change. */
  public Misfit shortage() {
    return (passesSome || nearest.isEmpty())
        ? Misfit.NONE
        : new Misfit(
            List.of(),
            Optional.empty(),
            Pools.of(nearest.get(0).node.state().labels()),
            List.of(),
            lackingOn(nearest.get(0).node));
  }

  public Misfit misfit() {
    if (passesSome) {
      return Misfit.NONE;
    }
    if (nearest.isEmpty()) {
      return Misfit.NONE.with(
          List.of(ForecastCode.NO_NODES.because("there is no node to put it on")));
    }
    for (Miss miss : nearest) {
      List<Remedy> remedies = remediesFor(miss.node);
      int placed = remedies.isEmpty() ? 0 : trial(remedies, miss.node, alike);
      if (placed > 0) {
        List<String> sentences = new ArrayList<>(Lists.transform(remedies, Remedy::sentence));
        if (placed < alike) {
          sentences.add("That places %,d of the %,d pods like it.".formatted(placed, alike));
        }
        return misfit(miss.node, sentences);
      }
    }
    Node node = nearest.get(0).node;
    return misfit(
        node,
        nearest.stream()
            .map(Miss::node)
            .filter(this::fitsOnNewOneLike)
            .limit(1)
            .map(like -> "Add a node like " + like.name() + ".")
            .toList());
  }

  private Misfit misfit(Node node, List<String> change) {
    return new Misfit(
        obstacles(),
        Optional.of(node.name()),
        Pools.of(node.state().labels()),
        List.copyOf(change),
        lackingOn(node));
  }

  private Map<String, Quantity> lackingOn(Node node) {
    Resources resources = attempt.cluster().picture.resources;
    Demand demand = attempt.resident().demand();
    Map<String, Quantity> lacking = new TreeMap<>();
    for (int resource = 0; resource < demand.amounts().length; resource++) {
      if (demand.of(resource) > Math.max(0, node.free(resource))) {
        lacking.put(
            resources.nameOf(resource),
            ResourceLists.amount(attempt.pod().requests(), resources.nameOf(resource)));
      }
    }
    if (node.freeSlots() < 1) {
      lacking.put(Resources.PODS, Quantity.of(BigDecimal.ONE));
    }
    return lacking;
  }

  /** Returns a change for each filter that catches a node, or none if one of them has none. */
  private List<Remedy> remediesFor(Node node) {
    List<Optional<Remedy>> all =
        filters.stream()
            .filter(filter -> filter.excludes(node))
            .map(filter -> filter.remedy().apply(node))
            .toList();
    return all.stream().allMatch(Optional::isPresent)
        ? all.stream().map(Optional::orElseThrow).toList()
        : List.of();
  }

  /** Makes some changes, places as many pods as it can, starting on one node, and undoes it all. */
  private int trial(List<Remedy> remedies, Node first, int most) {
    Deque<Runnable> undoing = new ArrayDeque<>();
    Pod pod = attempt.pod();
    for (Remedy remedy : remedies) {
      pod = remedy.toPod().apply(pod);
      undoing.push(remedy.toCluster().get());
    }
    Cluster cluster = attempt.cluster();
    int placed = 0;
    Iterator<Node> nodes = Iterables.concat(List.of(first), attempt.nodes()).iterator();
    for (Node node = nodes.next(); placed < most; ) {
      Attempt next = attempt.with(pod);
      if (isEligible(node) && Attempt.passes(node, rules.apply(next))) {
        cluster.attach(next.resident(), node);
        undoing.push(() -> cluster.detach(next.resident()));
        placed++;
      } else if (placed > 0 && nodes.hasNext()) {
        node = nodes.next();
      } else {
        break;
      }
    }
    undoing.forEach(Runnable::run);
    return placed;
  }

  private boolean fitsOnNewOneLike(Node like) {
    Node added = attempt.cluster().nodeLike(like, like.name() + "-new");
    for (Resident daemon : like.pods()) {
      if (daemon.belongsToNode()) {
        added.creditSlots(-1);
        for (int resource = 0; resource < daemon.demand().amounts().length; resource++) {
          added.credit(resource, -daemon.demand().of(resource));
        }
      }
    }
    boolean portIsDaemons =
        like.pods().stream()
            .filter(Resident::belongsToNode)
            .flatMap(daemon -> daemon.pod().hostPorts().stream())
            .anyMatch(port -> attempt.pod().hostPorts().stream().anyMatch(port::conflictsWith));
    return !portIsDaemons && Attempt.passes(added, rules.apply(attempt));
  }

  /** Returns the filters that catch anything, with those that catch most first. */
  private List<Placement.Obstacle> obstacles() {
    List<Placement.Obstacle> obstacles = new ArrayList<>();
    for (int i = 0; i < filters.size(); i++) {
      Miss miss = closest[i];
      if (miss != null) {
        Reason reason = filters.get(i).reason().apply(miss.node);
        List<Remedy> remedies = remediesFor(miss.node);
        String fix =
            remedies.size() == 1 && trial(remedies, miss.node, 1) > 0
                ? remedies.get(0).sentence()
                : "";
        obstacles.add(
            new Misfit.Obstacle(
                new Reason(reason.code(), reason.message(), fix), OptionalInt.of(counts[i])));
      }
    }
    obstacles.sort(comparingInt(obstacle -> -obstacle.nodes().orElse(0)));
    return List.copyOf(obstacles);
  }
}
