package dev.plimsoll.k8s.simulation;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.NodeSelector;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.k8s.model.Taint;
import java.util.ArrayList;
import java.util.List;

/** The rules that compare a pod with one node, and with the pods that are on it. */
final class NodeRules {
  private NodeRules() {}

  static List<Filter> gates(Pod pod) {
    String names = String.join(", ", pod.gates());
    return pod.gates().isEmpty()
        ? List.of()
        : List.of(
            Filter.excluding(
                PlacementCode.SCHEDULING_GATED,
                "the pod has scheduling gates: " + names,
                node -> true,
                node -> "Have the owner of each gate remove it: " + names + "."));
  }

  /** A resource that the pod does not request may be overcommitted, and excludes nothing. */
  static List<Filter> resources(Pod pod) {
    List<Filter> filters = new ArrayList<>();
    pod.requests()
        .forEach(
            (resource, request) -> {
              if (request.signum() > 0) {
                filters.add(room(resource, request));
              }
            });
    filters.add(
        Filter.excluding(
            PlacementCode.TOO_MANY_PODS,
            "the node has as many pods as it allows",
            node -> node.freePodSlots() < 1,
            node ->
                "Move %d of the pods off %s, or raise its maxPods."
                    .formatted(1 - node.freePodSlots(), node.name())));
    return filters;
  }

  private static Filter room(String resource, Quantity request) {
    PlacementCode code =
        switch (resource) {
          case ResourceLists.CPU -> PlacementCode.INSUFFICIENT_CPU;
          case ResourceLists.MEMORY -> PlacementCode.INSUFFICIENT_MEMORY;
          case "ephemeral-storage" -> PlacementCode.INSUFFICIENT_EPHEMERAL_STORAGE;
          default -> PlacementCode.INSUFFICIENT_RESOURCE;
        };
    return Filter.excluding(
            code,
            "less than " + request + " of " + resource + " is unrequested",
            node -> request.compareTo(node.unrequested(resource)) > 0,
            node -> makeRoom(resource, request, node))
        .withDistance(node -> lackingShare(request, node.unrequested(resource)) / 2);
  }

  /** Half of this is the distance, since making room is a smaller change than any other. */
  private static double lackingShare(Quantity request, Quantity left) {
    return 1 - left.max(Quantity.ZERO).amount().doubleValue() / request.amount().doubleValue();
  }

  private static String makeRoom(String resource, Quantity request, Node node) {
    Quantity left = request.withAmount(node.unrequested(resource).amount());
    Quantity lacking = request.minus(left);
    String other =
        request.compareTo(ResourceLists.amount(node.state().allocatable(), resource)) > 0
            ? "add a node that has " + request + " of " + resource
            : "free " + lacking + " of " + resource + " on " + node.name();
    return left.signum() > 0
        ? "Lower the pod's %s request by %s to %s, or %s.".formatted(resource, lacking, left, other)
        : "Drop the pod's %s request, or %s.".formatted(resource, other);
  }

  static List<Filter> cordon(Pod pod) {
    return pod.tolerations().cover(Taint.UNSCHEDULABLE)
        ? List.of()
        : List.of(
            Filter.excluding(
                PlacementCode.NODE_UNSCHEDULABLE,
                "the node is cordoned",
                node -> node.state().cordoned(),
                node -> "Uncordon " + node.name() + "."));
  }

  /** The scheduler has no such rule: it relies on the node controller to taint these nodes. */
  static List<Filter> readiness() {
    return List.of(
        Filter.excluding(
            PlacementCode.NODE_NOT_READY,
            "the node is not ready",
            node -> node.state().isNotReady(),
            node -> "Bring " + node.name() + " back to Ready."));
  }

  static List<Filter> taints(Pod pod) {
    return List.of(
        Filter.excluding(
            PlacementCode.UNTOLERATED_TAINT,
            "the node has a taint that the pod does not tolerate",
            node -> !untolerated(pod, node).isEmpty(),
            node ->
                "Tolerate %s, or remove that from %s."
                    .formatted(
                        untolerated(pod, node).stream()
                            .map(Taint::toString)
                            .collect(joining(" and ")),
                        node.name())));
  }

  /** A cordoned node's taint goes with its cordon, so it is no second obstacle. */
  private static List<Taint> untolerated(Pod pod, Node node) {
    List<Taint> taints = pod.tolerations().lackingFor(node.state());
    return node.state().cordoned()
        ? taints.stream().filter(taint -> !taint.equals(Taint.UNSCHEDULABLE)).toList()
        : taints;
  }

  static List<Filter> nodeSelection(Pod pod) {
    return List.of(
        selection(PlacementCode.NODE_SELECTOR, "nodeSelector", pod.nodeSelector()),
        selection(PlacementCode.NODE_AFFINITY, "required node affinity", pod.nodeAffinity()));
  }

  private static Filter selection(PlacementCode code, String what, NodeSelector selector) {
    return Filter.excluding(
        code,
        "the node does not match the pod's " + what,
        node -> !selector.admits(node.state()),
        node ->
            "Drop %s from the pod's %s, or label %s to match."
                .formatted(selector.unmetBy(node.state()), what, node.name()));
  }

  static List<Filter> hostPorts(Pod pod) {
    return pod.hostPorts().isEmpty()
        ? List.of()
        : List.of(
            Filter.excluding(
                PlacementCode.HOST_PORT,
                "a host port that the pod needs is taken",
                node -> pod.hostPorts().stream().anyMatch(node::isTaken),
                node ->
                    "Give up host port %s, or free it on %s."
                        .formatted(
                            pod.hostPorts().stream()
                                .filter(node::isTaken)
                                .map(HostPort::toString)
                                .collect(joining(" and ")),
                            node.name())));
  }
}
