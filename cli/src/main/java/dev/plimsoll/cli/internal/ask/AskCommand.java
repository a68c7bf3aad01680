package dev.plimsoll.cli.internal.ask;

import dev.plimsoll.cli.internal.cluster.ClusterCommand;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.reports.internal.cluster.Cluster;
import dev.plimsoll.spi.resolver.Question;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code plimsoll ask}. */
@Command(name = "ask", description = "Asks a question that a plugin has added.")
public final class AskCommand extends ClusterCommand {
  @Parameters(
      index = "0",
      paramLabel = "QUESTION",
      description = "As `plimsoll plugins` names it, or PLUGIN/QUESTION.")
  private String name = "";

  @Parameters(
      index = "1..*",
      paramLabel = "ARGUMENT",
      description = "One for each part of the question; an object is TYPE/NAME.")
  private List<String> arguments = new ArrayList<>();

  @Override
  protected Plimsoll.Builder prepare(Plimsoll.Builder builder) {
    return builder;
  }

  @Override
  protected int run(Cluster cluster) {
    if (!cluster.labels().isEmpty()) {
      throw misuse("-l does not apply to a plugin's question");
    }
    Question<?> question =
        QuestionForm.named(name, cluster.plimsoll().plugins()).fill(arguments, cluster);
    root().print(AskResult.of(cluster, question));
    return 0;
  }
}
