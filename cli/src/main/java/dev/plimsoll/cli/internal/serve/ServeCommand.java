package dev.plimsoll.cli.internal.serve;

import dev.plimsoll.cli.internal.RootCommand;
import dev.plimsoll.cli.internal.Subcommand;
import dev.plimsoll.cli.internal.cluster.ClusterOptions;
import dev.plimsoll.cli.internal.storage.EtcdOptions;
import dev.plimsoll.server.PlimsollServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code plimsoll serve}. */
@Command(
    name = "serve",
    description =
        "Serves the metadata stream, metrics, a JSON API and a page; on loopback unless told"
            + " otherwise.")
public final class ServeCommand extends Subcommand {
  @Option(
      names = "--enable",
      paramLabel = "PARTS",
      split = ",",
      order = 0,
      description = "Any of broker, storage, nodes and vpa. By default, what the sources allow.")
  private List<PlimsollServer.Part> parts = new ArrayList<>();

  @Mixin private final ListenOptions listen = new ListenOptions();

  @Option(
      names = "--http-bind-address",
      paramLabel = "ADDRESS",
      order = 4,
      description = "The page and the API (port 8090).")
  private String http = Serving.HTTP_ADDRESS;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      order = 5,
      description = "The token that the page and the API ask for. Needed off loopback.")
  private @Nullable Path tokenFile;

  @Option(
      names = "--http-allowed-host",
      paramLabel = "NAME",
      split = ",",
      order = 6,
      description = "A name that they may be reached by, beside addresses and localhost.")
  private List<String> hosts = new ArrayList<>();

  @Option(
      names = "--usage",
      paramLabel = "SOURCE",
      order = 13,
      description = "metrics (the default), kubelet, declared or none.")
  private @Nullable String usage;

  @Option(
      names = {"-n", "--namespace"},
      paramLabel = "NAMESPACE",
      order = 14,
      description = "Only this namespace. By default, all.")
  private @Nullable String namespace;

  @Mixin private final EtcdOptions etcd = new EtcdOptions();
  @Mixin private final ClusterOptions cluster = new ClusterOptions();

  @Override
  public Integer call() throws InterruptedException {
    PlimsollServer.Builder server =
        Serving.bind(listen.builder("127.0.0.1"), PlimsollServer.Port.HTTP, http);
    parts.forEach(server::enable);
    hosts.forEach(server::allowHost);
    Optional.ofNullable(tokenFile).ifPresent(server::tokenFile);
    Map<String, @Nullable String> flags = new HashMap<>();
    flags.put("usage.source", usage);
    flags.put("kubernetes.namespace", namespace);
    return Serving.untilStopped(
        server.start(RootCommand.setGiven(cluster.applyTo(etcd.applyTo(root().builder())), flags)),
        root().terminal(),
        () -> {});
  }
}
