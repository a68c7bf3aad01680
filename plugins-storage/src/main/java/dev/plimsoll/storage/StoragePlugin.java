package dev.plimsoll.reports;

import dev.plimsoll.api.k8s.WasteOf;
import dev.plimsoll.reports.internal.capacity.CapacityReport;
import dev.plimsoll.reports.internal.capacity.PendingReport;
import dev.plimsoll.reports.internal.node.NodesReport;
import dev.plimsoll.reports.internal.storage.DiffReport;
import dev.plimsoll.reports.internal.storage.UsageReport;
import dev.plimsoll.reports.internal.vpa.AuditReport;
import dev.plimsoll.reports.internal.vpa.ExplainReport;
import dev.plimsoll.reports.internal.vpa.VpaPodsReport;
import dev.plimsoll.reports.internal.waste.WasteReport;
import dev.plimsoll.reports.internal.waste.WasteResolver;
import dev.plimsoll.reports.internal.workload.OwnersReport;
import dev.plimsoll.reports.internal.workload.ReplicasReport;
import dev.plimsoll.spi.Plugin;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.resolver.ResolverProvider;
import java.util.List;

/** The built-in reports. They use only what any plugin can. */
public final class ReportsPlugin implements Plugin {
  /** Creates the plugin. It opens nothing. */
  public ReportsPlugin() {}

  @Override
  public String name() {
    return "plimsoll-reports";
  }

  @Override
  public List<Report> reports() {
    return List.of(
        UsageReport.REPORT,
        DiffReport.REPORT,
        WasteReport.REPORT,
        NodesReport.REPORT,
        CapacityReport.REPORT,
        PendingReport.REPORT,
        ReplicasReport.REPORT,
        OwnersReport.REPORT,
        ExplainReport.REPORT,
        VpaPodsReport.REPORT,
        AuditReport.REPORT);
  }

  @Override
  public List<ResolverProvider<?, ?>> resolvers() {
    return List.of(ResolverProvider.of(WasteOf.class, WasteResolver::new));
  }
}
