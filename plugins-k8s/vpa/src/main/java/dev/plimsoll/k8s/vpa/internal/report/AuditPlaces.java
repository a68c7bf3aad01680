package dev.plimsoll.k8s.vpa.internal.report;

import dev.plimsoll.api.k8s.vpa.Audit;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.k8s.model.report.Review;
import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.report.Diagnostic;
import dev.plimsoll.spi.report.Severity;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says where in the files each of an audit's findings belongs. */
record AuditPlaces(Listers listers) {
  static final List<ResourceKind> VPAS = List.of(AutoscalerOf.VPA, Katalyst.VPA);

  private static final ResourceKind HPA = ResourceKind.of("autoscaling", "HorizontalPodAutoscaler");
  private static final Projection FIELDS = Review.FIELDS.and(Projection.of("spec.targetRef"));

  /**
   * Nearly every finding is on a VPA, so its fields are declared before the audit lists anything.
   */
  AuditPlaces {
    VPAS.forEach(kind -> listers.lister(kind, FIELDS));
  }

  /**
   * A change to a workload can break a VPA that is only in the cluster. Then the workload is the
   * place, or else the HPA that is in its way.
   */
  Diagnostic placed(Audit.Finding finding) {
    return Diagnostic.of(
        finding.isError() ? Severity.ERROR : Severity.WARNING,
        finding.reason(),
        finding.object(),
        finding.origin().or(() -> Review.ifReadable(() -> originOfCause(finding))));
  }

  private Optional<Origin> originOfCause(Audit.Finding finding) {
    ObjectRef object = finding.object();
    return isVpa(object)
        ? listers
            .lister(object.resourceKind().anyVersion(), FIELDS)
            .get(object)
            .flatMap(
                vpa ->
                    targetInFiles(vpa)
                        .or(
                            () ->
                                hpaInFiles(vpa)
                                    .filter(any -> Code.HPA_CONFLICT.is(finding.reason()))))
            .flatMap(KubeObject::origin)
        : Optional.empty();
  }

  private Optional<KubeObject> targetInFiles(KubeObject vpa) {
    Value target = vpa.field("spec.targetRef");
    ResourceKind kind =
        ResourceKind.parse(
            target.get("apiVersion").scalar().orElse("apps/v1"), target.get("kind").text());
    String name = target.get("name").text();
    return listers.overlaid(kind.anyVersion(), Projection.NONE).stream()
        .filter(object -> object.namespace().equals(vpa.namespace()) && object.name().equals(name))
        .findFirst();
  }

  private Optional<KubeObject> hpaInFiles(KubeObject vpa) {
    return listers.overlaid(HPA, Projection.of("spec.scaleTargetRef")).stream()
        .filter(hpa -> hpa.namespace().equals(vpa.namespace()))
        .filter(
            hpa ->
                Stream.of("kind", "name")
                    .allMatch(
                        part ->
                            hpa.field("spec.scaleTargetRef." + part)
                                .json()
                                .equals(vpa.field("spec.targetRef." + part).json())))
        .findFirst();
  }

  static boolean isVpa(ObjectRef object) {
    return VPAS.contains(object.resourceKind().anyVersion());
  }
}
