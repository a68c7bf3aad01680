package dev.plimsoll.cli.internal.serve;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_SETTINGS;
import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.server.PlimsollServer;
import dev.plimsoll.server.PlimsollServer.Port;
import dev.plimsoll.spi.PlimsollException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that {@code serve} shares with k8s-metacollector. */
final class ListenOptions {
  @Option(
      names = "--broker-bind-address",
      paramLabel = "ADDRESS",
      order = 1,
      description = "The gRPC metadata stream (port 45000). 0 turns any of these off.")
  private @Nullable String broker;

  @Option(
      names = "--metrics-bind-address",
      paramLabel = "ADDRESS",
      order = 2,
      description = "/metrics (port 8080).")
  private @Nullable String metrics;

  @Option(
      names = "--health-probe-bind-address",
      paramLabel = "ADDRESS",
      order = 3,
      description = "/healthz and /readyz (port 8081).")
  private @Nullable String health;

  @Option(
      names = "--broker-server-cert",
      paramLabel = "FILE",
      order = 10,
      description = "Serve the stream over TLS with this certificate.")
  private @Nullable Path certificate;

  @Option(
      names = "--broker-server-key",
      paramLabel = "FILE",
      order = 11,
      description = "Its private key.")
  private @Nullable Path key;

  @Option(
      names = "--broker-client-ca",
      paramLabel = "FILE",
      order = 12,
      description = "Accept only clients whose certificate this authority signed.")
  private @Nullable Path clientAuthority;

  /** The host is that of the addresses that were not given; empty for every interface. */
  PlimsollServer.Builder builder(String host) {
    PlimsollServer.Builder builder = PlimsollServer.builder();
    Serving.bind(builder, Port.BROKER, requireNonNullElse(broker, host + ":45000"));
    Serving.bind(builder, Port.METRICS, requireNonNullElse(metrics, host + ":8080"));
    Serving.bind(builder, Port.HEALTH, requireNonNullElse(health, host + ":8081"));
    if (certificate != null && key != null) {
      builder.brokerTls(certificate, key, clientAuthority);
    } else if (certificate != null || key != null || clientAuthority != null) {
      throw new PlimsollException(
          INVALID_SETTINGS, "TLS needs both --broker-server-cert and --broker-server-key");
    }
    return builder;
  }
}
