package dev.plimsoll.reports.internal.vpa;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.vpa.Explanation;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.reports.internal.cluster.Cluster;
import dev.plimsoll.reports.internal.output.Fields;
import dev.plimsoll.reports.internal.output.Page;
import dev.plimsoll.reports.internal.output.Result;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The answer of {@code plimsoll vpa explain}. */
public final class ExplainResult implements Result {
  private final List<ExplainedPod> pods;
  private final List<SourceStatus> sources;
  private final Map<String, String> assumptions;

  private ExplainResult(
      List<ExplainedPod> pods, List<SourceStatus> sources, Map<String, String> assumptions) {
    this.pods = pods;
    this.sources = sources;
    this.assumptions = assumptions;
  }

  /** Goes through the pods once for what heads the result, and again as they are written. */
  public static ExplainResult of(Cluster cluster, List<ObjectRef> refs) {
    List<ExplainedPod> pods =
        Lists.transform(refs, pod -> ExplainedPod.of(cluster.plimsoll(), pod));
    Set<Reason> gaps = new LinkedHashSet<>();
    Map<String, String> assumptions = new LinkedHashMap<>();
    for (ObjectRef pod : refs) {
      Resolution<Explanation> explained = cluster.plimsoll().resolve(new ExplanationOf(pod));
      explained.reasons().stream().filter(Reason::isFailure).forEach(gaps::add);
      explained.answer().map(Explanation::assumptions).ifPresent(assumptions::putAll);
    }
    return new ExplainResult(pods, cluster.sources(List.copyOf(gaps)), assumptions);
  }

  @Override
  public List<SourceStatus> sources() {
    return sources;
  }

  @Override
  public Fields fields() {
    return new Fields()
        .put("assumptions", assumptions)
        .put("pods", Lists.transform(pods, ExplainedPod::fields));
  }

  @Override
  public Csv csv() {
    return new Csv(
        List.of(
            "namespace",
            "name",
            "autoscalerKind",
            "autoscaler",
            "inPlaceAllowed",
            "action",
            "changes",
            "reasons"),
        Lists.transform(pods, ExplainedPod::flat));
  }

  @Override
  public void write(Page page) {
    new ExplainPage(page).write(pods, assumptions);
  }
}
