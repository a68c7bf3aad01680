package dev.plimsoll.cli.internal.serve;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_SETTINGS;

import com.google.common.net.HostAndPort;
import dev.plimsoll.cli.internal.Terminal;
import dev.plimsoll.server.PlimsollServer;
import dev.plimsoll.server.PlimsollServer.Port;
import dev.plimsoll.server.internal.http.Listener;
import dev.plimsoll.spi.PlimsollException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Locale;

/** Runs a server for the rest of the process's life. */
public final class Serving {
  public static final String HTTP_ADDRESS = "127.0.0.1:8090";

  private Serving() {}

  /** Takes an address as Go does: {@code HOST:PORT}, or {@code :PORT} for every interface. */
  public static PlimsollServer.Builder bind(
      PlimsollServer.Builder builder, Port port, String address) {
    if (address.equals("0")) {
      return builder;
    }
    try {
      HostAndPort parts = HostAndPort.fromString(address);
      return builder.bind(
          port,
          parts.getHost().isEmpty()
              ? new InetSocketAddress(parts.getPort())
              : new InetSocketAddress(InetAddress.getByName(parts.getHost()), parts.getPort()));
    } catch (IllegalArgumentException | IllegalStateException | UnknownHostException e) {
      throw new PlimsollException(
          INVALID_SETTINGS,
          '"' + address + "\" is not an address such as 127.0.0.1:8080 or :8080",
          e);
    }
  }

  /** Being told to stop is how a server ends well, so the status is then 0 and not the signal's. */
  public static int untilStopped(PlimsollServer server, Terminal terminal, Runnable tidy)
      throws InterruptedException {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> {
                  server.close();
                  tidy.run();
                  Runtime.getRuntime().halt(0);
                }));
    server
        .addresses()
        .forEach(
            (port, address) ->
                terminal.warn(
                    port.name().toLowerCase(Locale.ROOT)
                        + " on "
                        + (port == Port.BROKER ? "" : "http://")
                        + Listener.spell(address)));
    Thread.currentThread().join();
    return 0;
  }
}
