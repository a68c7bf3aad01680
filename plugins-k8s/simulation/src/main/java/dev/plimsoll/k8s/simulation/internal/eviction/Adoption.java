package dev.plimsoll.k8s.simulation.internal.eviction;

import static java.util.Comparator.comparing;

import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.api.k8s.SimulationRule;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.simulation.internal.admission.AdmissionChain;
import dev.plimsoll.k8s.simulation.internal.admission.QuotaAccounts;
import dev.plimsoll.k8s.simulation.internal.cluster.Cluster;
import dev.plimsoll.k8s.simulation.internal.cluster.Demand;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Picture;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Resources;
import dev.plimsoll.spi.lister.ObjectRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Gives every pod what its autoscaler proposes: where it is if there is room, and else by eviction.
 */
public final class Adoption {
  private record Resize(Resident pod, Pod after, Demand before) {}

  private Adoption() {}

  public static void carryOut(Cluster cluster, AdmissionChain admission, QuotaAccounts quotas) {
    Picture picture = cluster.picture;
    List<Resize> resizes = new ArrayList<>();
    for (Resident pod : cluster.residents()) {
      Pod after = pod.pod();
      for (SimulationRule rule :
          pod.isActive() && pod.entry != null ? picture.rules : List.<SimulationRule>of()) {
        Map<String, Requirements> proposal = rule.proposalFor(picture.candidate(pod.draft()));
        after =
            proposal.isEmpty() ? after : after.withShape(after.shape().with(proposal).started());
      }
      if (!after.shape().equals(pod.pod().shape())) {
        resizes.add(new Resize(pod, after, pod.demand()));
      }
    }
    // Those that shrink go first, since the others would be tried again until they have.
    resizes.sort(
        comparing(resize -> grows(resize.before, picture.resources.demandOf(resize.after))));
    for (Resize resize : resizes) {
      ObjectRef workload = picture.workloadOf(resize.pod.draft(), resize.pod.ref());
      admission
          .whyInvalid(resize.after)
          .or(() -> quotas.resize(resize.pod, resize.after))
          .ifPresent(why -> cluster.report(workload, why));
    }
    for (Resize resize : cluster.chance.shuffled(resizes)) {
      Node node = resize.pod.node();
      if (node != null && overflows(node, resize)) {
        cluster.evict(resize.pod, Placement.Cause.RESIZED, true);
        cluster.remove(resize.pod);
      }
    }
  }

  private static boolean grows(Demand before, Demand after) {
    return after.of(Resources.CPU) > before.of(Resources.CPU)
        || after.of(Resources.MEMORY) > before.of(Resources.MEMORY);
  }

  private static boolean overflows(Node node, Resize resize) {
    return IntStream.of(Resources.CPU, Resources.MEMORY)
        .anyMatch(
            resource ->
                node.free(resource) < 0
                    && resize.pod.demand().of(resource) > resize.before.of(resource));
  }
}
