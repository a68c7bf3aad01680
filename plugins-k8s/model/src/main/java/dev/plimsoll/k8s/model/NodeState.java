package dev.plimsoll.k8s.model;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a node says of itself that decides which pods it takes.
 *
 * @param ready nothing if it has no Ready condition, as a node in a manifest has none
 */
public record NodeState(
    String name,
    Map<String, String> labels,
    Map<String, Quantity> allocatable,
    Optional<Boolean> ready,
    boolean cordoned,
    List<Taint> taints) {
  public static final Projection FIELDS =
      Projection.of(
          "spec.unschedulable",
          "spec.taints.key",
          "spec.taints.value",
          "spec.taints.effect",
          "status.allocatable",
          "status.conditions.type",
          "status.conditions.status");

  public static NodeState of(KubeObject node) {
    return new NodeState(
        node.name(),
        Map.copyOf(node.labels()),
        ResourceLists.inWholeUnits(ResourceLists.read(node.field("status.allocatable"))),
        node.field("status.conditions").elements().stream()
            .filter(condition -> condition.get("type").text().equals("Ready"))
            .findFirst()
            .map(ready -> ready.get("status").scalar().orElse("").equalsIgnoreCase("True")),
        node.field("spec.unschedulable").isTrue(),
        node.field("spec.taints").elements().stream().map(Taint::of).toList());
  }

  public boolean isNotReady() {
    return !ready.orElse(true);
  }

  /** Returns it as a drain leaves it: cordoned, and so tainted by the node controller. */
  public NodeState drained() {
    List<Taint> more = Stream.concat(taints.stream(), Stream.of(Taint.UNSCHEDULABLE)).toList();
    return new NodeState(name, labels, allocatable, ready, true, more);
  }

  /** Returns it as the node controller leaves it once it has stopped answering. */
  public NodeState failed() {
    Stream<Taint> added =
        Stream.of(Taint.UNREACHABLE, new Taint(Taint.UNREACHABLE.key(), "", "NoSchedule"));
    return new NodeState(
        name,
        labels,
        allocatable,
        Optional.of(false),
        cordoned,
        Stream.concat(taints.stream(), added).toList());
  }

  public NodeState uncordoned() {
    List<Taint> rest = taints.stream().filter(taint -> !taint.equals(Taint.UNSCHEDULABLE)).toList();
    return new NodeState(name, labels, allocatable, ready, false, rest);
  }

  public NodeState readied() {
    List<Taint> rest = taints.stream().filter(taint -> !taint.isOfReadiness()).toList();
    return new NodeState(name, labels, allocatable, Optional.of(true), cordoned, rest);
  }

  /** Returns it as it will be once a cordon, an outage or a shortage is over. */
  public NodeState recovered() {
    List<Taint> lasting = taints.stream().filter(taint -> !taint.isTemporary()).toList();
    return new NodeState(name, labels, allocatable, Optional.of(true), false, lasting);
  }
}
