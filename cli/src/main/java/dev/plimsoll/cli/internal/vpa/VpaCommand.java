package dev.plimsoll.cli.internal.vpa;

import dev.plimsoll.cli.internal.Subcommand;
import picocli.CommandLine.Command;

/** {@code plimsoll vpa}, which only groups its subcommands. */
@Command(
    name = "vpa",
    description = "Explains and audits vertical pod autoscalers, Kubernetes' and Katalyst's.",
    subcommands = {ExplainCommand.class, VpaPodsCommand.class, AuditCommand.class})
public final class VpaCommand extends Subcommand {
  @Override
  public Integer call() {
    throw misuse("say what to do: explain, pods or audit");
  }
}
