package dev.plimsoll.k8s.nodes;

import dev.plimsoll.api.k8s.HealthOf;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.NodeSummaryOf;
import dev.plimsoll.api.k8s.UsageOf;
import dev.plimsoll.k8s.model.report.WorkloadFacts;
import dev.plimsoll.k8s.nodes.internal.feed.Relations;
import dev.plimsoll.k8s.nodes.internal.report.NodesReport;
import dev.plimsoll.k8s.nodes.internal.report.PoolPictures;
import dev.plimsoll.k8s.nodes.internal.summary.NodeSummaryResolver;
import dev.plimsoll.k8s.nodes.internal.summary.ReadinessCheck;
import dev.plimsoll.k8s.nodes.internal.summary.UsageSource;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.feed.RelationOf;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.PageView;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.resolver.ResolverProvider;
import dev.plimsoll.toolkit.Feature;
import java.util.List;

/** How full each node is, and which objects matter to it. */
public final class NodesPlugin implements Feature {
  /** Creates the plugin. It opens nothing. */
  public NodesPlugin() {}

  @Override
  public String name() {
    return "kubernetes-nodes";
  }

  @Override
  public List<Setting<?>> settings() {
    return List.of(UsageSource.SETTING);
  }

  @Override
  public List<ResolverProvider<?, ?>> resolvers() {
    return List.of(
        ResolverProvider.of(RelationOf.class, Relations::new),
        ResolverProvider.of(
            UsageOf.class,
            context -> context.settings().get(UsageSource.SETTING).resolver(context)),
        ResolverProvider.of(NodeSummaryOf.class, NodeSummaryResolver::new),
        ResolverProvider.rule(HealthOf.class, ReadinessCheck::new));
  }

  @Override
  public List<Report> reports() {
    return List.of(NodesReport.REPORT);
  }

  @Override
  public List<PageView> views() {
    return List.of(
        WorkloadFacts.shownBy(PageView.of(NodesReport.REPORT, NodesPlugin.class, "page"))
            .withSummary("pools", PoolPictures::of)
            .showing(Kinds.NODE, (node, context) -> new Fields()));
  }
}
