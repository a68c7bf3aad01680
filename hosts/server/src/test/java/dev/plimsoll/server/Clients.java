package dev.plimsoll.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.server.PlimsollServer.Port;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** Ways to talk to a server that a test started. */
final class Clients {
  static final Duration PATIENCE = Duration.ofMinutes(1);

  private Clients() {}

  static PlimsollServer.Builder onFreePorts() {
    PlimsollServer.Builder builder = PlimsollServer.builder();
    Stream.of(Port.values())
        .forEach(
            port -> builder.bind(port, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0)));
    return builder;
  }

  static String url(PlimsollServer server, Port port, String path) {
    return "http://127.0.0.1:" + server.addresses().get(port).getPort() + path;
  }

  /** Returns the whole answer, from its status line on. */
  static String send(PlimsollServer server, Port port, String request, String... headers)
      throws IOException {
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), server.addresses().get(port).getPort())) {
      // A route that waits on a source fails here, since a request to one may take 30 s.
      socket.setSoTimeout(20_000);
      String head = headers.length == 0 ? "Host: localhost" : String.join("\r\n", headers);
      socket
          .getOutputStream()
          .write((request + " HTTP/1.0\r\n" + head + "\r\n\r\n").getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  static String body(PlimsollServer server, Port port, String path) throws IOException {
    return send(server, port, "GET " + path).split("\r\n\r\n", 2)[1];
  }

  static void awaitReady(PlimsollServer server) {
    await().atMost(PATIENCE).until(() -> body(server, Port.HEALTH, "/readyz"), "ok\n"::equals);
  }

  /** Runs a program that must succeed, and returns its output. */
  static String run(Path folder, String input, String... command)
      throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command)
            .redirectInput(Files.writeString(folder.resolve("in"), input).toFile())
            .redirectOutput(folder.resolve("out").toFile())
            .redirectError(folder.resolve("err").toFile())
            .start();
    try {
      assertThat(process.waitFor(PATIENCE.toSeconds(), SECONDS) && process.exitValue() == 0)
          .as(() -> command[0] + ": " + read(folder.resolve("err")))
          .isTrue();
      return read(folder.resolve("out"));
    } finally {
      process.destroyForcibly();
    }
  }

  private static String read(Path file) {
    return contentOf(file.toFile(), UTF_8);
  }
}
