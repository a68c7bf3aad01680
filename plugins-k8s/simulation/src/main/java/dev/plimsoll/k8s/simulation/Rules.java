package dev.plimsoll.k8s.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The sets of rules that a pod is judged by. */
final class Rules {
  private Rules() {}

  /** Returns the filters of the default scheduler. */
  static List<Filter> ofScheduler(Pod pod, Cluster cluster) {
    return join(
        NodeRules.gates(pod),
        lasting(pod, cluster),
        NodeRules.cordon(pod),
        PodAffinity.affinity(pod, cluster),
        PodAffinity.antiAffinity(pod, cluster),
        PodAffinity.existingAntiAffinity(pod, cluster),
        TopologySpread.filters(pod, cluster),
        nominations(pod, cluster.snapshot()));
  }

  /** Like {@link #ofScheduler}, but never counts on a node that is not ready. */
  static List<Filter> ofDrain(Pod pod, Cluster cluster) {
    return join(ofScheduler(pod, cluster), NodeRules.readiness());
  }

  /** Returns the filters that still apply when every other workload has made way. */
  static List<Filter> lasting(Pod pod, Cluster cluster) {
    return join(
        NodeRules.resources(pod),
        NodeRules.taints(pod),
        NodeRules.nodeSelection(pod),
        NodeRules.hostPorts(pod),
        VolumeRules.filters(pod, cluster),
        devices(pod),
        unreadPods(cluster.snapshot()));
  }

  private static List<Filter> devices(Pod pod) {
    return pod.claimsDevices()
        ? List.of(
            Filter.doubtingAll(
                PlacementCode.DEVICE_CLAIM, "the pod claims devices, which are not modelled"))
        : List.of();
  }

  private static List<Filter> unreadPods(ClusterSnapshot snapshot) {
    return snapshot.hasUnreadPods()
        ? List.of(
            Filter.doubting(
                PlacementCode.PODS_UNKNOWN,
                "the node may have pods that could not be read",
                node -> snapshot.hasUnreadPods(node.name())))
        : List.of();
  }

  /** The scheduler keeps room for a nominated pod from all pods that do not outrank it. */
  private static List<Filter> nominations(Pod pod, ClusterSnapshot snapshot) {
    // The pod's own nomination is no obstacle, but it cannot be told from that of an equal pod.
    Predicate<Node> promised =
        node ->
            snapshot.nominated().getOrDefault(node.name(), List.of()).stream()
                .flatMap(entry -> entry.pod().answer().stream())
                .anyMatch(other -> other.priority().orElse(0) >= pod.priority().orElse(0));
    return snapshot.nominated().isEmpty()
        ? List.of()
        : List.of(
            Filter.doubting(
                PlacementCode.NOMINATED_POD,
                "preemption has promised room on the node to a pod",
                promised));
  }

  @SafeVarargs
  private static List<Filter> join(List<Filter>... lists) {
    List<Filter> all = new ArrayList<>();
    for (List<Filter> list : lists) {
      all.addAll(list);
    }
    return all;
  }
}
