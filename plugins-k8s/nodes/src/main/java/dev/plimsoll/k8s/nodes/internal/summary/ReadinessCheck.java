package dev.plimsoll.k8s.nodes.internal.summary;

import dev.plimsoll.api.k8s.Check;
import dev.plimsoll.api.k8s.HealthOf;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.k8s.model.NodeState;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.model.health.Inspection;
import dev.plimsoll.k8s.model.health.LivePods;
import dev.plimsoll.k8s.model.health.PodStanding;
import dev.plimsoll.k8s.model.health.StatusCondition;
import dev.plimsoll.k8s.model.report.Review;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.report.Severity;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.ResolverContext;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Finds the nodes that are not ready, each with the pods that it strands. */
public final class ReadinessCheck implements Function<HealthOf, List<Check>> {
  /** What a kubelet says until its node has been set up. */
  private static final Pattern JOINING =
      Pattern.compile("NetworkPluginNotReady|may not have completed yet|not yet initialized");

  /** Node autoscalers put these on a node that they are about to remove. */
  private static final Set<String> LEAVING =
      Set.of("ToBeDeletedByClusterAutoscaler", "karpenter.sh/disrupted");

  private final Listers listers;
  private final Lister nodes;
  private final Supplier<LivePods> livePods;

  public ReadinessCheck(ResolverContext context) {
    listers = context.listers();
    nodes =
        listers.lister(
            Kinds.NODE,
            NodeState.FIELDS
                .and(StatusCondition.FIELDS)
                .and(Review.FIELDS)
                .and(Projection.of("metadata.creationTimestamp", "metadata.deletionTimestamp")));
    livePods = LivePods.declared(context, Projection.NONE);
  }

  @Override
  public List<Check> apply(HealthOf question) {
    Inspection inspection = new Inspection(question);
    LivePods pods = livePods.get();
    List<KubeObject> all = nodes.all();
    if (all.isEmpty() && !listers.coverage().isExhaustive()) {
      inspection.skip(
          new Reason(
              "NoNodes",
              "nodes and their room, of which the files have none",
              "Add the nodes, or --live."));
    }
    inspection.each(
        all,
        node -> {
          if (LivePods.isDown(node)) {
            judge(node, question, pods, inspection);
          }
        });
    return inspection.checked("node", all.size());
  }

  private static void judge(
      KubeObject node, HealthOf question, LivePods pods, Inspection inspection) {
    Optional<List<KubeObject>> known =
        inspection.ifReadable(
            () ->
                pods.on(node.name()).stream()
                    .map(PodStanding::object)
                    .filter(pod -> !Pod.belongsToNode(pod) && question.covers(pod.ref()))
                    .toList());
    List<KubeObject> stranded = known.orElse(List.of());
    NodeState state = NodeState.of(node);
    boolean empty = known.isPresent() && stranded.isEmpty();
    if (empty
        && (!question.namespace().isEmpty() || isJoining(node, pods) || isLeaving(node, state))) {
      return;
    }
    StatusCondition ready = StatusCondition.of(node, "Ready");
    List<String> workloads =
        stranded.stream().map(pod -> pods.workloadOf(pod).toString()).distinct().toList();
    String message =
        (ready.isFalse() ? "its kubelet says that it is not ready" : "its kubelet has been silent")
            + ready.since().map(time -> " since " + time).orElse("")
            + (ready.isFalse() && !ready.message().isEmpty() ? " (" + ready.message() + ")" : "")
            + (stranded.isEmpty()
                ? ""
                : ", which strands "
                    + Inspection.count(stranded.size(), "pod")
                    + " of "
                    + (workloads.size() == 1
                        ? workloads.get(0)
                        : Inspection.count(workloads.size(), "workload")));
    String fix =
        ready.isFalse()
            ? "Mend what the kubelet names, or replace the node."
            : "Bring the machine and its kubelet back. If it is gone for good, delete the Node, so"
                + " that its pods are made again.";
    Check.Finding finding =
        Check.Finding.of(
                empty && state.cordoned() ? Severity.WARNING : Severity.ERROR,
                new Reason(Check.Finding.NODE_NOT_READY, message, fix),
                node)
            .shownBy(Inspection.kubectl("describe", node.ref()));
    inspection.add(known.isPresent() ? finding.affecting(stranded.size()) : finding);
  }

  private static boolean isJoining(KubeObject node, LivePods pods) {
    return JOINING.matcher(StatusCondition.of(node, "Ready").message()).find()
        && StatusCondition.time(node.field("metadata.creationTimestamp"))
            .filter(pods.now().minus(PodStanding.PATIENCE)::isBefore)
            .isPresent();
  }

  private static boolean isLeaving(KubeObject node, NodeState state) {
    return node.field("metadata.deletionTimestamp").isPresent()
        || state.taints().stream().anyMatch(taint -> LEAVING.contains(taint.key()));
  }
}
