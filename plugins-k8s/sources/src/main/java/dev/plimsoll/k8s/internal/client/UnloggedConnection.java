package dev.plimsoll.k8s.internal.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.Socket;
import java.util.Optional;
import org.apache.hc.client5.http.io.ManagedHttpClientConnection;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.SocketHolder;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.io.Closer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of HttpClient's own connection, which writes tokens and whole responses to the
 * log of any host that logs at the debug level.
 */
final class UnloggedConnection extends DefaultBHttpClientConnection
    implements ManagedHttpClientConnection {
  private static final Http1Config LIMITS =
      Http1Config.custom().setMaxLineLength(1 << 16).setMaxHeaderCount(1_000).build();

  private volatile @Nullable Socket plain;
  private volatile boolean closed;

  /** The API server reads the name of an impersonated user as UTF-8. */
  UnloggedConnection() {
    super(LIMITS, null, UTF_8.newEncoder());
  }

  @Override
  public void bind(Socket socket) throws IOException {
    plain = socket;
    if (closed) {
      socket.close();
    }
    super.bind(socket);
  }

  @Override
  public @Nullable Socket getSocket() {
    return Optional.ofNullable(getSocketHolder()).map(SocketHolder::getSocket).orElse(null);
  }

  @Override
  public void passivate() {}

  @Override
  public void activate() {}

  /** Skips TLS's closing handshake, which could wait for a peer that has gone. */
  @Override
  public void close(CloseMode mode) {
    closed = true;
    Closer.closeQuietly(plain);
    super.close(CloseMode.IMMEDIATE);
  }

  @Override
  public void close() {
    close(CloseMode.IMMEDIATE);
  }
}
