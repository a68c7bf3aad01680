package dev.plimsoll.k8s.simulation.internal.eviction;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.k8s.model.NodeState;
import dev.plimsoll.k8s.model.Taint;
import dev.plimsoll.k8s.simulation.internal.cluster.Cluster;
import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Story;
import dev.plimsoll.spi.resolver.Reason;
import java.util.List;

/** Does the node controller's part when nodes fail. They stay in the cluster, as unreachable. */
public final class Outage {
  private static final Reason STAYS =
      ForecastCode.AWAITS_NODE_REMOVAL.because(
          "it is replaced only once its node is deleted or has the taint"
              + " node.kubernetes.io/out-of-service, which a cloud may or may not see to");

  private Outage() {}

  public static void strike(Cluster cluster, List<Node> nodes) {
    nodes.forEach(node -> cluster.close(node, NodeState::failed));
    for (Resident pod : nodes.stream().flatMap(node -> node.pods().stream()).toList()) {
      if (pod.isActive() && !pod.belongsToNode()) {
        lose(pod, cluster);
      }
    }
  }

  /**
   * A pod is evicted after five minutes, and is then terminating for as long as its node is there.
   */
  private static void lose(Resident pod, Cluster cluster) {
    Story story = cluster.displace(pod, Placement.Cause.LOST);
    boolean stays = pod.pod().constraints().tolerations().coverForEver(Taint.UNREACHABLE);
    boolean named =
        pod.draft()
            .controller()
            .filter(owner -> owner.kind().equals(Kinds.STATEFUL_SET.kind()))
            .isPresent();
    if (!named && !(stays && pod.draft().controller().isPresent())) {
      cluster.evict(pod, Placement.Cause.LOST, false);
      return;
    }
    story.doubt(STAYS);
    if (cluster.chance.hopes(STAYS)) {
      cluster.evict(pod, Placement.Cause.LOST, true);
    } else if (!stays) {
      cluster.evict(pod, Placement.Cause.LOST, false);
    }
  }
}
