package dev.plimsoll.k8s.internal.client;

import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.toolkit.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Handler;
import java.util.zip.GZIPInputStream;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.jspecify.annotations.Nullable;

/*
 * Plimsoll's own connections, over HTTP/1.1.
 *
 * A pooled thread sends a request and waits for its headers, so that the caller can ask for the next
 * page early. The caller's thread then reads the socket as it decodes, so a list of hundreds of
 * megabytes never passes between threads. The price is a thread and a connection for each watch.
 *
 * One thread at a time logs in, holding `loginLock`, and the others use the result. Closing takes
 * only this object's monitor, so it does not wait for a credential plugin.
 */
final class HttpTransport implements Transport {
  private record Session(Login login, Tls tls) {}

  private final Login.Source source;
  private final Duration timeout;
  private final Threads threads = Threads.pool("kubernetes");
  private final InterruptibleLock loginLock = new InterruptibleLock();
  private final AtomicReference<@Nullable Session> session = new AtomicReference<>();
  private @Nullable ConnectionPool pool;
  private boolean closed;

  HttpTransport(Login.Source source, Duration timeout) {
    this.source = source;
    this.timeout = timeout;
  }

  @Override
  public ClusterRef cluster() {
    return source.cluster();
  }

  @Override
  public Optional<String> namespace() {
    Session known = session.get();
    return Optional.ofNullable((known != null ? known : session()).login.config.getNamespace());
  }

  @Override
  public Exchange send(Request request) {
    Session current = session();
    HttpGet get = new HttpGet("/");
    get.setPath(pool(current).basePath() + request.path());
    get.setHeader("Accept-Encoding", "gzip");
    request.headers().forEach(get::setHeader);
    return send(current, get, request.timeout(), request.silence());
  }

  /** Sends any request, whose path starts at the host's root. */
  Exchange send(HttpUriRequestBase request, Duration wait, Duration silence) {
    return send(session(), request, wait, silence);
  }

  private Exchange send(
      Session current, HttpUriRequestBase request, Duration wait, Duration silence) {
    current.login.identify(request);
    synchronized (this) {
      ConnectionPool open = pool(current);
      return new Pending(
          current,
          request,
          threads.submit(() -> open.execute(request, current.tls, silence)),
          wait);
    }
  }

  private Session session() {
    return loginLock.holding(
        () -> {
          Session known = session.get();
          if (known == null || !known.login.isCurrent()) {
            requireOpen();
            Login login = source.logIn();
            known = new Session(login, new Tls(login.config));
            session.set(known);
          }
          return known;
        });
  }

  private synchronized ConnectionPool pool(Session current) {
    requireOpen();
    if (pool == null) {
      pool = new ConnectionPool(current.login.config, timeout);
    }
    return pool;
  }

  private synchronized void requireOpen() {
    if (closed) {
      throw new PlimsollException(PlimsollException.Code.UNAVAILABLE, "this Plimsoll is closed");
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    Optional.ofNullable(pool).ifPresent(ConnectionPool::close);
    threads.close();
  }

  private final class Pending implements Exchange {
    private final Session used;
    private final HttpUriRequestBase request;
    private final Future<ClassicHttpResponse> headers;
    private final Duration wait;

    Pending(
        Session used,
        HttpUriRequestBase request,
        Future<ClassicHttpResponse> headers,
        Duration wait) {
      this.used = used;
      this.request = request;
      this.headers = headers;
      this.wait = wait;
    }

    @Override
    public String server() {
      return used.login.config.getMasterUrl();
    }

    @Override
    public <T> T receive(Handler<T> handler) throws IOException {
      ClassicHttpResponse response = Transport.await(headers, wait);
      if (response.getCode() == HttpURLConnection.HTTP_UNAUTHORIZED) {
        session.compareAndSet(used, null);
      }
      HttpEntity entity = response.getEntity();
      InputStream sent =
          entity == null
              ? InputStream.nullInputStream()
              : new InterruptibleStream(entity.getContent(), request::cancel);
      boolean compressed = entity != null && "gzip".equals(entity.getContentEncoding());
      try (InputStream body = compressed ? new GZIPInputStream(sent, 1 << 16) : sent) {
        T result =
            handler.handle(
                new Response(
                    response.getCode(),
                    name ->
                        Optional.ofNullable(response.getFirstHeader(name)).map(Header::getValue),
                    body));
        // A parser leaves the last line break, or gzip's trailer. Reading to the end is what
        // returns the connection to the pool.
        sent.readNBytes(64);
        return result;
      }
    }

    /** Drops the connection, unless it is back in the pool. */
    @Override
    public void close() {
      request.cancel();
    }
  }
}
