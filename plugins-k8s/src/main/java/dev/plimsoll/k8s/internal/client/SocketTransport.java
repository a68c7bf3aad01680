package dev.plimsoll.k8s.internal.client;

import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.impl.DefaultConnectionReuseStrategy;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.jspecify.annotations.Nullable;

/*
 * HTTP/1.1 on the caller's own thread, which reads the socket as it decodes. So there is no thread
 * to outlive a close, which JDK 17's client cannot promise, and no hand-over between threads in a
 * list of hundreds of megabytes. The price is a thread and a connection for each watch.
 *
 * A connection is used again only just after an answer was read to its end, so one that died in
 * silence never holds up a retry.
 */
final class SocketTransport implements Transport {
  private static final Duration LONGEST_IDLE = Duration.ofSeconds(2);

  private record Idle(Connection connection, long since) {}

  private final Config config;
  private final Dialer dialer;
  private final Deque<Idle> idle = new ArrayDeque<>();
  private boolean closed;

  SocketTransport(Credentials.Loaded credentials) {
    config = credentials.config();
    dialer = new Dialer(credentials);
  }

  @Override
  public Config config() {
    return config;
  }

  @Override
  public Exchange send(Request request) throws IOException {
    ClassicHttpRequest get = new BasicClassicHttpRequest("GET", (String) null);
    dialer.address(get, request.path());
    get.addHeader("Accept", request.accept());
    Identity.addHeaders(config, get);

    return new Pending(get, request);
  }

  /**
   * If a connection that was used before fails, the server may just have closed it: dials again.
   */
  private final class Pending implements Exchange {
    private final ClassicHttpRequest get;
    private final Request request;
    private Connection connection;
    private boolean reused;
    private boolean kept;

    Pending(ClassicHttpRequest get, Request request) throws IOException {
      this.get = get;
      this.request = request;
      Connection used = takeIdle();
      reused = used != null;
      connection = used != null ? used : dialer.dial(request.timeout());
      try {
        connection.send(get);
      } catch (IOException e) {
        sendAgain(e);
      }
    }

    private void sendAgain(IOException failure) throws IOException {
      connection.close();
      if (!reused || failure instanceof SocketTimeoutException) {
        throw failure;
      }
      reused = false;
      connection = dialer.dial(request.timeout());
      try {
        connection.send(get);
      } catch (IOException e) {
        sendAgain(e);
      }
    }

    private ClassicHttpResponse response() throws IOException {
      try {
        return connection.receive(request.timeout());
      } catch (IOException e) {
        sendAgain(e);
        return connection.receive(request.timeout());
      }
    }

    @Override
    public <T> T receive(Handler<T> handler) throws IOException {
      ClassicHttpResponse response = response();
      InputStream body = connection.body(response, request.silence());
      T result = handler.handle(response.getCode(), body);
      // JSON ends with a line break, which its parser has no need to read.
      boolean ended = body.readNBytes(2).length < 2;
      kept =
          ended
              && DefaultConnectionReuseStrategy.INSTANCE.keepAlive(
                  null, response, HttpCoreContext.create())
              && keep(connection);
      return result;
    }

    @Override
    public void close() {
      if (!kept) {
        connection.close();
      }
    }
  }

  private synchronized @Nullable Connection takeIdle() {
    for (Idle next = idle.poll(); next != null; next = idle.poll()) {
      if (System.nanoTime() - next.since < LONGEST_IDLE.toNanos()) {
        return next.connection;
      }
      next.connection.close();
    }
    return null;
  }

  private synchronized boolean keep(Connection connection) {
    return !closed && idle.add(new Idle(connection, System.nanoTime()));
  }

  @Override
  public synchronized void close() {
    closed = true;
    idle.forEach(unused -> unused.connection.close());
    idle.clear();
  }
}
