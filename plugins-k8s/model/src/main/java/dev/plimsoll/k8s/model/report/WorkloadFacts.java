package dev.plimsoll.k8s.model.report;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.PageView;
import dev.plimsoll.spi.report.ReportContext;
import java.util.List;

/**
 * What the page is told of pods, and of the workloads that have no scale. Every feature leads to
 * those.
 */
public final class WorkloadFacts {
  private static final Projection PLACEMENT = Projection.of("spec.nodeName", "status.phase");

  private WorkloadFacts() {}

  /** Returns a copy of a view that shows those kinds too. */
  public static PageView shownBy(PageView view) {
    PageView wider = view.showing(Kinds.POD, WorkloadFacts::ofPod);
    for (ResourceKind kind : List.of(Kinds.DAEMON_SET, Kinds.JOB, Kinds.CRON_JOB)) {
      wider = wider.showing(kind, (workload, context) -> new Fields().put("runsPods", true));
    }
    return wider;
  }

  private static Fields ofPod(ObjectRef pod, ReportContext context) {
    return pods(context).get(pod).map(WorkloadFacts::placement).orElseGet(Fields::new);
  }

  /** Returns the pods, with the fields that {@link #placement} reads. */
  public static Lister pods(ReportContext context) {
    return context.listers().lister(Kinds.POD, PLACEMENT);
  }

  /** Returns a pod's {@code node} and {@code phase}. */
  public static Fields placement(KubeObject pod) {
    return new Fields()
        .put("node", pod.field("spec.nodeName").scalar().flatMap(Fields::unlessEmpty))
        .put("phase", pod.field("status.phase").scalar());
  }
}
