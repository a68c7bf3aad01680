package dev.plimsoll.k8s.internal.client;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Socket;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.io.Closer;

/** One HTTP/1.1 connection, for one thread at a time. */
final class Connection implements AutoCloseable {
  private static final Http1Config LIMITS =
      Http1Config.custom().setMaxLineLength(1 << 16).setMaxHeaderCount(1_000).build();

  private final DefaultBHttpClientConnection http = new DefaultBHttpClientConnection(LIMITS);
  private final SocketChannel channel;
  private final Socket socket;

  /** The socket is the channel's own, or TLS over it. */
  Connection(SocketChannel channel, Socket socket) throws IOException {
    this.channel = channel;
    this.socket = socket;
    http.bind(socket);
  }

  void send(ClassicHttpRequest request) throws IOException {
    try {
      http.sendRequestHeader(request);
      http.flush();
    } catch (HttpException e) {
      throw new IOException("the request is not HTTP", e);
    }
  }

  /** Returns a response whose body has yet to be read. */
  ClassicHttpResponse receive(Duration timeout) throws IOException {
    socket.setSoTimeout(millis(timeout));
    try {
      ClassicHttpResponse response;
      do {
        response = http.receiveResponseHeader();
      } while (response.getCode() < HttpURLConnection.HTTP_OK);
      http.receiveResponseEntity(response);
      return response;
    } catch (HttpException e) {
      throw new IOException("the answer is not HTTP", e);
    }
  }

  InputStream body(ClassicHttpResponse response, Duration silence) throws IOException {
    socket.setSoTimeout(millis(silence));
    return new FilterInputStream(response.getEntity().getContent()) {
      /** Closing the stream beneath would read it to its end, which a watch does not have. */
      @Override
      public void close() {}
    };
  }

  static int millis(Duration timeout) {
    return (int) Math.min(timeout.toMillis(), Integer.MAX_VALUE);
  }

  /** Does not take leave in TLS, which could wait for a peer that has gone. */
  @Override
  public void close() {
    Closer.closeQuietly(channel);
  }
}
