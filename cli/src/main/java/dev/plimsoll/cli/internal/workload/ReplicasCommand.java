package dev.plimsoll.cli.internal.workload;

import dev.plimsoll.api.k8s.PodsOf;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.cli.internal.cluster.ClusterCommand;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.reports.internal.cluster.Cluster;
import dev.plimsoll.reports.internal.workload.ReplicasResult;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code plimsoll replicas}. */
@Command(
    name = "replicas",
    description = "Shows how many replicas a workload has, whatever its kind.")
public final class ReplicasCommand extends ClusterCommand {
  @Parameters(
      arity = "0..*",
      paramLabel = "[TYPE[/NAME]]",
      hideParamSyntax = true,
      description = "As kubectl takes them. Without one, everything scalable.")
  private List<String> words = new ArrayList<>();

  @Option(names = "--pods", order = 1, description = "List the pods that each workload selects.")
  private boolean pods;

  @Override
  protected Plimsoll.Builder prepare(Plimsoll.Builder builder) {
    return pods
        ? builder.expect(ReplicasOf.class).expect(PodsOf.class)
        : builder.expect(ReplicasOf.class);
  }

  @Override
  protected int run(Cluster cluster) {
    root().print(ReplicasResult.of(cluster, words, pods));
    return 0;
  }
}
