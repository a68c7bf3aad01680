package dev.plimsoll.k8s.capacity.internal;

import dev.plimsoll.api.k8s.Forecast;
import dev.plimsoll.k8s.model.report.Excerpts;
import dev.plimsoll.k8s.model.report.NodeSurvey;
import dev.plimsoll.k8s.model.report.ScenarioFlags;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;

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
          .options(
              ScenarioFlags.WITH_VPA,
              ScenarioFlags.WITHOUT,
              ScenarioFlags.LOSE,
              ScenarioFlags.ADD_NODES,
              Option.SELECTOR,
              Option.NAMESPACE)
          .failOn(Report.FailOn.NEVER)
          .example("", "Each pending pod, and the smallest change that would let it fit")
          .example("-n shop -l app=web", "Only these pods, judged against the whole cluster")
          .example("--add-nodes worker-1=3", "How many of them three more nodes would take")
          .from(PendingReport::run);

  private PendingReport() {}

  private static Result run(Arguments arguments, ReportContext context) {
    NodeSurvey.requireNodes(arguments, context);
    Forecast forecast = ScenarioFlags.forecast(ScenarioFlags.of(arguments, context), context);
    LabelSelector labels = arguments.find(Option.SELECTOR).orElse(LabelSelector.EVERYTHING);
    Prospects prospects =
        Prospects.of(
            forecast,
            pod ->
                labels.matches(pod.labels()) && (pod.from().isEmpty() || !pod.fits().orElse(false)),
            arguments.find(Option.NAMESPACE));
    return new Excerpts(context)
        .withPodNamespaces(
            prospects.result(new Fields()).withView(new ProspectsView(prospects)::writePending));
  }
}
