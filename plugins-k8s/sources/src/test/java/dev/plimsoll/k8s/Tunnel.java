package dev.plimsoll.k8s;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Base64;
import java.util.Scanner;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;

/**
 * A proxy that speaks both SOCKS 5 and HTTP's CONNECT, for which it wants the login {@code
 * me:se@cret}. It joins every client to one port on loopback, whatever address is asked for.
 */
final class Tunnel implements AutoCloseable {
  private static final int SOCKS = 5;

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final int target;

  Tunnel(int target) throws IOException {
    this.target = target;
    start(
        () -> {
          while (true) {
            Socket client = listener.accept();
            start(() -> serve(client));
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  /** A task ends with an exception when its socket is closed, which is no news. */
  private void start(Callable<?> task) {
    threads.execute(new FutureTask<>(task));
  }

  private long serve(Socket client) throws IOException {
    try (client;
        Socket server = new Socket(InetAddress.getLoopbackAddress(), target)) {
      InputStream in = client.getInputStream();
      OutputStream out = client.getOutputStream();
      if (in.read() == SOCKS) {
        acceptSocks(in, out);
      } else if (!acceptConnect(in, out)) {
        return 0;
      }
      start(() -> server.getInputStream().transferTo(out));
      return in.transferTo(server.getOutputStream());
    }
  }

  private static void acceptSocks(InputStream in, OutputStream out) throws IOException {
    in.skipNBytes(in.read());
    out.write(new byte[] {SOCKS, 0});
    if (in.readNBytes(4)[3] != 3) {
      throw new IOException("the client resolved the name itself");
    }
    in.skipNBytes(in.read() + 2L);
    out.write(new byte[] {SOCKS, 0, 0, 1, 0, 0, 0, 0, 0, 0});
  }

  private static boolean acceptConnect(InputStream in, OutputStream out) throws IOException {
    String request = new Scanner(in, UTF_8).findWithinHorizon("(?s).*?\r\n\r\n", 0);
    String login = Base64.getEncoder().encodeToString("me:se@cret".getBytes(UTF_8));
    boolean allowed =
        request != null
            && request.contains("Proxy-Authorization: Basic " + login)
            && !request.contains("Bearer");
    out.write(("HTTP/1.1 " + (allowed ? "200 OK" : "407 Who?") + "\r\n\r\n").getBytes(UTF_8));
    return allowed;
  }

  @Override
  public void close() {
    threads.shutdown();
    try {
      listener.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
