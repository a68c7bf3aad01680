package dev.plimsoll.k8s.vpa.internal.report;

import com.google.common.collect.Iterables;
import dev.plimsoll.api.k8s.Check;
import dev.plimsoll.api.k8s.HealthOf;
import dev.plimsoll.api.k8s.vpa.Audit;
import dev.plimsoll.api.k8s.vpa.AuditOf;
import dev.plimsoll.api.k8s.vpa.PodsOfAutoscaler;
import dev.plimsoll.k8s.model.health.Inspection;
import dev.plimsoll.k8s.vpa.internal.graph.VpaGraph;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.report.Diagnostic;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.ResolverContext;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The audit, as the autoscalers' part of {@code plimsoll check}. */
public final class AuditCheck implements Function<HealthOf, List<Check>> {
  private final ResolverContext context;
  private final AuditPlaces places;

  public AuditCheck(ResolverContext context) {
    this.context = context;
    places = new AuditPlaces(context.listers());
    VpaGraph.declare(context);
  }

  @Override
  public List<Check> apply(HealthOf question) {
    Inspection inspection = new Inspection(question);
    Resolution<Audit> answer = context.resolve(new AuditOf(LabelSelector.EVERYTHING));
    Audit audit = answer.answer().orElseThrow(() -> answer.reasons().get(0).toFailure());
    Iterables.concat(answer.reasons(), audit.skipped()).forEach(inspection::skip);
    for (Audit.Finding finding : audit.findings()) {
      if (question.covers(finding.object())) {
        inspection.add(finding(places.placed(finding)));
      }
    }
    int checked = audit.checked();
    if (!question.namespace().isEmpty()) {
      checked = 0;
      for (ResourceKind kind : AuditPlaces.VPAS) {
        Lister vpas = context.listers().lister(kind, Projection.NONE);
        checked += inspection.ifReadable(() -> inspection.chosen(vpas).size()).orElse(0);
      }
    }
    return inspection.checked("VPA", checked);
  }

  /** The pods that manifests would bring have no UID, and more of them make no finding worse. */
  private Check.Finding finding(Diagnostic found) {
    ObjectRef object = found.object();
    Check.Finding finding =
        Check.Finding.of(found.severity(), found.reason(), object).at(found.origin());
    Optional<List<ObjectRef>> pods =
        AuditPlaces.isVpa(object) && !object.uid().isEmpty()
            ? context.resolve(new PodsOfAutoscaler(object)).answer()
            : Optional.empty();
    return pods.map(all -> all.stream().filter(pod -> !pod.uid().isEmpty()).count())
        .filter(count -> count > 0)
        .map(
            count ->
                finding
                    .affecting(count)
                    .shownBy(
                        List.of(
                            "plimsoll", "vpa", "pods", "-n", object.namespace(), object.name())))
        .orElseGet(() -> finding.shownBy(List.of("plimsoll", "vpa", "audit", "-A")));
  }
}
