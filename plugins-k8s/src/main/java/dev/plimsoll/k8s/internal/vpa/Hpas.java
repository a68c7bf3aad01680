package dev.plimsoll.k8s.internal.vpa;

import dev.plimsoll.k8s.internal.resources.ResourceLists;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Horizontal autoscalers, which fight a vertical one that sets the resource they scale on. */
public final class Hpas {
  private static final Index<Target.Key> BY_TARGET =
      hpa -> List.of(Target.at(hpa, "spec.scaleTargetRef").key());

  private static final String V1_METRICS = "autoscaling.alpha.kubernetes.io/metrics";

  /** A resource of one container or, if that is empty, of the whole pod. */
  public record Metric(String container, String resource) {}

  private final Lister hpas;

  public Hpas(Listers listers) {
    hpas =
        listers.lister(
            ResourceKind.of("autoscaling", "HorizontalPodAutoscaler"),
            Projection.of(
                    "spec.scaleTargetRef", "spec.metrics", "spec.targetCPUUtilizationPercentage")
                .and(Projection.annotations(V1_METRICS)));
  }

  public List<Reason> conflicts(ObjectRef vpa, ObjectRef workload, Predicate<Metric> controlled) {
    List<Reason> reasons = new ArrayList<>();
    for (KubeObject hpa : hpas.by(BY_TARGET, Target.Key.of(workload))) {
      Target target = Target.at(hpa, "spec.scaleTargetRef");
      if (target.apiVersion().isEmpty()
          || target.resourceKind().equals(workload.resourceKind().anyVersion())) {
        Lenient.read(hpa, Hpas::metrics).answer().orElse(List.of()).stream()
            .filter(controlled)
            .map(Metric::resource)
            .distinct()
            .forEach(
                resource ->
                    reasons.add(
                        Code.HPA_CONFLICT.because(
                            hpa.ref()
                                + " scales "
                                + workload
                                + " on "
                                + resource
                                + ", which "
                                + vpa
                                + " also sets",
                            "Leave "
                                + resource
                                + " out of the VPA's controlledResources, or scale on another"
                                + " metric.")));
      }
    }
    return reasons;
  }

  public boolean scales(ObjectRef workload) {
    return hpas.count(BY_TARGET, Target.Key.of(workload)) > 0;
  }

  public void findMalformed(Findings findings) {
    hpas.all()
        .forEach(
            hpa ->
                findings.check(
                    hpa, () -> List.of(Target.at(hpa, "spec.scaleTargetRef"), metrics(hpa))));
  }

  /** With no metrics, an HPA scales on CPU. One written as v1 keeps its others in an annotation. */
  private static List<Metric> metrics(KubeObject hpa) {
    List<Value> metrics = hpa.field("spec.metrics").elements();
    boolean onlyOthers =
        hpa.annotation(V1_METRICS).isPresent()
            && !hpa.field("spec.targetCPUUtilizationPercentage").isPresent();
    return metrics.isEmpty() && !onlyOthers
        ? List.of(new Metric("", ResourceLists.CPU))
        : metrics.stream()
            .flatMap(metric -> Stream.of(metric.get("resource"), metric.get("containerResource")))
            .filter(Value::isPresent)
            .map(source -> new Metric(source.get("container").text(), source.get("name").text()))
            .toList();
  }
}
