package dev.plimsoll.cli.internal.workload;

import dev.plimsoll.api.k8s.PodsOf;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.cli.internal.cluster.Cluster;
import dev.plimsoll.cli.internal.cluster.ClusterCommand;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.lister.KubeObject;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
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
    String what = String.join("/", words);
    if (what.isEmpty() || what.equals("all")) {
      root().print(ReplicasResult.ofEverything(cluster, pods));
    } else if (what.contains("/")) {
      root()
          .print(
              ReplicasResult.of(
                  cluster,
                  words.get(0).contains("/")
                      ? words.stream().map(cluster::find).toList()
                      : words.stream()
                          .skip(1)
                          .map(name -> cluster.find(cluster.kind(words.get(0)), name))
                          .toList(),
                  pods,
                  List.of()));
    } else {
      List<KubeObject> workloads =
          Stream.of(what.split(","))
              .map(cluster::kind)
              .distinct()
              .flatMap(kind -> cluster.inScope(kind).stream())
              .toList();
      root().print(ReplicasResult.of(cluster, workloads, pods, List.of()));
    }
    return 0;
  }
}
