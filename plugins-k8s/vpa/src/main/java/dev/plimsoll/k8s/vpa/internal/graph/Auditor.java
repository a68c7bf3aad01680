package dev.plimsoll.k8s.vpa.internal.graph;

import dev.plimsoll.api.k8s.vpa.Audit;
import dev.plimsoll.api.k8s.vpa.FindingsOf;
import dev.plimsoll.k8s.vpa.internal.Autoscaler;
import dev.plimsoll.k8s.vpa.internal.Findings;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolvers;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One audit: puts each chosen VPA to every plugin's rules, and merges what they find. */
final class Auditor {
  /** What many pods of one VPA have in common is one finding. */
  private record Subject(ObjectRef object, String code) {}

  private final Resolvers rules;
  private final LabelSelector selector;
  private final Map<Subject, Set<Audit.Finding>> bySubject = new LinkedHashMap<>();
  private final Set<Reason> skipped = new LinkedHashSet<>();
  private int checked;

  Auditor(Resolvers rules, LabelSelector selector) {
    this.rules = rules;
    this.selector = selector;
  }

  /**
   * Few users may read Katalyst's VPAs and fewer have any, so failing to list them is only a
   * skipped check. Failing to list Kubernetes' ends the audit, unless there are some of Katalyst's
   * to check.
   */
  Resolution<Audit> run(Autoscaler kubernetes, Autoscaler katalyst) {
    katalyst.vpas().start();
    Resolution<List<KubeObject>> first = list(kubernetes);
    Resolution<List<KubeObject>> second = list(katalyst);
    if (first.answer().isEmpty() && second.answer().orElse(List.of()).isEmpty()) {
      return Resolution.none(first.reasons().get(0));
    }
    check(kubernetes, first);
    check(katalyst, second);
    List<Audit.Finding> findings = bySubject.values().stream().map(Auditor::merge).toList();
    return Resolution.of(Audit.of(checked, List.copyOf(skipped), findings))
        .withReasons(skipped.stream().filter(Reason::isFailure).toList());
  }

  private static Resolution<List<KubeObject>> list(Autoscaler autoscaler) {
    return VpaGraph.contained(() -> Resolution.of(autoscaler.vpas().all()));
  }

  private void check(Autoscaler autoscaler, Resolution<List<KubeObject>> listed) {
    skipped.addAll(listed.reasons());
    if (listed.answer().isEmpty()) {
      return;
    }
    List<KubeObject> chosen =
        listed.answer().get().stream().filter(vpa -> selector.matches(vpa.labels())).toList();
    for (KubeObject vpa : chosen) {
      autoscaler.readBuiltInTypes(vpa);
      add(rules.resolve(new FindingsOf(vpa)));
      checked++;
    }
    Findings others = new Findings();
    autoscaler.auditSurroundings(chosen, selector, others);
    add(others.toResolution());
  }

  private void add(Resolution<List<Audit.Finding>> found) {
    skipped.addAll(found.reasons());
    for (Audit.Finding finding : found.answer().orElse(List.of())) {
      bySubject
          .computeIfAbsent(
              new Subject(finding.object(), finding.reason().code()),
              first -> new LinkedHashSet<>())
          .add(finding);
    }
  }

  private static Audit.Finding merge(Set<Audit.Finding> alike) {
    Audit.Finding first = alike.iterator().next();
    Reason reason = first.reason();
    String more = alike.size() > 1 ? " (and " + (alike.size() - 1) + " more like it)" : "";
    return Audit.Finding.of(
        new Reason(reason.code(), reason.message() + more, reason.fix()),
        alike.stream().anyMatch(Audit.Finding::isError),
        first.object(),
        first.origin());
  }
}
