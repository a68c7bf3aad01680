package dev.plimsoll.k8s.simulation.internal.scheduler;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.simulation.internal.cluster.Claims;
import dev.plimsoll.k8s.simulation.internal.cluster.Cluster;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Story;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Finds the pods of a finished run whose fate could well have been another's. */
public final class Margins {
  /** Of many pods that are alike and fail, no more than these are put down to bad luck. */
  private static final int MOST_UNLUCKY = 2;

  private Margins() {}

  /**
   * Returns the pods that got the last room they could have on a node where other pods came too,
   * and those that would have had a node but for pods of other kinds.
   */
  public static List<Story> narrowIn(Cluster cluster, Claims claims) {
    Map<Resident, Node> placed = new LinkedHashMap<>();
    SetMultimap<Node, Pod> arrivals = HashMultimap.create();
    ListMultimap<Pod, Story> failed = ArrayListMultimap.create();
    List<Story> stories = cluster.stories();
    for (Story story : stories) {
      Resident pod = story.resident().orElse(null);
      if (pod != null && story.node().isPresent()) {
        placed.put(pod, story.node().get());
        arrivals.put(story.node().get(), story.original);
      } else if (pod != null && pod.node() == null) {
        failed.put(story.original, story);
      }
    }
    List<Story> narrow = new ArrayList<>();
    placed.forEach(
        (pod, node) -> {
          if (arrivals.get(node).size() > 1 && !pod.belongsToNode()) {
            cluster.detach(pod);
            pod.story()
                .filter(story -> !fitsOn(other -> !other.equals(node), pod, cluster, claims))
                .ifPresent(narrow::add);
            cluster.attach(pod, node);
          }
        });
    if (!failed.isEmpty()) {
      Multimap<Pod, Resident> byKind =
          Multimaps.index(placed.keySet(), pod -> pod.story().orElseThrow().original);
      placed.keySet().forEach(cluster::detach);
      for (Pod kind : failed.keySet()) {
        byKind.get(kind).forEach(pod -> cluster.attach(pod, requireNonNull(placed.get(pod))));
        if (fitsOn(
            node -> true, failed.get(kind).get(0).resident().orElseThrow(), cluster, claims)) {
          failed.get(kind).stream().limit(MOST_UNLUCKY).forEach(narrow::add);
        }
        byKind.get(kind).forEach(cluster::detach);
      }
      placed.forEach(cluster::attach);
    }
    return narrow;
  }

  private static boolean fitsOn(
      Predicate<Node> eligible, Resident pod, Cluster cluster, Claims claims) {
    Attempt attempt = new Attempt(pod, cluster, claims);
    Supplier<List<Filter>> filters = Suppliers.memoize(attempt::filters);
    for (Node node : attempt.nodes()) {
      if (!node.isClosed()
          && node.hasRoomFor(pod.demand())
          && eligible.test(node)
          && Attempt.passes(node, filters.get())) {
        return true;
      }
    }
    return false;
  }
}
