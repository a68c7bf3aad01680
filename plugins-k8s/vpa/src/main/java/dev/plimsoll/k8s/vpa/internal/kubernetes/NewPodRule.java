package dev.plimsoll.k8s.vpa.internal.kubernetes;

import static dev.plimsoll.k8s.model.ResourceLists.amount;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.KubernetesVersion;
import dev.plimsoll.k8s.model.LimitRanges;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.k8s.vpa.internal.AuditRule;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.k8s.vpa.internal.Findings;
import dev.plimsoll.k8s.vpa.internal.Lenient;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Checks the pods that a VPA's workload will make: each against the nodes, and all together against
 * the quotas. If there are none yet, it follows the one that the template gives.
 */
public record NewPodRule(KubernetesVpa cluster) implements AuditRule {
  /** These stand for any recommendation, however small, since 0 would mean that there is none. */
  private static final Map<String, Quantity> SMALLEST =
      Map.of(ResourceLists.CPU, Quantity.parse("1m"), ResourceLists.MEMORY, Quantity.parse("1Mi"));

  @Override
  public void check(KubeObject object, Findings findings) {
    Workload workload = Workload.of(object, cluster).orElse(null);
    if (workload == null
        || workload.vpa().isOff()
        || cluster.olderRival(workload.vpa()).isPresent()) {
      return;
    }
    List<KubeObject> ranges = cluster.rangesIn(object.namespace());
    findings
        .check(
            workload.object(),
            () ->
                workload.pods().isEmpty()
                    ? ofTemplate(workload, LimitRanges.of(ranges))
                    : ofPods(workload, ranges))
        .ifPresent(reasons -> findings.add(object, reasons));
  }

  private List<Reason> ofPods(Workload workload, List<KubeObject> ranges) {
    KubernetesVersion version = cluster.version();
    List<NewPod> replacements =
        workload.pods().stream()
            .flatMap(
                pod ->
                    Lenient.read(
                        pod,
                        same -> cluster.sizings.of(pod, workload.vpa(), ranges, version).next())
                        .answer()
                        .stream())
            .toList();
    if (replacements.isEmpty()) {
      return List.of();
    }
    List<Reason> reasons = new ArrayList<>(cluster.quotas.ofAll(replacements, workload.replicas()));
    replacements.forEach(pod -> reasons.addAll(fit(pod)));
    return reasons;
  }

  private List<Reason> fit(NewPod pod) {
    return !pod.sized().isEmpty() && cluster.nodeFit.hasNoNodes()
        ? List.of(NodeFit.NO_NODES)
        : cluster.nodeFit.of(pod);
  }

  private List<Reason> ofTemplate(Workload workload, LimitRanges ranges) {
    Vpa vpa = workload.vpa();
    PodShape written = workload.template().shape(ranges);
    PodShape shape =
        workload.object().origin().isEmpty() ? written : written.storedBy(cluster.version());
    if (shape.containers().stream().anyMatch(c -> vpa.recommendations().containsKey(c.name()))) {
      return follow(workload, vpa, shape, ranges);
    }
    return follow(workload, vpa.recommending(leastAllowed(vpa, shape)), shape, ranges.ceilings())
        .stream()
        .map(
            reason ->
                Code.severityOf(reason) == Code.Severity.SKIPPED
                    ? reason
                    : new Reason(
                        reason.code(),
                        "with no more than minAllowed, " + reason.message(),
                        "Lower minAllowed, or make room for it."))
        .toList();
  }

  private List<Reason> follow(Workload workload, Vpa vpa, PodShape shape, LimitRanges ranges) {
    NewPod pod =
        NewPod.of(
            workload.object(),
            workload.template().spec(),
            shape,
            Proposal.of(vpa, shape, ranges),
            ranges);
    if (pod.sized().isEmpty()) {
      return List.of();
    }
    List<Reason> reasons = new ArrayList<>(pod.refusals(ranges));
    if (reasons.isEmpty()
        && cluster.disruption.tooFew(vpa, workload.object().ref(), workload.replicas()).isEmpty()) {
      pod.evictionLoop(cluster.gates().heeded(vpa), any -> true, ranges).ifPresent(reasons::add);
    }
    reasons.addAll(cluster.quotas.ofTemplate(pod, workload.replicas()));
    reasons.addAll(fit(pod));
    return reasons;
  }

  /**
   * Returns the smallest recommendation that the policies allow, of each resource that has a
   * minAllowed. What is too large with it is too large with any that will come.
   */
  private static Map<String, Vpa.Recommendation> leastAllowed(Vpa vpa, PodShape pod) {
    List<String> names = pod.containers().stream().map(PodShape.Container::name).toList();
    List<String> bounded =
        ResourceLists.COMPUTE.stream()
            .filter(
                resource ->
                    names.stream()
                        .map(vpa::policy)
                        .anyMatch(
                            policy ->
                                policy.controls(resource)
                                    && amount(policy.min(), resource).signum() > 0))
            .toList();
    Map<String, Vpa.Recommendation> least = new HashMap<>();
    for (String name : names) {
      Map<String, Quantity> target = new HashMap<>(SMALLEST);
      target
          .keySet()
          .removeIf(
              resource -> !bounded.contains(resource) || !vpa.policy(name).controls(resource));
      // The proposal raises each of these to its container's minAllowed.
      least.put(name, new Vpa.Recommendation(target, Map.of(), Map.of(), Map.of()));
    }
    return least;
  }
}
