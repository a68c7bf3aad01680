package dev.plimsoll.k8s.capacity.internal;

import static java.util.stream.Collectors.toSet;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.PendingPods;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.k8s.model.report.NodeSurvey;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.View;
import java.util.List;
import java.util.Set;

/**
 * {@code plimsoll capacity pending}. It does not declare its question, since a server would then
 * keep the fields that scheduling reads whether or not anybody asks.
 */
public final class PendingReport {
  public static final Report REPORT =
      Report.named("capacity pending", "Says why each unscheduled pod has no node.")
          .reads(Report.Source.OBJECTS)
          .is(Report.Trait.ALL_NAMESPACES, Report.Trait.WHOLE_CLUSTER, Report.Trait.ON_DEMAND)
          .partOf("nodes")
          .options(Option.SELECTOR, Option.NAMESPACE)
          .failOn(Report.FailOn.NEVER)
          .example("", "Each pending pod, and the smallest change that would let it fit")
          .example("-n shop -l app=web", "Only these pods, judged against the whole cluster")
          .from(PendingReport::run);

  private PendingReport() {}

  private static Result run(Arguments arguments, ReportContext context) {
    NodeSurvey.requireNodes(arguments, context);
    List<Placement> all = Placements.ask(new PendingPods(), context);
    Set<ObjectRef> chosen =
        context.selection().all(Kinds.POD).stream().map(KubeObject::ref).collect(toSet());
    List<Placement> pending = all.stream().filter(pod -> chosen.contains(pod.pod())).toList();
    return Placements.result(pending, new Fields()).withView(view -> write(view, pending));
  }

  private static void write(View view, List<Placement> pending) {
    if (pending.isEmpty()) {
      view.line("No pod is waiting for a node.");
      return;
    }
    view.paragraph(
        "%s without a node. %s"
            .formatted(Placements.count(pending.size(), "pod"), Placements.tally(pending)));
    view.gap().rows(Placements.table(pending, false));
    Placements.explain(view, pending.stream().filter(pod -> !pod.fits().orElse(false)).toList());
  }
}
