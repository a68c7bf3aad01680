package dev.plimsoll.k8s.simulation.internal.plan;

import static java.util.Comparator.comparingLong;

import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.simulation.internal.admission.AdmissionChain;
import dev.plimsoll.k8s.simulation.internal.cluster.Cluster;
import dev.plimsoll.k8s.simulation.internal.cluster.Demand;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.forecast.Playout;
import dev.plimsoll.k8s.simulation.internal.scheduler.Seating;
import dev.plimsoll.spi.lister.ObjectRef;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** The cluster at the end of one run, on which pods are moved by hand, and moved back. */
final class Board {
  static final Comparator<Resident> LARGEST_FIRST = comparingLong(pod -> -sizeOf(pod));

  /** Up to this many nodes, all are scored. On more, pods are dealt out in turn. */
  private static final int SCORED = 100;

  final Cluster cluster;
  final Seating seating;
  private final Deque<Runnable> undoing = new ArrayDeque<>();
  private final AdmissionChain admission;
  private final Map<Resident, PodShape> replacements = new HashMap<>();
  private List<Node> open;

  Board(Playout run) {
    cluster = run.cluster;
    admission = run.admission;
    seating = new Seating(cluster, run.claims);
    open = cluster.nodes().stream().filter(node -> !node.isClosed()).toList();
  }

  /** A pod that asks for nothing still counts. */
  static long sizeOf(Resident pod) {
    return sizeOf(pod.demand());
  }

  static long sizeOf(Demand demand) {
    return 1 + demand.size();
  }

  static List<Resident> movable(Node node) {
    return node.pods().stream().filter(pod -> pod.isActive() && !pod.belongsToNode()).toList();
  }

  /** Returns the nodes that are neither drained nor lost. */
  List<Node> open() {
    return open;
  }

  boolean isLarge() {
    return cluster.nodes().size() > SCORED;
  }

  ObjectRef workloadOf(Resident pod) {
    return cluster.picture.workloadOf(pod.draft(), pod.ref());
  }

  int mark() {
    return undoing.size();
  }

  void rollBack(int mark) {
    while (undoing.size() > mark) {
      undoing.pop().run();
    }
  }

  /** Makes all moves so far final. */
  void commit() {
    undoing.clear();
  }

  /** Moves a node's pods to the others, up to the first that finds none, which it returns. */
  Optional<Resident> drain(Node node) {
    for (Resident pod : close(List.of(node)).stream().sorted(LARGEST_FIRST).toList()) {
      if (!seat(pod)) {
        return Optional.of(pod);
      }
    }
    return Optional.empty();
  }

  /** Has nodes fail, and returns the pods that are made again and find no other. */
  List<Resident> lose(List<Node> nodes) {
    List<Resident> pods = cluster.chance.shuffled(close(nodes));
    pods.sort(comparingLong(pod -> cluster.chance.orderBySize() * sizeOf(pod)));
    List<Resident> stranded = new ArrayList<>();
    for (Resident pod : pods) {
      if (pod.draft().controller().isPresent() && !seat(pod)) {
        stranded.add(pod);
      }
    }
    return stranded;
  }

  private List<Resident> close(List<Node> nodes) {
    List<Node> before = open;
    open = new ArrayList<>(before);
    open.removeAll(Set.copyOf(nodes));
    undoing.push(() -> open = before);
    List<Resident> leaving = new ArrayList<>();
    for (Node node : nodes) {
      for (Resident pod : movable(node)) {
        cluster.detach(pod);
        undoing.push(() -> cluster.attach(pod, node));
        Pod replacement = replacementOf(pod);
        if (!replacement.shape().equals(pod.pod().shape())) {
          change(pod, any -> replacement);
        }
        leaving.add(pod);
      }
    }
    return leaving;
  }

  /** An autoscaler may give the pod that replaces another a different size. */
  private Pod replacementOf(Resident pod) {
    return pod.entry == null
        ? pod.pod()
        : pod.pod()
            .withShape(
                replacements.computeIfAbsent(pod, first -> admission.sized(pod.draft()).shape()));
  }

  /** Returns what a pod would request on another node. */
  Demand demandElsewhere(Resident pod) {
    return cluster.picture.resources.demandOf(replacementOf(pod));
  }

  private boolean seat(Resident pod) {
    Optional<Node> node = seating.find(pod, open, isLarge() ? 1 : SCORED);
    node.ifPresent(found -> attach(pod, found));
    return node.isPresent();
  }

  private void attach(Resident pod, Node node) {
    cluster.attach(pod, node);
    undoing.push(() -> cluster.detach(pod));
  }

  /** Changes a pod where it is. */
  void change(Resident pod, UnaryOperator<Pod> change) {
    Pod before = pod.pod();
    cluster.resize(pod, change.apply(before));
    undoing.push(() -> cluster.resize(pod, before));
  }

  /** Returns a node like another, with only its DaemonSets' pods, which is not among the open. */
  Node standIn(Node like) {
    Node node = cluster.nodeLike(like, like.name() + "-trial-" + mark());
    undoing.push(() -> {});
    for (Resident pod : like.pods()) {
      if (pod.isActive() && pod.belongsToNode()) {
        attach(cluster.imagine(pod.draft()), node);
      }
    }
    return node;
  }

  /** Puts on a node as many of some pods as it takes, in order, and returns those. */
  List<Resident> fill(Node node, Collection<Resident> pods) {
    List<Resident> taken = new ArrayList<>();
    Pod refused = null;
    for (Resident pod : pods) {
      if (node.hasRoomFor(pod.demand()) && !pod.pod().equals(refused)) {
        if (seating.takes(node, pod)) {
          attach(pod, node);
          taken.add(pod);
        } else if (pod.draft().claims().isEmpty()) {
          refused = pod.pod();
        }
      }
    }
    return taken;
  }
}
