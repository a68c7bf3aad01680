package dev.plimsoll.k8s.model.report;

import static java.util.stream.Collectors.toSet;

import dev.plimsoll.api.k8s.NodeSummary;
import dev.plimsoll.api.k8s.NodeSummary.Amounts;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/**
 * One node, or the sum of all, with its pods only if they were asked for.
 *
 * @param partlyUsed the resources whose usage is known for some of its pods, but not for all
 * @param schedulable nothing for the sum, and for a node that could not be read
 */
public record NodeRow(
    String name,
    int podCount,
    int podsWithoutUsage,
    OptionalLong podCapacity,
    Map<String, Amounts> resources,
    Set<String> partlyUsed,
    Optional<Boolean> ready,
    Optional<Boolean> schedulable,
    List<NodeSummary.Taint> taints,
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

  public static NodeRow of(String name, Resolution<NodeSummary> resolution, boolean withPods) {
    List<NodeSummary.Pod> pods = resolution.answer().map(NodeSummary::pods).orElse(List.of());
    return new NodeRow(
        name,
        pods.size(),
        (int) pods.stream().filter(pod -> pod.used().isEmpty()).count(),
        resolution.answer().map(NodeSummary::podCapacity).orElse(OptionalLong.empty()),
        resolution.answer().map(NodeSummary::resources).orElse(Map.of()),
        partlyUsed(pods),
        resolution.answer().flatMap(NodeSummary::ready),
        resolution.answer().map(NodeSummary::schedulable),
        resolution.answer().map(NodeSummary::taints).orElse(List.of()),
        withPods ? pods : List.of(),
        resolution.reasons());
  }

  private static Set<String> partlyUsed(List<NodeSummary.Pod> pods) {
    Map<String, Integer> known = new HashMap<>();
    pods.forEach(
        pod -> pod.used().keySet().forEach(resource -> known.merge(resource, 1, Integer::sum)));
    known.values().removeIf(count -> count == pods.size());
    return Set.copyOf(known.keySet());
  }

  public static NodeRow total(List<NodeRow> nodes) {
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
        resources.entrySet().stream()
            .filter(sum -> sum.getValue().used().isPresent())
            .map(Map.Entry::getKey)
            .filter(resource -> nodes.stream().anyMatch(node -> node.lacksUsageOf(resource)))
            .collect(toSet()),
        Optional.empty(),
        Optional.empty(),
        List.of(),
        List.of(),
        List.of());
  }

  private boolean lacksUsageOf(String resource) {
    return partlyUsed.contains(resource)
        || (podCount > 0
            && Optional.ofNullable(resources.get(resource)).flatMap(Amounts::used).isEmpty());
  }

  /** Returns whether new pods can count on it. One that reports no readiness is taken as ready. */
  public boolean isUsable() {
    return ready.orElse(true) && schedulable.orElse(false);
  }

  public boolean hasTooManyPods() {
    return podCount > podCapacity.orElse(Long.MAX_VALUE);
  }

  /** Returns a word for each thing that keeps new pods off it. */
  public List<String> marks() {
    List<String> marks = new ArrayList<>();
    if (!ready.orElse(true)) {
      marks.add("NotReady");
    }
    if (!schedulable.orElse(true)) {
      marks.add("Cordoned");
    }
    if (taints.stream().anyMatch(taint -> !taint.effect().equals("PreferNoSchedule"))) {
      marks.add("Tainted");
    }
    if (schedulable.isPresent() && hasTooManyPods()) {
      marks.add("TooManyPods");
    }
    return marks;
  }

  /** Returns its taints as kubectl spells them. */
  public List<String> spelledTaints() {
    return taints.stream()
        .map(
            taint ->
                taint.key()
                    + (taint.value().isEmpty() ? "" : "=" + taint.value())
                    + ":"
                    + taint.effect())
        .toList();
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

  public ObjectRef ref() {
    return ObjectRef.of(ResourceKind.parse("v1", "Node"), "", name);
  }

  /** Returns a count of its pods, unless the node could not be summed up at all. */
  public OptionalInt ifKnown(int count) {
    return resources.isEmpty() && !reasons.isEmpty() ? OptionalInt.empty() : OptionalInt.of(count);
  }

  private static Optional<Quantity> sum(
      List<Amounts> each, Function<Amounts, Optional<Quantity>> figure) {
    return each.stream().map(figure).flatMap(Optional::stream).reduce(Quantity::plus);
  }
}
