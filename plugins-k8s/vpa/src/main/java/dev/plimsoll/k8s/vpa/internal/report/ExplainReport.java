package dev.plimsoll.k8s.vpa.internal.report;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.PodsOf;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.Explanation;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.k8s.model.report.Excerpts;
import dev.plimsoll.k8s.model.report.ObjectOperand;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code plimsoll vpa explain}. */
public final class ExplainReport {
  private static final Option<String> OBJECT =
      ObjectOperand.of(
          "[TYPE/NAME]", "A pod, a workload or a VPA. Without one, every pod in scope.");

  public static final Report REPORT =
      Report.named(
              "vpa explain",
              "Shows which VPA controls a pod, what it would set, and why nothing is happening.")
          .reads(Report.Source.OBJECTS)
          .is(Report.Trait.ON_DEMAND)
          .asks(ExplanationOf.class)
          .asks(PodsOf.class)
          .options(OBJECT, Option.NAMESPACE, Option.SELECTOR, Option.TOP)
          .remoteKinds(ObjectOperand.REMOTE_KINDS)
          .example("deploy/web -n shop", "What its VPA will do to this Deployment's pods")
          .example("-A", "Every pod, with those whose answer is the same on one line")
          .from(ExplainReport::run);

  private static final int MOST_KEPT_BY_SERVER = 10_000;

  private ExplainReport() {}

  /**
   * Every pod is explained before the result is returned. Only where a server could not hold so
   * many are they made again as they are written, and core then ends the answer if one cannot be.
   */
  private static Result run(Arguments arguments, ReportContext context) {
    List<ObjectRef> pods = new Subjects(context).pods(String.join("/", arguments.all(OBJECT)));
    if (pods.isEmpty() && !arguments.isRemote() && !context.listers().coverage().isExhaustive()) {
      throw new PlimsollException(
          PlimsollException.Code.INVALID_INPUT,
          "the files have no such pods to explain; `plimsoll vpa audit` checks manifests without"
              + " them");
    }
    int top = arguments.find(Option.TOP).orElse(Integer.MAX_VALUE);
    List<ObjectRef> shown = pods.subList(0, Math.min(top, pods.size()));
    Map<String, String> assumptions = new LinkedHashMap<>();
    boolean keep = !arguments.isRemote() || shown.size() <= MOST_KEPT_BY_SERVER;
    Map<ObjectRef, ExplainedPod> kept = new HashMap<>();
    for (ObjectRef pod : shown) {
      ExplainedPod explained = ExplainedPod.of(context, pod);
      explained.explanation().map(Explanation::assumptions).ifPresent(assumptions::putAll);
      if (keep) {
        kept.put(pod, explained);
      }
    }
    Excerpts excerpts = new Excerpts(context);
    excerpts.checkOwners(shown);
    Table<ExplainedPod> table =
        Table.of(
                Lists.transform(
                    pods,
                    pod ->
                        requireNonNullElseGet(kept.get(pod), () -> ExplainedPod.of(context, pod))))
            .about(ExplainedPod::pod)
            .column("namespace", Unit.TEXT, pod -> pod.pod().namespace())
            .column("name", Unit.TEXT, pod -> pod.pod().name())
            .column("autoscalerKind", Unit.TEXT, pod -> pod.autoscaler().map(ObjectRef::kind))
            .wide()
            .column("autoscaler", Unit.TEXT, pod -> pod.autoscaler().map(ObjectRef::name))
            .column("inPlaceAllowed", Unit.TEXT, ExplainedPod::inPlaceAllowed)
            .wide()
            .column("action", Unit.TEXT, ExplainedPod::action)
            .column("changes", Unit.TEXT, ExplainedPod::changes)
            .column("reasons", Unit.TEXT, ExplainedPod::reasons)
            .limit(top);
    Result result =
        Result.of(table)
            .withFields(
                new Fields()
                    .put("assumptions", assumptions)
                    .put("pods", Lists.transform(table.rows(), ExplainedPod::fields))
                    .put("truncated", table.isTruncated()))
            .withView(view -> new ExplainView(view).write(table, assumptions));
    return excerpts.lacks(AutoscalerOf.VPA, Katalyst.VPA)
        ? result.withWarning(
            "the files have no VPAs at all; if the cluster has any, add the output of"
                + " `kubectl get vpa -A -o json`")
        : result;
  }
}
