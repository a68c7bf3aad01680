package dev.plimsoll.testkit.tools;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A TCP proxy on loopback, with which a test cuts or stalls the connections to a server. One thread
 * at a time may change its state. Each direction of each connection has a thread of its own.
 */
public final class TcpProxy implements AutoCloseable {
  private final URI server;
  private final ServerSocket listener;
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicLong received = new AtomicLong();
  private volatile long cutAt = Long.MAX_VALUE;
  private volatile CountDownLatch endOfStall = new CountDownLatch(0);

  private TcpProxy(URI server, ServerSocket listener) {
    this.server = server;
    this.listener = listener;
  }

  /** Starts relaying to the host and port of a URL. */
  public static TcpProxy to(String url) {
    try {
      TcpProxy proxy =
          new TcpProxy(URI.create(url), new ServerSocket(0, 50, InetAddress.getLoopbackAddress()));
      proxy.threads.execute(proxy::accept);
      return proxy;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the URL for the client to use. */
  public String url() {
    return server.getScheme() + "://127.0.0.1:" + listener.getLocalPort();
  }

  /** Returns how many bytes the server has sent through the proxy. */
  public long bytesReceived() {
    return received.get();
  }

  /** Returns how many connections are open, so that a test can find a client that leaks them. */
  public int connections() {
    return (sockets.size() + 1) / 2;
  }

  /** Returns whether connections are being cut. */
  public boolean isCut() {
    return received.get() >= cutAt;
  }

  /** Closes every connection, and each new one at once, until {@link #restore}. */
  public void cut() {
    cutAt = 0;
    sockets.forEach(this::disconnect);
    endOfStall.countDown();
  }

  /**
   * Holds back all traffic until {@link #restore}, as a frozen server does. Connections stay open,
   * new ones are accepted, and no byte is lost.
   */
  public void stall() {
    if (endOfStall.getCount() == 0) {
      endOfStall = new CountDownLatch(1);
    }
    cutAt = Long.MAX_VALUE;
  }

  /** Relays again. Stalled connections go on from where they were. */
  public void restore() {
    restoreFor(Long.MAX_VALUE / 2);
  }

  /** Relays again until the server has sent about this many more bytes, and then cuts. */
  public void restoreFor(long bytes) {
    cutAt = received.get() + bytes;
    endOfStall.countDown();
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
          disconnect(client);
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
      while (!isCut()) {
        int length = from.getInputStream().read(buffer);
        endOfStall.await();
        if (length < 0 || isCut()) {
          return;
        }
        to.getOutputStream().write(buffer, 0, length);
        counter.addAndGet(length);
      }
    } catch (IOException e) {
      // One end has closed its socket, so the other is closed too.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      disconnect(from);
      disconnect(to);
    }
  }

  private void disconnect(Socket socket) {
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
