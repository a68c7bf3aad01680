package dev.plimsoll.k8s.simulation.internal.plan;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.k8s.model.Pools;
import dev.plimsoll.k8s.simulation.internal.cluster.Cluster;
import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Picture;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Story;
import dev.plimsoll.k8s.simulation.internal.controllers.WorkloadSpec;
import dev.plimsoll.k8s.simulation.internal.forecast.Playout;
import dev.plimsoll.k8s.simulation.internal.forecast.Setup;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What keeps each node whatever room there is: what it is, its marks, and a drain's warnings. */
final class Hindrances {
  private static final List<String> MARKS =
      List.of(
          "cluster-autoscaler.kubernetes.io/scale-down-disabled",
          "karpenter.sh/do-not-disrupt",
          "karpenter.sh/do-not-consolidate");

  private static final List<String> CONTROL_PLANE =
      Stream.of("control-plane", "controlplane", "master", "etcd")
          .map(role -> "node-role.kubernetes.io/" + role)
          .toList();

  static final Projection NODE_FIELDS = Projection.annotations(MARKS.toArray(String[]::new));

  private static final Map<ForecastCode, String> FIXES =
      Map.of(
          ForecastCode.BARE_POD, "Run it from a controller, or delete it.",
          ForecastCode.LOCAL_DATA,
              "Keep its data elsewhere, or drain its nodes by hand if that data can go.",
          ForecastCode.DO_NOT_DISRUPT, "Remove that annotation.",
          ForecastCode.JOB_FAILS, "Let the Job finish first.",
          ForecastCode.PINNED_BY_TEMPLATE, "Remove nodeName from its template.",
          ForecastCode.TOLERATES_CORDON, "Narrow its tolerations.");

  /** One reason why a node stays, and the workload or node that is to blame. */
  record Hold(ObjectRef object, Reason reason) {}

  private final SetMultimap<String, Hold> byNode = LinkedHashMultimap.create();

  /** Starts to drain every node at the end of one run. */
  Hindrances(Setup setup, Judge judge, Scenario scenario, Lister marks) {
    Playout run = judge.play(scenario, 0);
    Board board = new Board(run);
    List<Node> nodes = board.open().stream().filter(node -> !node.added).toList();
    for (Node node : nodes) {
      ownReasons(node, setup, marks)
          .forEach(why -> byNode.put(node.name(), new Hold(node.host.object().ref(), why)));
    }
    Map<Node, List<Resident>> pods = Maps.toMap(nodes, Board::movable);
    run.drain.start(nodes);
    run.drain.noteBlocked();
    Map<ObjectRef, List<Reason>> ofEviction = new HashMap<>();
    pods.forEach(
        (node, own) -> {
          for (Resident pod : own) {
            Story story = pod.story().orElseThrow();
            if (judge.isAboutToStart(story)) {
              continue;
            }
            List<Reason> reasons = new ArrayList<>(story.notes());
            reasons.addAll(
                ofEviction.computeIfAbsent(
                    story.workload, first -> evict(pod, story, run.cluster)));
            pod.draft()
                .controller()
                .flatMap(owner -> WorkloadSpec.of(owner, setup.picture()))
                .map(WorkloadSpec::nodeName)
                .filter(name -> !name.isEmpty())
                .map(Hindrances::pinnedTo)
                .ifPresent(reasons::add);
            boolean isThere = pod.entry != null && pod.entry.draft().node().equals(node.name());
            reasons.stream()
                .filter(why -> !ForecastCode.PREEMPTION.is(why) && !ForecastCode.PREEMPTED.is(why))
                .forEach(
                    why ->
                        hold(
                            node.name(),
                            story.workload,
                            isThere ? "" : ", which may come to this node",
                            why));
          }
        });
    noteStuckPods(board, nodes.stream().map(Node::name).collect(toSet()));
  }

  /** Returns what a controller makes of one eviction. More might fail a Job that one does not. */
  private static List<Reason> evict(Resident pod, Story story, Cluster cluster) {
    int known = story.notes().size();
    cluster.evict(pod, Placement.Cause.EVICTED, true);
    return List.copyOf(story.notes().subList(known, story.notes().size()));
  }

  private void noteStuckPods(Board board, Set<String> nodes) {
    for (Resident pod : board.cluster.residents()) {
      if (pod.entry != null && pod.entry.terminating() && nodes.contains(pod.draft().node())) {
        ObjectRef workload = board.workloadOf(pod);
        board.cluster.incidents().get(workload).stream()
            .filter(ForecastCode.STUCK_TERMINATING::is)
            .limit(1)
            .forEach(why -> hold(pod.draft().node(), workload, "", why));
      }
    }
  }

  private void hold(String node, ObjectRef workload, String aside, Reason why) {
    String fix =
        FIXES.entrySet().stream()
            .filter(one -> one.getKey().is(why))
            .map(Map.Entry::getValue)
            .findAny()
            .orElse(why.fix());
    byNode.put(
        node,
        new Hold(workload, new Reason(why.code(), workload + aside + ": " + why.message(), fix)));
  }

  private static List<Reason> ownReasons(Node node, Setup setup, Lister marks) {
    List<Reason> reasons = new ArrayList<>(whyNoWorker(node).stream().toList());
    Optional<KubeObject> marked = marks.get("", node.name());
    for (String mark : MARKS) {
      if (marked.flatMap(object -> object.annotation(mark)).filter("true"::equals).isPresent()) {
        reasons.add(
            PlanCode.SCALE_DOWN_DISABLED.because(
                "the node has " + mark + "=true", "Remove that annotation."));
      }
    }
    if (setup.newNodes().contains(node.name())) {
      reasons.add(PlanCode.NEW_NODE.because("only the manifests have it"));
    }
    Picture picture = setup.picture();
    if (picture.hasUnreadPods(node.name())
        || (!picture.isExhaustive() && picture.entries().isEmpty())) {
      reasons.add(
          ForecastCode.PODS_UNKNOWN.because("the node may have pods that could not be read"));
    }
    return reasons;
  }

  /** Returns why a node is none of those that are added and removed for the room that they give. */
  static Optional<Reason> whyNoWorker(Node node) {
    Map<String, String> labels = node.state().labels();
    if (Pools.isVirtual(labels)) {
      return Optional.of(PlanCode.VIRTUAL_NODE.because("it only stands for a service"));
    }
    return CONTROL_PLANE.stream().anyMatch(labels::containsKey)
        ? Optional.of(PlanCode.CONTROL_PLANE.because("it is part of the control plane"))
        : Optional.empty();
  }

  static Reason pinnedTo(String node) {
    return ForecastCode.PINNED_BY_TEMPLATE.because(
        "its template names node " + node + ", so it cannot go elsewhere");
  }

  static Reason about(ObjectRef workload, Reason why) {
    return new Reason(why.code(), workload + ": " + why.message(), why.fix());
  }

  Set<Hold> of(Node node) {
    return byNode.get(node.name());
  }
}
