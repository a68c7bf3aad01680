package dev.plimsoll.reports.internal.node;

import dev.plimsoll.api.k8s.NodeSummary;
import dev.plimsoll.api.k8s.NodeSummary.Amounts;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.Function;

/** One node, or the sum of all, with its pods only if they are to be shown. */
record NodeRow(
    String name,
    int podCount,
    int podsWithoutUsage,
    OptionalLong podCapacity,
    Map<String, Amounts> resources,
    List<NodeSummary.Pod> pods,
    List<Reason> reasons) {
  /** Spare room is summed node by node, since one node's cannot make up for another's shortfall. */
  private record Sum(
      Optional<Quantity> capacity,
      Optional<Quantity> allocatable,
      Quantity requests,
      Quantity limits,
      Optional<Quantity> used,
      Optional<Quantity> unrequested,
      Optional<Quantity> unused)
      implements Amounts {}

  static NodeRow of(String name, Resolution<NodeSummary> resolution, boolean withPods) {
    List<NodeSummary.Pod> pods = resolution.answer().map(NodeSummary::pods).orElse(List.of());
    return new NodeRow(
        name,
        pods.size(),
        (int) pods.stream().filter(pod -> pod.used().isEmpty()).count(),
        resolution.answer().map(NodeSummary::podCapacity).orElse(OptionalLong.empty()),
        resolution.answer().map(NodeSummary::resources).orElse(Map.of()),
        withPods ? pods : List.of(),
        resolution.reasons());
  }

  static NodeRow total(List<NodeRow> nodes) {
    int podCount = nodes.stream().mapToInt(NodeRow::podCount).sum();
    Map<String, Amounts> resources = new LinkedHashMap<>();
    for (NodeRow node : nodes) {
      node.resources
          .keySet()
          .forEach(
              resource -> resources.computeIfAbsent(resource, first -> total(nodes, resource)));
    }
    return new NodeRow(
        "(total)",
        podCount,
        nodes.stream().mapToInt(NodeRow::podsWithoutUsage).sum(),
        nodes.stream().flatMapToLong(node -> node.podCapacity.stream()).reduce(Long::sum),
        resources,
        List.of(),
        List.of());
  }

  private static Amounts total(List<NodeRow> nodes, String resource) {
    List<Amounts> each = new ArrayList<>();
    boolean anyPods = false;
    boolean anyUsage = false;
    for (NodeRow node : nodes) {
      Amounts amounts = node.resources.get(resource);
      if (amounts != null) {
        each.add(amounts);
        anyPods |= node.podCount > 0;
        anyUsage |= node.podCount > 0 && amounts.used().isPresent();
      }
    }
    // An empty node is known to use nothing, but that says nothing of the other nodes' pods.
    boolean known = anyUsage || !anyPods;
    return new Sum(
        sum(each, Amounts::capacity),
        sum(each, Amounts::allocatable),
        each.stream().map(Amounts::requests).reduce(Quantity.ZERO, Quantity::plus),
        each.stream().map(Amounts::limits).reduce(Quantity.ZERO, Quantity::plus),
        sum(each, Amounts::used).filter(any -> known),
        sum(each, Amounts::unrequested),
        sum(each, Amounts::unused).filter(any -> known));
  }

  ObjectRef ref() {
    return ObjectRef.of(ResourceKind.parse("v1", "Node"), "", name);
  }

  /** Returns a count of its pods, unless the node could not be summed up at all. */
  OptionalInt ifKnown(int count) {
    return resources.isEmpty() && !reasons.isEmpty() ? OptionalInt.empty() : OptionalInt.of(count);
  }

  private static Optional<Quantity> sum(
      List<Amounts> each, Function<Amounts, Optional<Quantity>> figure) {
    return each.stream().map(figure).flatMap(Optional::stream).reduce(Quantity::plus);
  }
}
