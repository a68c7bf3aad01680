package dev.plimsoll.k8s.workloads.internal;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.PodsOf;
import dev.plimsoll.k8s.model.report.WorkloadFacts;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.List;

/** A workload's pods with their nodes, for the page. */
public final class PodList {
  private static final Option<String> WORKLOAD =
      Option.operand("object", "A workload, as TYPE/NAME.");

  public static final Report REPORT =
      Report.named("pods", "Lists a workload's pods, with their nodes.")
          .reads(Report.Source.OBJECTS)
          .asks(PodsOf.class)
          .options(WORKLOAD, Option.NAMESPACE)
          .remoteKinds(List.of(Kinds.DAEMON_SET, Kinds.JOB, Kinds.CRON_JOB))
          .from(PodList::run);

  private PodList() {}

  private static Result run(Arguments arguments, ReportContext context) {
    Lister lister = WorkloadFacts.pods(context);
    Resolution<List<ObjectRef>> selected =
        context.require(new PodsOf(context.selection().named(arguments.get(WORKLOAD)).ref()));
    List<KubeObject> pods =
        selected.answer().orElse(List.of()).stream()
            .flatMap(pod -> lister.get(pod).stream())
            .toList();
    return Result.of(Table.of(pods))
        .withFields(
            new Fields()
                .put(
                    "rows",
                    Lists.transform(
                        pods, pod -> Fields.of(pod.ref()).putAll(WorkloadFacts.placement(pod))))
                .put("reasons", selected.reasons()));
  }
}
