package dev.plimsoll.k8s.simulation;

import static java.util.Comparator.comparingInt;

import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * What some filters make of a pod.
 *
 * @param fits nothing if something that is not modelled could decide
 * @param room a node that no modelled rule excludes, which is certain only if the pod fits
 */
record Verdict(
    Optional<Boolean> fits,
    Optional<Node> room,
    List<Placement.Obstacle> obstacles,
    Optional<String> nearestMiss,
    List<String> smallestChange) {
  private record Obstacle(Reason reason, OptionalInt nodes) implements Placement.Obstacle {}

  private record PodPlacement(
      ObjectRef pod,
      Optional<String> from,
      Optional<Boolean> fits,
      Optional<String> node,
      List<Placement.Obstacle> obstacles,
      Optional<String> nearestMiss,
      List<String> smallestChange)
      implements Placement {}

  /** The nodes that a filter catches: how many, and the one that is nearest to taking the pod. */
  private static final class Catch {
    int count;
    @Nullable Node nearest;
    double distance = Double.POSITIVE_INFINITY;

    void add(Node node, double itsDistance) {
      count++;
      if (itsDistance < distance) {
        nearest = node;
        distance = itsDistance;
      }
    }
  }

  static Verdict fitting(Node node) {
    return new Verdict(
        Optional.of(true), Optional.of(node), List.of(), Optional.empty(), List.of());
  }

  static Verdict unknown(List<Reason> reasons) {
    return new Verdict(Optional.empty(), Optional.empty(), List.of(), Optional.empty(), List.of())
        .with(reasons);
  }

  /** Returns the first node that certainly takes a pod, without trying the others. */
  static Optional<Node> firstFit(Pod pod, Cluster cluster, List<Filter> filters) {
    if (hasOtherScheduler(pod)) {
      return Optional.empty();
    }
    for (Node node : cluster.candidates()) {
      if (passesAll(node, filters)) {
        return Optional.of(node);
      }
    }
    return Optional.empty();
  }

  private static boolean passesAll(Node node, List<Filter> filters) {
    for (Filter filter : filters) {
      if (filter.catches().test(node)) {
        return false;
      }
    }
    return true;
  }

  /** Tries every filter on every node, and says whether the pod fits and what is in its way. */
  static Verdict of(Pod pod, Cluster cluster, List<Filter> filters) {
    Verdict modelled = byFilters(cluster, filters);
    // The API server refuses to bind a gated pod, whoever asks.
    if (!pod.gates().isEmpty()) {
      return modelled;
    }
    if (hasOtherScheduler(pod)) {
      return modelled.openedBy(
          List.of(
              PlacementCode.OTHER_SCHEDULER.because(
                  "the pod is for " + pod.scheduler() + ", whose rules are not known", "")));
    }
    return modelled.room.isPresent() ? modelled : modelled.openedBy(waysIn(pod, cluster, filters));
  }

  /** Like {@link #of}, but heeds nothing except the filters. */
  static Verdict byFilters(Cluster cluster, List<Filter> filters) {
    List<Catch> catches = filters.stream().map(filter -> new Catch()).toList();
    Catch excluded = new Catch();
    Node certain = null;
    Node possible = null;
    List<Catch> caughtBy = new ArrayList<>();
    for (Node node : cluster.candidates()) {
      caughtBy.clear();
      // Each rule that must be overcome weighs more than the size of any one change.
      double distance = 0;
      for (int i = 0; i < filters.size(); i++) {
        Filter filter = filters.get(i);
        if (filter.catches().test(node)) {
          caughtBy.add(catches.get(i));
          distance +=
              filter.effect() == Filter.Effect.DOUBTS
                  ? 0
                  : filters.size() + filter.distance().applyAsDouble(node);
        }
      }
      for (Catch one : caughtBy) {
        one.add(node, distance);
      }
      if (distance > 0) {
        excluded.add(node, distance);
      } else if (caughtBy.isEmpty() && certain == null) {
        certain = node;
      } else if (possible == null) {
        possible = node;
      }
    }
    List<Placement.Obstacle> obstacles = obstacles(filters, catches);
    if (certain != null || possible != null) {
      return new Verdict(
          certain != null ? Optional.of(true) : Optional.empty(),
          Optional.ofNullable(certain != null ? certain : possible),
          obstacles,
          Optional.empty(),
          List.of());
    }
    return refusal(obstacles, filters, excluded.nearest);
  }

  private static Verdict refusal(
      List<Placement.Obstacle> obstacles, List<Filter> filters, @Nullable Node nearest) {
    if (nearest == null) {
      return new Verdict(
              Optional.of(false), Optional.empty(), obstacles, Optional.empty(), List.of())
          .with(
              List.of(
                  PlacementCode.NO_NODES.because("there is no node to put it on", "Add a node.")));
    }
    List<String> changes =
        filters.stream()
            .filter(filter -> filter.excludes(nearest))
            .map(filter -> filter.fix().apply(nearest))
            .toList();
    return new Verdict(
        Optional.of(false), Optional.empty(), obstacles, Optional.of(nearest.name()), changes);
  }

  /** Returns the filters that catch anything, with those that catch most first. */
  private static List<Placement.Obstacle> obstacles(List<Filter> filters, List<Catch> catches) {
    List<Placement.Obstacle> obstacles = new ArrayList<>();
    for (int i = 0; i < filters.size(); i++) {
      Filter filter = filters.get(i);
      Node nearest = catches.get(i).nearest;
      if (nearest != null) {
        obstacles.add(
            new Obstacle(
                filter.code().because(filter.message(), filter.fix().apply(nearest)),
                OptionalInt.of(catches.get(i).count)));
      }
    }
    obstacles.sort(comparingInt(obstacle -> -obstacle.nodes().orElse(0)));
    return List.copyOf(obstacles);
  }

  private static boolean hasOtherScheduler(Pod pod) {
    return !pod.scheduler().isEmpty() && !pod.scheduler().equals("default-scheduler");
  }

  /** Returns what could yet get a pod onto a node, although the filters exclude them all. */
  private static List<Reason> waysIn(Pod pod, Cluster cluster, List<Filter> filters) {
    List<Reason> ways = new ArrayList<>(cluster.snapshot().unreadNodes());
    if (pod.dependsOnOtherPods() && cluster.snapshot().hasUnreadPods()) {
      ways.add(
          PlacementCode.PODS_UNKNOWN.because(
              "pods that could not be read may meet its constraints", ""));
    }
    if (pod.mayPreempt()) {
      long priority = pod.priority().orElse(Long.MAX_VALUE);
      List<Filter> firm =
          filters.stream().filter(filter -> filter.effect() == Filter.Effect.EXCLUDES).toList();
      cluster.candidates().stream()
          .flatMap(node -> node.withoutPodsBelow(priority).stream())
          .filter(cleared -> passesAll(cleared, firm))
          .findFirst()
          .map(node -> "it may preempt pods of lower priority, such as those on " + node.name())
          .ifPresent(message -> ways.add(PlacementCode.PREEMPTION.because(message, "")));
    }
    return ways;
  }

  /** Returns a copy that is undecided for these reasons, if there are any. */
  Verdict openedBy(List<Reason> reasons) {
    return reasons.isEmpty()
        ? this
        : new Verdict(Optional.empty(), room, obstacles, nearestMiss, smallestChange).with(reasons);
  }

  /** Returns a copy with reasons that are about the pod, and about no particular nodes. */
  Verdict with(List<Reason> reasons) {
    if (reasons.isEmpty()) {
      return this;
    }
    List<Placement.Obstacle> more = new ArrayList<>(obstacles);
    reasons.forEach(reason -> more.add(new Obstacle(reason, OptionalInt.empty())));
    return new Verdict(fits, room, List.copyOf(more), nearestMiss, smallestChange);
  }

  boolean isFit() {
    return fits.orElse(false);
  }

  boolean isRefusal() {
    return !fits.orElse(true);
  }

  /** Returns it as the answer about a pod, whose node is empty if it has none. */
  Placement about(ObjectRef pod, String node) {
    return new PodPlacement(
        pod,
        Optional.of(node).filter(name -> !name.isEmpty()),
        fits,
        room.filter(any -> isFit()).map(Node::name),
        obstacles,
        nearestMiss,
        smallestChange);
  }
}
