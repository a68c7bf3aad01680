package dev.plimsoll.k8s.vpa.internal.kubernetes;

import static dev.plimsoll.k8s.model.ResourceLists.amount;
import static dev.plimsoll.k8s.model.report.ResourceUnit.legible;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.api.k8s.EmptyNodesOf;
import dev.plimsoll.api.k8s.EmptyNodesOf.EmptyNodes;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.NodeState;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolvers;
import dev.plimsoll.toolkit.Memo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/*
 * Whether a new pod has room on any node that it may run on, were that empty but for DaemonSets.
 *
 * Any thread may ask, one at a time. Most pods have room on the node that they are on, and then no
 * other is read. Reading every node for each of the rest would be quadratic, so one reading is kept,
 * with its verdicts, for twenty times as long as it took and at least a second. An answer may
 * therefore lag a change of nodes by that much.
 */
final class NodeFit {
  private static final String CHECK = "whether new pods fit on a node";
  private static final int REST = 20;
  private static final Index<Boolean> ALL = node -> List.of(true);

  static final Reason NO_NODES =
      Code.NODES_UNKNOWN.because(
          CHECK + " was not checked, since no nodes were read",
          "Include the nodes in what is read.");

  /** All that a verdict depends on, so that replicas share one. */
  private record Query(
      ObjectRef owner,
      Map<String, Object> spec,
      Map<String, Quantity> requests,
      Set<String> sized) {}

  private record Recent(Query query, long second) {}

  private record Reading(EmptyNodes nodes, Map<Query, List<Reason>> verdicts, long expiresAt) {}

  private final Listers listers;
  private final Lister nodes;
  private final Resolvers resolvers;
  private @Nullable Reading last;

  /** Whether one replica had room on its node, which stands for all of them for a second. */
  private final Memo<Recent, AtomicBoolean> hadRoom = new Memo<>(64);

  NodeFit(Listers listers, Resolvers resolvers) {
    this.listers = listers;
    this.resolvers = resolvers;
    nodes = listers.lister(Kinds.NODE, NodeState.FIELDS);
    // The simulation is asked only once pods have been read, which would then be listed again.
    listers.lister(Kinds.POD, Pod.FIELDS);
  }

  /** Returns whether the nodes can be read, and there are none. */
  boolean hasNoNodes() {
    return count().answer().equals(Optional.of(0));
  }

  private Resolution<Integer> count() {
    return Code.NODES_UNKNOWN.ifUnreadable(CHECK, () -> nodes.count(ALL, true));
  }

  /** Returns {@code FitsNoNode}, {@code NodesUnknown} if the nodes cannot be read, or nothing. */
  List<Reason> of(NewPod pod) {
    boolean exists = pod.model().ref().resourceKind().anyVersion().equals(Kinds.POD);
    String node = exists ? pod.spec().get("nodeName").scalar().orElse("") : "";
    Map<String, Quantity> requests = pod.charge().amounts().requests();
    if (pod.sized().isEmpty() || (!node.isEmpty() && !outgrows(pod, requests))) {
      return List.of();
    }
    Query query =
        new Query(
            pod.owner(),
            constraints(pod.spec()),
            ResourceLists.inWholeUnits(requests),
            pod.sized());
    boolean exhaustive = listers.coverage().isExhaustive();
    if (!node.isEmpty() && exhaustive && hasRoomOn(node, query)) {
      return List.of();
    }
    Resolution<Integer> count = count();
    if (count.answer().orElse(0) == 0) {
      return count.reasons();
    }
    if (!node.isEmpty() && !exhaustive && nodes.get("", node).isEmpty()) {
      return List.of(
          Code.NODES_UNKNOWN.because(
              CHECK + " was not checked for pods whose nodes are not in the files",
              NO_NODES.fix()));
    }
    return verdict(query);
  }

  /** Returns false if that node refuses the pod, is gone or cannot be read. */
  private synchronized boolean hasRoomOn(String node, Query query) {
    AtomicBoolean room =
        hadRoom.get(
            new Recent(query, NANOSECONDS.toSeconds(System.nanoTime())),
            any -> new AtomicBoolean());
    if (!room.get()) {
      resolvers
          .resolve(new EmptyNodesOf(node))
          .answer()
          .filter(alone -> mayFit(alone.judge(query.owner, Value.of(query.spec), query.requests)))
          .ifPresent(alone -> room.set(true));
    }
    return room.get();
  }

  private static boolean mayFit(Placement placement) {
    return placement.fits().orElse(true);
  }

  /** A pod that needs no more than the one that it replaces has room where that one is. */
  private static boolean outgrows(NewPod pod, Map<String, Quantity> requests) {
    Map<String, Quantity> before = pod.modelsCharge().amounts().requests();
    return pod.sized().stream()
        .anyMatch(resource -> amount(requests, resource).compareTo(amount(before, resource)) > 0);
  }

  /** Volumes are left out, since placing them takes the right to read three more types. */
  private static Map<String, Object> constraints(Value spec) {
    Map<String, Object> kept = new HashMap<>();
    spec.get("nodeSelector").json().ifPresent(labels -> kept.put("nodeSelector", labels));
    spec.get("tolerations").json().ifPresent(tolerations -> kept.put("tolerations", tolerations));
    spec.at("affinity.nodeAffinity")
        .json()
        .ifPresent(terms -> kept.put("affinity", Map.of("nodeAffinity", terms)));
    return kept;
  }

  private synchronized List<Reason> verdict(Query query) {
    long start = System.nanoTime();
    if (last == null || start - last.expiresAt > 0) {
      Resolution<EmptyNodes> read = resolvers.resolve(new EmptyNodesOf(""));
      if (read.answer().isEmpty()) {
        return List.of(
            Code.NODES_UNKNOWN.because(
                CHECK + " was not checked: " + read.reasons().get(0).message(), ""));
      }
      long end = System.nanoTime();
      last =
          new Reading(
              read.answer().get(),
              new HashMap<>(),
              end + Math.max(SECONDS.toNanos(1), REST * (end - start)));
    }
    EmptyNodes empty = last.nodes;
    return last.verdicts.computeIfAbsent(query, same -> judge(query, empty));
  }

  private static List<Reason> judge(Query query, EmptyNodes nodes) {
    Placement placement = nodes.judge(query.owner, Value.of(query.spec), query.requests);
    if (mayFit(placement)) {
      return List.of();
    }
    // If no node would take it at any size, as when its pool is scaled to zero, VPA is not at
    // fault.
    Map<String, Quantity> others = new HashMap<>(query.requests);
    others.keySet().removeAll(query.sized);
    if (!mayFit(nodes.judge(query.owner, Value.of(query.spec), others))) {
      return List.of(
          Code.NODES_UNKNOWN.because(
              CHECK + " was not checked for pods that none of today's nodes would take at any size",
              ""));
    }
    return List.of(
        Code.FITS_NO_NODE.because(
            "a new pod of %s would request %s, and no node that it may run on has room for that even when empty but for DaemonSets"
                .formatted(
                    query.owner,
                    query.sized.stream()
                        .map(
                            resource ->
                                legible(resource, amount(query.requests, resource))
                                    + " of "
                                    + resource)
                        .collect(joining(" and "))),
            "Set maxAllowed to what a node can hold, or add larger nodes."
                + placement
                    .nearestMiss()
                    .map(
                        node ->
                            " Nearest is "
                                + node
                                + ": "
                                + String.join(" ", placement.smallestChange()))
                    .orElse("")));
  }
}
