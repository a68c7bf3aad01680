package dev.plimsoll.server.internal.http;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_SETTINGS;

import com.google.common.net.HostAndPort;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.internal.DaemonThreads;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** One HTTP port, with threads of its own so that a busy one holds up no other. */
public final class Listener implements AutoCloseable {
  private static final Logger LOG = System.getLogger(Listener.class.getName());
  private static final int THREADS = 8;
  private static final int LONGEST_URI = 4096;

  private final HttpServer server;
  private final ExecutorService threads =
      Executors.newFixedThreadPool(THREADS, DaemonThreads.named("http"));

  private Listener(HttpServer server) {
    this.server = server;
  }

  public static Listener open(
      InetSocketAddress address, Optional<HttpsConfigurator> tls, Route route) {
    try {
      Listener listener =
          new Listener(
              tls.isPresent() ? secure(address, tls.get()) : HttpServer.create(address, 0));
      listener.server.setExecutor(listener.threads);
      listener.server.createContext("/", exchange -> handle(exchange, route));
      listener.server.start();
      return listener;
    } catch (IOException e) {
      throw new PlimsollException(
          INVALID_SETTINGS, "cannot listen on " + spell(address) + ": " + e.getMessage(), e);
    }
  }

  private static HttpServer secure(InetSocketAddress address, HttpsConfigurator tls)
      throws IOException {
    HttpsServer server = HttpsServer.create(address, 0);
    server.setHttpsConfigurator(tls);
    return server;
  }

  public static String spell(InetSocketAddress address) {
    return HostAndPort.fromParts(address.getHostString(), address.getPort()).toString();
  }

  /**
   * A failure is thrown on, which cuts the connection, so that half an answer never looks whole.
   */
  private static void handle(HttpExchange exchange, Route route) throws IOException {
    try {
      if (!exchange.getRequestMethod().matches("GET|HEAD")) {
        exchange.getResponseHeaders().set("Allow", "GET, HEAD");
        Route.text(exchange, 405, "everything here is read-only");
      } else if (exchange.getRequestURI().toString().length() > LONGEST_URI) {
        Route.text(exchange, 414, "the URI is over " + LONGEST_URI + " characters");
      } else {
        route.answer(exchange);
      }
      exchange.close();
    } catch (RuntimeException e) {
      LOG.log(Level.WARNING, "could not answer a request", e);
      throw e;
    }
  }

  public InetSocketAddress address() {
    return server.getAddress();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
