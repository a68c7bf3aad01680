package dev.plimsoll.k8s.simulation.internal.plan;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import dev.plimsoll.api.k8s.Plan;
import dev.plimsoll.k8s.model.Pools;
import dev.plimsoll.k8s.simulation.internal.cluster.Cluster;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Resources;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The room of one pool's working nodes.
 *
 * @param headroom the percentage that is to stay unrequested
 */
record PoolSums(Optional<String> name, List<Node> nodes, int headroom) {
  private static final List<Integer> COMPUTE = List.of(Resources.CPU, Resources.MEMORY);

  /** Stands for a node's slots for pods, among the indexes of resources. */
  private static final int SLOTS = -1;

  private record Size(Optional<String> name, int nodes, int nodesAfter, int lowerBound)
      implements Plan.Pool {}

  /** Sums the nodes that take ordinary pods. */
  static List<PoolSums> of(List<Node> nodes, int headroom) {
    return byPool(
        nodes.stream()
            .filter(
                node ->
                    Hindrances.whyNoWorker(node).isEmpty()
                        && !node.state().cordoned()
                        && !node.state().isNotReady())
            .toList(),
        headroom);
  }

  private static List<PoolSums> byPool(List<Node> nodes, int headroom) {
    return nodes.stream()
        .collect(groupingBy(node -> Pools.of(node.state().labels())))
        .entrySet()
        .stream()
        .map(pool -> new PoolSums(pool.getKey(), pool.getValue(), headroom))
        .sorted(
            comparing((PoolSums pool) -> pool.name.isEmpty())
                .thenComparing(pool -> pool.name.orElse("")))
        .toList();
  }

  boolean has(Node node) {
    return Pools.of(node.state().labels()).equals(name);
  }

  /** Returns what a node has unrequested beyond its headroom, in hundredths. */
  private double surplus(Node node, int resource) {
    return 100.0 * node.free(resource) - (double) headroom * node.allocatable(resource);
  }

  private double surplus(int resource) {
    return nodes.stream().mapToDouble(node -> surplus(node, resource)).sum();
  }

  boolean isShort() {
    return COMPUTE.stream().anyMatch(resource -> surplus(resource) < 0);
  }

  Reason shortage() {
    return PlanCode.HEADROOM.because(
        "without it, %s would have less than %d%% of their %s unrequested"
            .formatted(
                name.map(pool -> "the nodes of pool " + pool).orElse("the nodes"),
                headroom,
                surplus(Resources.CPU) < 0 ? "CPU" : "memory"));
  }

  /** Returns how many of an empty node would give it its headroom, which may be infinitely many. */
  double lacks(Node empty) {
    return COMPUTE.stream()
        .filter(resource -> surplus(resource) < 0)
        .mapToDouble(
            resource -> Math.ceil(-surplus(resource) / Math.max(0, surplus(empty, resource))))
        .max()
        .orElse(0);
  }

  /** Takes the cluster after a plan, and the nodes that only manifests have. */
  static List<Plan.Pool> sizes(Cluster cluster, Set<String> newNodes, int headroom) {
    return byPool(cluster.nodes(), headroom).stream().map(pool -> pool.size(newNodes)).toList();
  }

  private Plan.Pool size(Set<String> newNodes) {
    int after = (int) nodes.stream().filter(node -> !node.isClosed()).count();
    int resources = nodes.stream().mapToInt(node -> node.host.allocatable().length).max().orElse(0);
    int bound = IntStream.range(SLOTS, resources).map(this::fewestFor).max().orElse(0);
    return new Size(
        name,
        (int) nodes.stream().filter(node -> !node.added && !newNodes.contains(node.name())).count(),
        after,
        Math.min(after, bound));
  }

  /** A node's room is what its DaemonSets and the headroom leave, and the roomiest count first. */
  private int fewestFor(int resource) {
    double wanted = 0;
    List<Double> rooms = new ArrayList<>();
    for (Node node : nodes) {
      double own =
          Board.movable(node).stream()
              .mapToDouble(pod -> resource == SLOTS ? 1 : pod.demand().of(resource))
              .sum();
      wanted += node.isClosed() ? 0 : own;
      rooms.add(
          own
              + (resource == SLOTS
                  ? node.freeSlots()
                  : COMPUTE.contains(resource)
                      ? surplus(node, resource) / 100
                      : node.free(resource)));
    }
    rooms.sort(Comparator.reverseOrder());
    int count = 0;
    while (wanted > 0 && count < rooms.size()) {
      wanted -= rooms.get(count++);
    }
    return count;
  }
}
