package dev.plimsoll.k8s.simulation.internal.scheduler;

import com.google.common.base.Joiner;
import com.google.common.collect.Maps;
import dev.plimsoll.api.k8s.SimulationRule;
import dev.plimsoll.k8s.model.HostPort;
import dev.plimsoll.k8s.model.JsonMerge;
import dev.plimsoll.k8s.model.NodeSelector;
import dev.plimsoll.k8s.model.NodeState;
import dev.plimsoll.k8s.model.Taint;
import dev.plimsoll.k8s.model.Tolerations;
import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Picture;
import dev.plimsoll.k8s.simulation.internal.cluster.Resources;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;

/** The rules that compare a pod with what one node says of itself. */
final class NodeRules {
  private NodeRules() {}

  static List<Filter> gates(Attempt attempt) {
    String names = String.join(", ", attempt.constraints().gates());
    return names.isEmpty()
        ? List.of()
        : List.of(
            Filter.of(
                    Filter.Effect.EXCLUDES,
                    node -> true,
                    ForecastCode.SCHEDULING_GATED,
                    "the pod has scheduling gates: " + names)
                .mendedBy(
                    1,
                    node ->
                        Remedy.ofPod(
                            "Have the owner of each gate remove it: " + names + ".",
                            Map.of("schedulingGates", JsonMerge.REMOVE))));
  }

  static List<Filter> cordon(Attempt attempt) {
    return attempt.constraints().tolerations().cover(Taint.UNSCHEDULABLE)
        ? List.of()
        : List.of(
            Filter.of(
                    Filter.Effect.EXCLUDES,
                    node -> node.state().cordoned(),
                    ForecastCode.NODE_UNSCHEDULABLE,
                    "the node is cordoned")
                .mendedBy(
                    2,
                    node ->
                        Remedy.ofCluster(
                            "Uncordon " + node.name() + ".",
                            () -> attempt.cluster().change(node, NodeState::uncordoned))));
  }

  /** The scheduler has no such rule, since the node controller taints these nodes at once. */
  static List<Filter> readiness(Attempt attempt) {
    Tolerations tolerations = attempt.constraints().tolerations();
    Predicate<Node> keepsOff =
        node ->
            node.state().isNotReady()
                && (!tolerations.cover(Taint.NOT_READY)
                    || tolerations.lackingFor(node.state()).stream()
                        .anyMatch(Taint::isOfReadiness));
    return List.of(
        Filter.of(
                Filter.Effect.EXCLUDES,
                keepsOff,
                ForecastCode.NODE_NOT_READY,
                "the node is not ready")
            .mendedBy(
                4,
                node ->
                    Remedy.ofCluster(
                        "Bring " + node.name() + " back to Ready.",
                        () -> attempt.cluster().change(node, NodeState::readied))));
  }

  static List<Filter> taints(Attempt attempt) {
    return List.of(
        Filter.of(
                Filter.Effect.EXCLUDES,
                node -> !node.state().taints().isEmpty() && !untolerated(attempt, node).isEmpty(),
                ForecastCode.UNTOLERATED_TAINT,
                "the node has a taint that the pod does not tolerate")
            .mendedBy(
                node -> effortToTolerate(attempt, node),
                node -> tolerate(untolerated(attempt, node))));
  }

  /** The taints that go with a cordon or an outage are no second obstacle. */
  private static List<Taint> untolerated(Attempt attempt, Node node) {
    NodeState state = node.state();
    return attempt.constraints().tolerations().lackingFor(state).stream()
        .filter(taint -> !(state.cordoned() && taint.equals(Taint.UNSCHEDULABLE)))
        .filter(taint -> !(state.isNotReady() && taint.isOfReadiness()))
        .toList();
  }

  /**
   * A taint is best passed where it guards a device that the pod wants, and never where it warns.
   */
  private static double effortToTolerate(Attempt attempt, Node node) {
    if (untolerated(attempt, node).stream()
        .anyMatch(
            taint -> taint.isTemporary() || taint.key().startsWith("node-role.kubernetes.io/"))) {
      return Filter.HOPELESS;
    }
    return attempt.pod().requests().keySet().stream().anyMatch(Resources::isExtended) ? 1 : 3;
  }

  private static Remedy tolerate(List<Taint> taints) {
    List<Map<String, String>> tolerations =
        taints.stream()
            .map(
                taint ->
                    Map.of("key", taint.key(), "value", taint.value(), "effect", taint.effect()))
            .toList();
    return Remedy.ofPod(
        "Tolerate " + Joiner.on(" and ").join(taints) + ".", pod -> pod.tolerating(tolerations));
  }

