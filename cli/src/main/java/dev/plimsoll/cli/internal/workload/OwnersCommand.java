package dev.plimsoll.cli.internal.workload;

import dev.plimsoll.api.k8s.OwnersOf;
import dev.plimsoll.cli.internal.cluster.ClusterCommand;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.reports.internal.cluster.Cluster;
import dev.plimsoll.reports.internal.workload.OwnersResult;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code plimsoll owners}. */
@Command(name = "owners", description = "Shows an object's chain of owners, nearest first.")
public final class OwnersCommand extends ClusterCommand {
  @Parameters(
      arity = "0..2",
      paramLabel = "TYPE/NAME",
      hideParamSyntax = true,
      description = "Any object, as kubectl takes it.")
  private List<String> words = new ArrayList<>();

  @Override
  protected Plimsoll.Builder prepare(Plimsoll.Builder builder) {
    if (words.isEmpty()) {
      throw misuse("name an object as TYPE/NAME, such as pod/web-0");
    }
    return builder.expect(OwnersOf.class);
  }

  @Override
  protected int run(Cluster cluster) {
    root().print(OwnersResult.of(cluster, cluster.find(String.join("/", words))));
    return 0;
  }
}
