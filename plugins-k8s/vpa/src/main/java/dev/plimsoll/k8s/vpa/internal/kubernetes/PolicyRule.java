package dev.plimsoll.k8s.vpa.internal.kubernetes;

import static dev.plimsoll.k8s.model.ResourceLists.amount;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.LimitRanges;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.vpa.internal.AuditRule;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.k8s.vpa.internal.ContainerNames;
import dev.plimsoll.k8s.vpa.internal.Findings;
import dev.plimsoll.k8s.vpa.internal.Lenient;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Checks a VPA's container policies against the containers of its pods and of its template. */
public record PolicyRule(KubernetesVpa cluster) implements AuditRule {
  @Override
  public void check(KubeObject object, Findings findings) {
    if (Lenient.read(object, Vpa::of)
        .answer()
        .filter(vpa -> !vpa.policies().isEmpty())
        .isPresent()) {
      Workload.of(object, cluster)
          .flatMap(workload -> findings.check(workload.object(), () -> check(workload)))
          .ifPresent(reasons -> findings.add(object, reasons));
    }
  }

  private List<Reason> check(Workload workload) {
    Vpa vpa = workload.vpa();
    List<Value> specs = new ArrayList<>(List.of(workload.template().spec()));
    Set<PodShape> shapes = new LinkedHashSet<>();
    for (KubeObject pod : workload.pods()) {
      Lenient.read(pod, PodShape::of)
          .answer()
          .ifPresent(
              shape -> {
                specs.add(pod.field("spec"));
                shapes.add(shape);
              });
    }
    ContainerNames names = ContainerNames.of(specs);
    List<Reason> reasons = new ArrayList<>();
    vpa.policies()
        .forEach(
            (name, policy) ->
                names
                    .unmatched(vpa.ref(), name, policy.off(), !shapes.isEmpty())
                    .ifPresent(reasons::add));
    if (!vpa.isOff()) {
      if (shapes.isEmpty()) {
        shapes.add(
            workload
                .template()
                .shape(LimitRanges.of(cluster.rangesIn(workload.object().namespace()))));
      }
      shapes.forEach(
          shape ->
              shape
                  .containers()
                  .forEach(container -> reasons.addAll(unreachableMinimums(vpa, container))));
    }
    return reasons;
  }

  /** Under RequestsOnly the limit stays, and the admission controller holds the request to it. */
  private static List<Reason> unreachableMinimums(Vpa vpa, PodShape.Container container) {
    Vpa.Policy policy = vpa.policy(container.name());
    List<Reason> reasons = new ArrayList<>();
    container
        .spec()
        .limits()
        .forEach(
            (resource, limit) -> {
              Quantity min = amount(policy.min(), resource);
              if (policy.requestsOnly()
                  && policy.controls(resource)
                  && limit.signum() > 0
                  && min.compareTo(limit) > 0) {
                reasons.add(
                    Code.REQUEST_ABOVE_LIMIT.because(
                        "%s has a minAllowed of %s of %s for container %s, above the limit of %s that RequestsOnly leaves alone, so the request is held at the limit"
                            .formatted(vpa.ref(), min, resource, container.name(), limit),
                        "Raise the limit, lower minAllowed, or set controlledValues to"
                            + " RequestsAndLimits."));
              }
            });
    return reasons;
  }
}
