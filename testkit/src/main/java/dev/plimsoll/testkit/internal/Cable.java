package dev.plimsoll.testkit.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A TCP relay on loopback that a test can cut, freeze and mend, to put between client and server.
 */
public final class Cable implements AutoCloseable {
  private final URI server;
  private final ServerSocket listener;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicLong received = new AtomicLong();
  private volatile long cutAt = Long.MAX_VALUE;
  private volatile boolean frozen;

  private Cable(URI server, ServerSocket listener) {
    this.server = server;
    this.listener = listener;
  }

  /** Starts relaying to the host and port of a URL. */
  public static Cable to(String url) {
    try {
      Cable cable =
          new Cable(URI.create(url), new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
      cable.threads.execute(cable::accept);
      return cable;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the URL for the client to use. */
  public String url() {
    return server.getScheme() + "://127.0.0.1:" + listener.getLocalPort();
  }

  /** Returns how many bytes the server has sent through it. */
  public long bytesReceived() {
    return received.get();
  }

  /** Returns whether it is cut. */
  public boolean isCut() {
    return received.get() >= cutAt;
  }

  /** Closes every connection, and each new one at once. */
  public void cut() {
    cutAt = 0;
    sockets.forEach(this::hangUp);
  }

  /** Swallows all traffic and leaves connections open, as a firewall that drops packets does. */
  public void freeze() {
    frozen = true;
  }

  /** Relays again. Connections that were frozen are closed, since they have lost bytes. */
  public void mend() {
    mendFor(Long.MAX_VALUE / 2);
  }

  /** Relays again until the server has sent about this many more bytes, and then is cut. */
  public void mendFor(long bytes) {
    if (frozen) {
      cut();
      frozen = false;
    }
    cutAt = received.get() + bytes;
  }

  private void accept() {
    while (!listener.isClosed()) {
      Socket client = null;
      try {
        client = listener.accept();
        sockets.add(client);
        connect(client);
      } catch (IOException | RejectedExecutionException e) {
        if (client != null) {
          hangUp(client);
        }
      }
    }
  }

  private void connect(Socket client) throws IOException {
    Socket upstream = new Socket(server.getHost(), server.getPort());
    sockets.add(upstream);
    threads.execute(() -> relay(client, upstream, new AtomicLong()));
    threads.execute(() -> relay(upstream, client, received));
  }

  private void relay(Socket from, Socket to, AtomicLong counter) {
    byte[] buffer = new byte[16_384];
    try {
      to.setTcpNoDelay(true);
      for (int n; !isCut() && (n = from.getInputStream().read(buffer)) >= 0 && !isCut(); ) {
        if (!frozen) {
          to.getOutputStream().write(buffer, 0, n);
          counter.addAndGet(n);
        }
      }
    } catch (IOException e) {
      // One end has gone, which is how every connection ends.
    } finally {
      hangUp(from);
      hangUp(to);
    }
  }

  private void hangUp(Socket socket) {
    try (socket) {
      sockets.remove(socket);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Closes every connection and stops listening. */
  @Override
  public void close() {
    try (listener) {
      threads.shutdown();
      cut();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
