package dev.plimsoll.k8s.simulation;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.k8s.model.MirrorPod;
import dev.plimsoll.k8s.model.NodeState;
import dev.plimsoll.k8s.model.PodResources;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Declares what scheduling reads, and takes snapshots of it. The fields are kept for as long as the
 * host runs, so make one only when a question needs it. Thread-safe.
 */
public final class ClusterReader {
  private static final Projection POD_FIELDS =
      Pod.FIELDS
          .and(PodResources.FIELDS)
          .and(MirrorPod.FIELDS)
          .and(
              Projection.of(
                  "spec.nodeName",
                  "status.nominatedNodeName",
                  "status.conditions.type",
                  "status.conditions.status"));

  private final Listers listers;
  private final Lister nodes;
  private final Lister pods;
  private final Lister namespaces;
  private final Claims storage;

  public ClusterReader(Listers listers) {
    this.listers = listers;
    nodes = listers.lister(Kinds.NODE, NodeState.FIELDS);
    pods = listers.lister(Kinds.POD, POD_FIELDS);
    namespaces = listers.lister(Kinds.NAMESPACE, Projection.NONE);
    storage = new Claims(listers);
  }

  /** Reads the cluster as it would be with only the pods that belong to their nodes. */
  public EmptyNodes emptyNodes() {
    return emptied(nodes.all(), pods.all());
  }

  /** Like {@link #emptyNodes}, for a cluster of only this node. It reads no other. */
  public Optional<EmptyNodes> emptyNode(String name) {
    return nodes.get("", name).map(node -> emptied(List.of(node), pods.by(Index.NODE, name)));
  }

  private EmptyNodes emptied(List<KubeObject> someNodes, List<KubeObject> theirPods) {
    List<KubeObject> staying = theirPods.stream().filter(ClusterSnapshot::belongsToNode).toList();
    return new EmptyNodes(new ClusterSnapshot(listers, someNodes, staying, namespaces, storage));
  }

  /** Reads the cluster as it would be without some pods, for new ones to be placed in. */
  public Arrivals arrivals(Predicate<KubeObject> leaves) {
    List<KubeObject> all = nodes.all();
    List<KubeObject> staying = pods.all().stream().filter(leaves.negate()).toList();
    return new Arrivals(new ClusterSnapshot(listers, all, staying, namespaces, storage));
  }

  ClusterSnapshot read() {
    pods.start();
    return new ClusterSnapshot(listers, nodes.all(), pods.all(), namespaces, storage);
  }
}
