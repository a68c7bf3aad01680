package dev.plimsoll.cli.internal.node;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.NodeSummaryOf;
import dev.plimsoll.api.k8s.UsageOf;
import dev.plimsoll.cli.internal.cluster.ClusterCommand;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.reports.internal.cluster.Cluster;
import dev.plimsoll.reports.internal.node.NodeOrder;
import dev.plimsoll.reports.internal.node.NodesResult;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code plimsoll nodes}. */
@Command(name = "nodes", description = "Shows how full each node is.")
public final class NodesCommand extends ClusterCommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "NAME",
      description = "One node. Without it, all that -l leaves.")
  private @Nullable String name;

  @Option(
      names = "--pods",
      order = 1,
      description = "Show each pod, and the rule that set its request.")
  private boolean pods;

  @Option(
      names = "--usage",
      paramLabel = "SOURCE",
      order = 2,
      description = "metrics (the default), kubelet, declared or none.")
  private @Nullable String usage;

  @Option(
      names = "--sort-by",
      paramLabel = "FIELD",
      order = 3,
      description =
          "name (the default), pods, or the fullest first by a resource: cpu, memory.limits,"
              + " cpu.used.")
  private String order = "name";

  @Override
  protected boolean spansNamespaces() {
    return true;
  }

  @Override
  protected Plimsoll.Builder prepare(Plimsoll.Builder builder) {
    builder.expect(NodeSummaryOf.class).expect(UsageOf.class);
    return usage == null ? builder : builder.set("usage.source", usage);
  }

  @Override
  protected int run(Cluster cluster) {
    root()
        .print(
            NodesResult.of(
                cluster,
                Optional.ofNullable(name).map(given -> given.replaceFirst("^(no|nodes?)/", "")),
                new NodeOrder(order),
                pods));
    if (cluster.offline() && cluster.lister(Kinds.POD).all().isEmpty()) {
      root().terminal().warn("the files have no pods, so every node looks empty");
    }
    return 0;
  }
}
