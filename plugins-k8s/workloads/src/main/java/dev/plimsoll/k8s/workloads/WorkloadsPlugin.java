package dev.plimsoll.k8s.workloads;

import dev.plimsoll.api.k8s.HealthOf;
import dev.plimsoll.api.k8s.OwnersOf;
import dev.plimsoll.api.k8s.PodsOf;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.k8s.model.report.WorkloadFacts;
import dev.plimsoll.k8s.model.workload.OwnersResolver;
import dev.plimsoll.k8s.model.workload.PodsResolver;
import dev.plimsoll.k8s.model.workload.ReplicasResolver;
import dev.plimsoll.k8s.workloads.internal.AvailabilityCheck;
import dev.plimsoll.k8s.workloads.internal.ContainerList;
import dev.plimsoll.k8s.workloads.internal.OwnersReport;
import dev.plimsoll.k8s.workloads.internal.PodList;
import dev.plimsoll.k8s.workloads.internal.ReplicasReport;
import dev.plimsoll.k8s.workloads.internal.WorkloadList;
import dev.plimsoll.spi.report.PageView;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.toolkit.Feature;
import java.util.List;

/** A workload's replicas, owners and pods, whatever its kind. */
public final class WorkloadsPlugin implements Feature {
  /** Creates the plugin. It opens nothing. */
  public WorkloadsPlugin() {}

  @Override
  public String name() {
    return "kubernetes-workloads";
  }

  @Override
  public List<ResolverProvider<?, ?>> resolvers() {
    return List.of(
        ResolverProvider.of(ReplicasOf.class, ReplicasResolver::shared).stateless(),
        ResolverProvider.of(OwnersOf.class, OwnersResolver::new).stateless(),
        ResolverProvider.of(PodsOf.class, PodsResolver::new).stateless(),
        ResolverProvider.rule(HealthOf.class, AvailabilityCheck::new));
  }

  @Override
  public List<Report> reports() {
    return List.of(ReplicasReport.REPORT, OwnersReport.REPORT);
  }

  @Override
  public List<PageView> views() {
    return List.of(
        WorkloadFacts.shownBy(PageView.of(ReplicasReport.REPORT, WorkloadsPlugin.class, "page"))
            .withLookups(WorkloadList.REPORT, PodList.REPORT, ContainerList.REPORT));
  }
}