  static List<Filter> nodeSelection(Attempt attempt) {
    NodeSelector labels = attempt.constraints().nodeSelector();
    NodeSelector affinity = attempt.constraints().nodeAffinity();
    List<Filter> filters = new ArrayList<>(2);
    if (!labels.equals(NodeSelector.ANY)) {
      filters.add(
          Filter.of(
                  Filter.Effect.EXCLUDES,
                  node -> !labels.admits(node.state()),
                  ForecastCode.NODE_SELECTOR,
                  "the node does not match the pod's nodeSelector")
              .mendedBy(8, node -> dropLabels(attempt, node)));
    }
    if (!affinity.equals(NodeSelector.ANY)) {
      filters.add(
          Filter.of(
                  Filter.Effect.EXCLUDES,
                  node -> !affinity.admits(node.state()),
                  ForecastCode.NODE_AFFINITY,
                  "the node does not match the pod's required node affinity")
              .mendedBy(
                  8,
                  node ->
                      Remedy.ofPod(
                          "Make the node affinity preferred, since %s lacks %s."
                              .formatted(node.name(), affinity.unmetBy(node.state())),
                          Map.of("affinity", Map.of("nodeAffinity", JsonMerge.REMOVE)))));
    }
    return filters;
  }

  private static Remedy dropLabels(Attempt attempt, Node node) {
    Map<String, String> unmet = attempt.constraints().get("nodeSelector").textMembers();
    unmet.entrySet().removeIf(label -> label.getValue().equals(node.domain(label.getKey())));
    return Remedy.ofPod(
        "Drop "
            + Joiner.on(" and ").withKeyValueSeparator('=').join(unmet)
            + " from the pod's nodeSelector.",
        Map.of("nodeSelector", Maps.toMap(unmet.keySet(), key -> JsonMerge.REMOVE)));
  }

  static List<Filter> hostPorts(Attempt attempt) {
    List<HostPort> ports = attempt.pod().hostPorts();
    return ports.isEmpty()
        ? List.of()
        : List.of(
            Filter.of(
                    Filter.Effect.YIELDS,
                    node -> ports.stream().anyMatch(node::isTaken),
                    ForecastCode.HOST_PORT,
                    "a host port that the pod needs is taken")
                .mendedBy(
                    7,
                    node ->
                        Remedy.ofPod(
                            "Give up host port "
                                + Joiner.on(" and ")
                                    .join(ports.stream().filter(node::isTaken).toList())
                                + ".",
                            pod ->
                                pod.withHostPorts(
                                    ports.stream().filter(port -> !node.isTaken(port)).toList()))));
  }

  static List<Filter> unmodelled(Attempt attempt) {
    List<Filter> filters = new ArrayList<>(0);
    Picture picture = attempt.cluster().picture;
    if (attempt.constraints().claimsDevices()) {
      filters.add(
          Filter.doubtingAll(
              ForecastCode.DEVICE_CLAIM.because("the pod claims devices, which are not modelled")));
    }
    attempt
        .constraints()
        .newerFeature()
        .ifPresent(
            what ->
                filters.add(
                    Filter.doubtingAll(
                        ForecastCode.NEWER_FEATURE.because(
                            "the pod " + what + ", which is not modelled"))));
    otherScheduler(attempt).map(Filter::doubtingAll).ifPresent(filters::add);
    if (picture.hasUnreadPods()) {
      filters.add(
          Filter.of(
              Filter.Effect.DOUBTS,
              node -> picture.hasUnreadPods(node.name()),
              ForecastCode.PODS_UNKNOWN,
              "the node may have pods that could not be read"));
    }
    return filters;
  }

  static Optional<Reason> otherScheduler(Attempt attempt) {
    String scheduler = attempt.constraints().scheduler();
    return scheduler.equals("default-scheduler")
            || attempt.cluster().picture.rules.stream()
                .anyMatch(rule -> rule.schedulers().contains(scheduler))
        ? Optional.empty()
        : Optional.of(
            ForecastCode.OTHER_SCHEDULER.because(
                "the pod is for " + scheduler + ", whose rules are not known"));
  }

  /** A node that has joined is judged as the one that it is like. */
  static List<Filter> ofPlugins(Attempt attempt) {
    Picture picture = attempt.cluster().picture;
    SimulationRule.Candidate pod = picture.candidate(attempt.resident().draft());
    List<Filter> filters = new ArrayList<>();
    for (SimulationRule rule : picture.rules) {
      Function<Node, Optional<Reason>> why = node -> rule.whyNotOn(node.host.object(), pod);
      filters.add(
          new Filter(
              Filter.Effect.EXCLUDES,
              node -> why.apply(node).isPresent(),
              node -> why.apply(node).orElseThrow(),
              node -> Filter.HOPELESS,
              node -> Optional.empty()));
    }
    return filters;
  }
}
