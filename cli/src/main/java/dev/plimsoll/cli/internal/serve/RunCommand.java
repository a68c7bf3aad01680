package dev.plimsoll.cli.internal.serve;

import dev.plimsoll.cli.internal.Subcommand;
import dev.plimsoll.cli.internal.cluster.ClusterOptions;
import dev.plimsoll.server.PlimsollServer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code plimsoll run}, which Falco's chart calls as {@code /meta-collector run}. */
@Command(
    name = "run",
    description =
        "Stands in for k8s-metacollector: the stream, metrics and health, on every interface.")
public final class RunCommand extends Subcommand {
  @Mixin private final ListenOptions listen = new ListenOptions();
  @Mixin private final ClusterOptions cluster = new ClusterOptions();

  @Option(
      names = {
        "--zap-devel",
        "--zap-encoder",
        "--zap-log-level",
        "--zap-stacktrace-level",
        "--zap-time-encoding"
      },
      arity = "0..1",
      hidden = true)
  @SuppressWarnings("UnusedVariable") // Accepted so that existing values of the chart keep working.
  private @Nullable String logging;

  @Override
  public Integer call() throws InterruptedException {
    return Serving.untilStopped(
        listen
            .builder("")
            .enable(PlimsollServer.Part.BROKER)
            .start(cluster.applyTo(root().builder())),
        root().terminal(),
        () -> {});
  }
}
