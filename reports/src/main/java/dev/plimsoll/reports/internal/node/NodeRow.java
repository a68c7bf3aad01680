package dev.plimsoll.reports.internal.node;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.api.k8s.NodeSummary;
import dev.plimsoll.api.k8s.NodeSummary.Amounts;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/** One node, or the sum of all, with its pods only if they are to be shown. */
public record NodeRow(
    String name,
    int podCount,
    int podsWithoutUsage,
    OptionalLong podCapacity,
    Map<String, Amounts> resources,
    List<NodeSummary.Pod> pods,
    List<Reason> reasons) {
  /** What one node has spare cannot make up for another's lack, so the spare is summed too. */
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
    nodes.stream()
        .flatMap(node -> node.resources.keySet().stream())
        .distinct()
        .forEach(
            resource -> {
              List<NodeRow> having =
                  nodes.stream().filter(node -> node.resources.containsKey(resource)).toList();
              List<Amounts> each =
                  having.stream().map(node -> node.resources.get(resource)).toList();
              // An empty node's 0 is no knowledge of the other nodes' pods.
              boolean known =
                  having.stream().allMatch(node -> node.podCount == 0)
                      || having.stream()
                          .anyMatch(
                              node ->
                                  node.podCount > 0
                                      && requireNonNull(node.resources.get(resource))
                                          .used()
                                          .isPresent());
              resources.put(
                  resource,
                  new Sum(
                      sum(each, Amounts::capacity),
                      sum(each, Amounts::allocatable),
                      each.stream().map(Amounts::requests).reduce(Quantity.ZERO, Quantity::plus),
                      each.stream().map(Amounts::limits).reduce(Quantity.ZERO, Quantity::plus),
                      sum(each, Amounts::used).filter(any -> known),
                      sum(each, Amounts::unrequested),
                      sum(each, Amounts::unused).filter(any -> known)));
            });
    return new NodeRow(
        "(total)",
        podCount,
        nodes.stream().mapToInt(NodeRow::podsWithoutUsage).sum(),
        nodes.stream().flatMapToLong(node -> node.podCapacity.stream()).reduce(Long::sum),
        resources,
        List.of(),
        List.of());
  }

  private static Optional<Quantity> sum(
      List<Amounts> each, Function<Amounts, Optional<Quantity>> figure) {
    return each.stream().map(figure).flatMap(Optional::stream).reduce(Quantity::plus);
  }
}
