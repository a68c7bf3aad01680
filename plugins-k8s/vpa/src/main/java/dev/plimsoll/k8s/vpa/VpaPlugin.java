package dev.plimsoll.k8s.vpa;

import dev.plimsoll.api.k8s.HealthOf;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.k8s.model.report.WorkloadFacts;
import dev.plimsoll.k8s.vpa.internal.graph.VpaGraph;
import dev.plimsoll.k8s.vpa.internal.katalyst.KatalystResolvers;
import dev.plimsoll.k8s.vpa.internal.kubernetes.Thresholds;
import dev.plimsoll.k8s.vpa.internal.report.AuditCheck;
import dev.plimsoll.k8s.vpa.internal.report.AuditReport;
import dev.plimsoll.k8s.vpa.internal.report.Autoscalers;
import dev.plimsoll.k8s.vpa.internal.report.ExplainReport;
import dev.plimsoll.k8s.vpa.internal.report.SavingsReport;
import dev.plimsoll.k8s.vpa.internal.report.VpaPodsReport;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.report.PageView;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.toolkit.Feature;
import java.util.ArrayList;
import java.util.List;

/** Kubernetes' and Katalyst's vertical pod autoscalers: what they would do, and why not. */
public final class VpaPlugin implements Feature {
  /** Creates the plugin. It opens nothing. */
  public VpaPlugin() {}

  @Override
  public String name() {
    return "kubernetes-vpa";
  }

  @Override
  public List<Setting<?>> settings() {
    return Thresholds.SETTINGS;
  }

  @Override
  public List<ResolverProvider<?, ?>> resolvers() {
    List<ResolverProvider<?, ?>> all = new ArrayList<>(VpaGraph.providers());
    all.addAll(KatalystResolvers.providers());
    all.add(ResolverProvider.rule(HealthOf.class, AuditCheck::new).withPriority(5));
    return all;
  }

  @Override
  public List<Report> reports() {
    return List.of(
        ExplainReport.REPORT, VpaPodsReport.REPORT, AuditReport.REPORT, SavingsReport.REPORT);
  }

  @Override
  public List<PageView> views() {
    return List.of(
        WorkloadFacts.shownBy(PageView.of(AuditReport.REPORT, VpaPlugin.class, "page"))
            .withLookups(Autoscalers.REPORT)
            .showing(AutoscalerOf.VPA, Autoscalers::facts)
            .showing(Katalyst.VPA, Autoscalers::facts));
  }
}
