package dev.plimsoll.k8s.simulation;

import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.NodeState;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Value;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Says whether a pod could ever run on today's nodes: on one that has only its DaemonSets' pods and
 * its static pods, and is neither cordoned nor unwell. Pod affinity and spread are not applied,
 * since they depend on the pods that were taken away. Not thread-safe.
 */
public final class EmptyNodes {
  private final ClusterSnapshot snapshot;
  private final Map<Optional<String>, Cluster> byOwnDaemonSet = new HashMap<>();

  EmptyNodes(ClusterSnapshot snapshot) {
    this.snapshot = snapshot;
  }

  /**
   * Judges a pod that does not exist yet.
   *
   * @param workload the pod's controller, which the answer is about. If it is a DaemonSet, its
   *     present pods make way too
   * @param spec the spec of a pod or of a template
   * @param requests what the pod as a whole would request
   * @throws MalformedException if the spec is
   */
  public Placement judge(ObjectRef workload, Value spec, Map<String, Quantity> requests) {
    Pod pod =
        Pod.of(
            workload.namespace(),
            "",
            Map.of(),
            spec,
            requests,
            false,
            snapshot::namespacesMatching);
    return judge(pod, Optional.of(workload)).with(snapshot.gaps()).about(workload, "");
  }

  Verdict judge(Pod pod, Optional<ObjectRef> controller) {
    Cluster cluster = byOwnDaemonSet.computeIfAbsent(daemonSet(controller), this::without);
    Verdict verdict = Verdict.byFilters(cluster, Rules.lasting(pod, cluster));
    return verdict.isRefusal() ? verdict.openedBy(snapshot.unreadNodes()) : verdict;
  }

  private Cluster without(Optional<String> daemonSet) {
    return new Cluster(
        snapshot,
        NodeState::recovered,
        entry ->
            entry.belongsToNode()
                && (daemonSet.isEmpty()
                    || !daemonSet.equals(daemonSet(entry.object().controller()))),
        Set.of());
  }

  private static Optional<String> daemonSet(Optional<ObjectRef> controller) {
    return controller
        .filter(owner -> owner.kind().equals("DaemonSet"))
        .map(owner -> owner.namespace() + "/" + owner.name());
  }
}
