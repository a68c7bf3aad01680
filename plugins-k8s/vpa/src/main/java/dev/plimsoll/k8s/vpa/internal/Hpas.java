package dev.plimsoll.k8s.vpa.internal;

import dev.plimsoll.k8s.model.ResourceLists;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Horizontal autoscalers, which fight a vertical one that sets the request they divide usage by. A
 * target that is an amount, and not a share of the request, is no conflict. One of KEDA's
 * ScaledObjects stands for the HPA that KEDA makes of it.
 */
public final class Hpas {
  private static final Index<Target.Key> BY_TARGET =
      hpa -> List.of(Target.at(hpa, "spec.scaleTargetRef").key());

  private static final ResourceKind SCALED_OBJECT = ResourceKind.of("keda.sh", "ScaledObject");
  private static final Index<Target.Key> BY_SCALED_TARGET =
      scaled -> List.of(targetOfScaled(scaled).key());

  private static final String V1_METRICS = "autoscaling.alpha.kubernetes.io/metrics";

  /** A resource of one container or, if that is empty, of the whole pod. */
  public record Metric(String container, String resource) {}

  private final Lister hpas;
  private final Lister scaledObjects;

  public Hpas(Listers listers) {
    hpas =
        listers.lister(
            ResourceKind.of("autoscaling", "HorizontalPodAutoscaler"),
            Projection.of(
                    "spec.scaleTargetRef", "spec.metrics", "spec.targetCPUUtilizationPercentage")
                .and(Projection.annotations(V1_METRICS)));
    scaledObjects =
        listers.lister(
            SCALED_OBJECT,
            Projection.of(
                "spec.scaleTargetRef",
                "spec.triggers.type",
                "spec.triggers.metricType",
                "spec.triggers.metadata.type",
                "spec.triggers.metadata.containerName"));
  }

  /** Returns the conflicts, and the check that was skipped if ScaledObjects cannot be read. */
  public List<Reason> conflicts(ObjectRef vpa, ObjectRef workload, Predicate<Metric> controlled) {
    Resolution<List<KubeObject>> read = scaledObjectsOf(workload);
    List<KubeObject> scaled = read.answer().orElse(List.of());
    List<KubeObject> rivals = new ArrayList<>(scaled);
    for (KubeObject hpa : hpas.by(BY_TARGET, Target.Key.of(workload))) {
      boolean madeByKeda =
          hpa.controller()
              .map(Target.Key::of)
              .filter(
                  owner -> scaled.stream().anyMatch(one -> Target.Key.of(one.ref()).equals(owner)))
              .isPresent();
      if (!madeByKeda && names(Target.at(hpa, "spec.scaleTargetRef"), workload)) {
        rivals.add(hpa);
      }
    }
    List<Reason> reasons = new ArrayList<>(read.reasons());
    for (KubeObject rival : rivals) {
      Lenient.read(rival, scaled.contains(rival) ? Hpas::triggers : Hpas::metrics)
          .answer()
          .orElse(List.of())
          .stream()
          .filter(controlled)
          .map(Metric::resource)
          .distinct()
          .forEach(
              resource ->
                  reasons.add(
                      Code.HPA_CONFLICT.because(
                          "%s scales %s on %s, which %s also sets"
                              .formatted(rival.ref(), workload, resource, vpa),
                          "Leave "
                              + resource
                              + " out of the VPA's controlledResources, or scale on an"
                              + " AverageValue or another metric.")));
    }
    return reasons;
  }

  public boolean scales(ObjectRef workload) {
    return hpas.count(BY_TARGET, Target.Key.of(workload)) > 0
        || !scaledObjectsOf(workload).answer().orElse(List.of()).isEmpty();
  }

  private Resolution<List<KubeObject>> scaledObjectsOf(ObjectRef workload) {
    return Code.SCALED_OBJECTS_UNKNOWN.ifUnreadable(
        "whether KEDA scales the same workloads",
        () ->
            scaledObjects.by(BY_SCALED_TARGET, Target.Key.of(workload)).stream()
                .filter(scaled -> names(targetOfScaled(scaled), workload))
                .toList());
  }

  private static boolean names(Target target, ObjectRef workload) {
    return target.apiVersion().isEmpty()
        || target.resourceKind().equals(workload.resourceKind().anyVersion());
  }

  /** KEDA takes a target with no kind to be a Deployment. */
  private static Target targetOfScaled(KubeObject scaled) {
    Value ref = scaled.field("spec.scaleTargetRef");
    String kind = ref.get("kind").text();
    return new Target(
        scaled.namespace(),
        ref.get("apiVersion").text(),
        kind.isEmpty() ? "Deployment" : kind,
        ref.get("name").scalar().orElse(""));
  }

  private static List<Metric> triggers(KubeObject scaled) {
    return scaled.field("spec.triggers").elements().stream()
        .filter(trigger -> ResourceLists.COMPUTE.contains(trigger.get("type").text()))
        .filter(trigger -> !targetTypeOf(trigger).equals("AverageValue"))
        .map(
            trigger ->
                new Metric(trigger.at("metadata.containerName").text(), trigger.get("type").text()))
        .toList();
  }

  /** Older releases of KEDA have the type among the trigger's metadata. */
  private static String targetTypeOf(Value trigger) {
    return trigger.at("metadata.type").scalar().orElse(trigger.get("metricType").text());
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
            .filter(source -> source.isPresent() && !source.at("target.averageValue").isPresent())
            .map(source -> new Metric(source.get("container").text(), source.get("name").text()))
            .toList();
  }
}
