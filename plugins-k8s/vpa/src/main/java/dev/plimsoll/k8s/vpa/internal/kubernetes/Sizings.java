package dev.plimsoll.k8s.vpa.internal.kubernetes;

import dev.plimsoll.k8s.model.KubernetesVersion;
import dev.plimsoll.k8s.model.LimitRanges;
import dev.plimsoll.k8s.model.PodResources;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.toolkit.Memo;
import java.util.List;

/** Works out what a VPA makes of a pod's resources, once for all replicas that are alike. */
final class Sizings {
  /**
   * @param after the pod with the proposal written into its spec
   * @param next the pod that would replace it
   * @param caps what keeps the proposal below the recommendation
   */
  record Sizing(
      LimitRanges ranges,
      PodShape shape,
      Proposal proposal,
      PodShape after,
      NewPod next,
      List<Reason> caps) {}

  /** These are as they were written, since equal quantities may be spelled differently. */
  private record Inputs(
      List<Object> resources,
      List<Object> quotaScopes,
      KubeObject vpa,
      List<KubeObject> ranges,
      boolean fromFile,
      KubernetesVersion version) {}

  // Pods are gone through by name or by workload, so replicas come one after another.
  private final Memo<Inputs, Sizing> recent = new Memo<>(64);

  Sizing of(KubeObject pod, Vpa vpa, List<KubeObject> ranges, KubernetesVersion version) {
    Value spec = pod.field("spec");
    Sizing alike =
        recent.get(
            new Inputs(
                PodResources.inputsOf(pod),
                List.of(
                    spec.get("activeDeadlineSeconds").json(), spec.get("priorityClassName").json()),
                vpa.object(),
                ranges,
                pod.origin().isPresent(),
                version),
            inputs -> compute(pod, vpa, LimitRanges.of(inputs.ranges), version));
    return new Sizing(
        alike.ranges,
        alike.shape,
        alike.proposal,
        alike.after,
        alike.next.replacing(pod),
        alike.caps);
  }

  private static Sizing compute(
      KubeObject pod, Vpa vpa, LimitRanges ranges, KubernetesVersion version) {
    PodShape shape = PodShape.of(pod, version);
    Proposal proposal = Proposal.of(vpa, shape, ranges);
    return new Sizing(
        ranges,
        shape,
        proposal,
        shape.with(proposal.changes()),
        NewPod.of(pod, pod.field("spec"), shape, proposal, ranges),
        Caps.of(vpa, shape, proposal));
  }
}
