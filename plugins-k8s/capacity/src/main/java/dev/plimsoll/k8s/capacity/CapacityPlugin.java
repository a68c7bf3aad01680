package dev.plimsoll.k8s.capacity;

import dev.plimsoll.api.k8s.HealthOf;
import dev.plimsoll.k8s.capacity.internal.CapacityReport;
import dev.plimsoll.k8s.capacity.internal.NodeChoices;
import dev.plimsoll.k8s.capacity.internal.PendingReport;
import dev.plimsoll.k8s.capacity.internal.PlanReport;
import dev.plimsoll.k8s.capacity.internal.health.BudgetCheck;
import dev.plimsoll.k8s.capacity.internal.health.QuotaCheck;
import dev.plimsoll.k8s.capacity.internal.health.RoomCheck;
import dev.plimsoll.k8s.model.report.WorkloadFacts;
import dev.plimsoll.spi.report.PageView;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.toolkit.Feature;
import java.util.List;

/** The room in each pool, why pods are pending, and what a drain would do. */
public final class CapacityPlugin implements Feature {
  /** Creates the plugin. It opens nothing. */
  public CapacityPlugin() {}

  @Override
  public String name() {
    return "kubernetes-capacity";
  }

  @Override
  public List<ResolverProvider<?, ?>> resolvers() {
    return List.of(
        ResolverProvider.rule(HealthOf.class, RoomCheck::new).withPriority(RoomCheck.PRIORITY),
        ResolverProvider.rule(HealthOf.class, QuotaCheck::new),
        ResolverProvider.rule(HealthOf.class, BudgetCheck::new));
  }

  @Override
  public List<Report> reports() {
    return List.of(CapacityReport.REPORT, PendingReport.REPORT, PlanReport.REPORT);
  }

  @Override
  public List<PageView> views() {
    return List.of(
        WorkloadFacts.shownBy(PageView.of(CapacityReport.REPORT, CapacityPlugin.class, "page"))
            .withLookups(NodeChoices.REPORT));
  }
}
