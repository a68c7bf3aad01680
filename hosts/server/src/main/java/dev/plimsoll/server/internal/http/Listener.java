package dev.plimsoll.server.internal.http;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_SETTINGS;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import dev.plimsoll.spi.PlimsollException;
import java.net.InetSocketAddress;
import java.util.Optional;
import org.eclipse.jetty.server.AbstractConnectionFactory;
import org.eclipse.jetty.server.ConnectionFactory;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;

/** One HTTP port, with a Jetty of its own so that a busy one holds up no other. */
public final class Listener implements AutoCloseable {
  /** Left to itself, the kernel keeps megabytes for each client that does not read. */
  private static final int SEND_BUFFER = 64 << 10;

  private static final int BACKLOG = 1024;

  private final Server server;
  private final InetSocketAddress address;

  private Listener(Server server, InetSocketAddress address) {
    this.server = server;
    this.address = address;
  }

  public static Listener open(
      InetSocketAddress address, Optional<RotatingCertificate> tls, Limits limits, Route route) {
    QueuedThreadPool threads = new QueuedThreadPool(8, 2);
    threads.setName("plimsoll-http-io");
    threads.setDaemon(true);
    Server server =
        new Server(threads, new ScheduledExecutorScheduler("plimsoll-http-timer", true), null);
    Dispatcher dispatcher = new Dispatcher(route, limits);
    server.setHandler(dispatcher);
    server.setErrorHandler(dispatcher::refuse);

    // Without a thread to accept, Jetty resets those in a burst that are past the limit.
    ServerConnector port = new ServerConnector(server, 1, 1, protocols(tls));
    port.setHost(
        address.isUnresolved() ? address.getHostString() : address.getAddress().getHostAddress());
    port.setPort(address.getPort());
    port.setAcceptQueueSize(BACKLOG);
    port.setAcceptedSendBufferSize(SEND_BUFFER);
    port.setIdleTimeout(limits.idle().toMillis());
    server.addConnector(port);
    NetworkConnectionLimit crowd = new NetworkConnectionLimit(limits.connections(), server);
    crowd.setEndPointIdleTimeout(limits.stall().toMillis());
    server.addBean(crowd);
    try {
      server.start();
    } catch (Exception e) {
      LifeCycle.stop(server);
      Throwable why = Throwables.getRootCause(e);
      throw new PlimsollException(
          INVALID_SETTINGS,
          "cannot listen on " + spell(address) + ": " + requireNonNullElse(why.getMessage(), why),
          e);
    }
    return new Listener(server, new InetSocketAddress(address.getAddress(), port.getLocalPort()));
  }

  private static ConnectionFactory[] protocols(Optional<RotatingCertificate> tls) {
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    http.setRequestHeaderSize(32 << 10); // Other servers on localhost may have left cookies.
    // The Gate checks the Host header, which under port-forward is not the certificate's name.
    tls.ifPresent(any -> http.addCustomizer(new SecureRequestCustomizer(false)));
    return AbstractConnectionFactory.getFactories(
        tls.map(RotatingCertificate::forJetty).orElse(null), new HttpConnectionFactory(http));
  }

  public static String spell(InetSocketAddress address) {
    return HostAndPort.fromParts(address.getHostString(), address.getPort()).toString();
  }

  public InetSocketAddress address() {
    return address;
  }

  @Override
  public void close() {
    LifeCycle.stop(server);
  }
}
