package dev.plimsoll.cli.internal.vpa;

import dev.plimsoll.api.k8s.PodsOf;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.cli.internal.cluster.ClusterCommand;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.reports.internal.cluster.Cluster;
import dev.plimsoll.reports.internal.vpa.ExplainResult;
import dev.plimsoll.reports.internal.vpa.Subjects;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code plimsoll vpa explain}. */
@Command(
    name = "explain",
    description =
        "Shows which VPA controls a pod, what it would set, and why nothing is happening.")
final class ExplainCommand extends ClusterCommand {
  @Parameters(
      arity = "0..2",
      paramLabel = "[TYPE/NAME]",
      hideParamSyntax = true,
      description = "A pod, a workload or a VPA. Without one, every pod in scope.")
  private List<String> words = new ArrayList<>();

  @Override
  protected Plimsoll.Builder prepare(Plimsoll.Builder builder) {
    return builder.expect(ExplanationOf.class).expect(ReplicasOf.class).expect(PodsOf.class);
  }

  @Override
  protected int run(Cluster cluster) {
    root().print(ExplainResult.of(cluster, Subjects.pods(cluster, String.join("/", words))));
    return 0;
  }
}
