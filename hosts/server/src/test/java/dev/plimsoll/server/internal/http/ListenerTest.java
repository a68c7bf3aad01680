package dev.plimsoll.server.internal.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.eclipse.jetty.server.Request;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Clients that misbehave, on real sockets. A time limit is either out of reach or very short. */
class ListenerTest {
  private static final Duration NEVER = Duration.ofHours(1);
  private static final Duration SOON = Duration.ofMillis(500);
  private static final String OK = "HTTP/1.1 200";
  private static final String OVERLOADED = "HTTP/1.1 503";

  /** More than the sockets' buffers take. It packs to a little over 32 KiB. */
  private static final String LARGE = noise(32 << 10) + "x".repeat(480 << 10);

  private final List<AutoCloseable> opened = new ArrayList<>();
  private final Semaphore slowOnesBegun = new Semaphore(0);
  private final CountDownLatch slowOnesMayEnd = new CountDownLatch(1);
  private InetSocketAddress address = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  private static String noise(int length) {
    byte[] bytes = new byte[length];
    new Random(1).nextBytes(bytes);
    return new String(bytes, ISO_8859_1);
  }

  private Reply answer(Request request) {
    return switch (Request.getPathInContext(request)) {
      case "/large" -> Reply.of(200, "text/plain", out -> out.write(LARGE.getBytes(ISO_8859_1)));
      case "/broken" ->
          Reply.of(
              200,
              "text/plain",
              out -> {
                out.write(LARGE.getBytes(ISO_8859_1));
                throw new IllegalStateException("a column failed");
              });
      case "/slow" -> {
        slowOnesBegun.release();
        Uninterruptibles.awaitUninterruptibly(slowOnesMayEnd);
        yield Reply.text(200, "at last");
      }
      default -> Reply.text(200, Request.getPathInContext(request));
    };
  }

  private void listen(Limits limits) {
    Listener listener = Listener.open(address, Optional.empty(), limits, this::answer);
    opened.add(listener);
    address = listener.address();
  }

  @AfterEach
  void close() throws Exception {
    slowOnesMayEnd.countDown();
    for (AutoCloseable each : opened) {
      each.close();
    }
  }

  private Socket send(String text) throws IOException {
    Socket socket = new Socket();
    opened.add(socket);
    socket.setReceiveBufferSize(4096);
    socket.setSoTimeout(60_000);
    socket.connect(address);
    socket.getOutputStream().write(text.getBytes(ISO_8859_1));
    return socket;
  }

  private Socket ask(String path) throws IOException {
    return send("GET " + path + " HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n");
  }

  private static String rest(Socket socket) throws IOException {
    try (socket) {
      return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
    }
  }

  private static String status(Socket socket) throws IOException {
    return new String(socket.getInputStream().readNBytes(OK.length()), ISO_8859_1);
  }

  private static boolean getsAllOfLarge(Socket socket) throws IOException {
    return rest(socket).endsWith("\r\n\r\n" + LARGE);
  }

  /** Returns a client that has read the start of a large answer, and reads no more. */
  private Socket stopReading() throws IOException {
    Socket socket = ask("/large");
    assertThat(status(socket)).isEqualTo(OK);
    return socket;
  }

  @Test
  void fiveHundredStalledClientsHoldNoThread() throws IOException {
    listen(new Limits(Limits.SITE.connections(), 1, 1, 1 << 30, NEVER, NEVER));
    for (int i = 0; i < 500; i++) {
      stopReading();
    }
    for (int i = 0; i < 400; i++) {
      send("GET /never HTTP/1.1\r\nHo");
    }
    assertThat(rest(ask("/next"))).startsWith(OK).endsWith("/next\n");
    assertThat(getsAllOfLarge(ask("/large"))).isTrue();
  }

  @Test
  void theClientThatIsStalledLongestLosesItsMemory() throws IOException {
    listen(new Limits(10, 1, 1, 80 << 10, Duration.ZERO, NEVER));
    Socket first = stopReading();
    Socket second = stopReading();
    // Reading more than the buffers hold makes the server see progress.
    second.getInputStream().skipNBytes(256 << 10);
    assertThat(getsAllOfLarge(ask("/large"))).isTrue();
    assertThat(rest(first)).contains("Content-Length: " + LARGE.length()).hasSizeLessThan(400_000);
    assertThat(rest(second)).hasSizeGreaterThan(256 << 10);
  }

  @Test
  void clientsThatKeepUpKeepTheirMemoryAndALargeAnswerIsRefused() throws IOException {
    listen(new Limits(10, 1, 1, 1, NEVER, NEVER));
    Socket reading = stopReading();
    assertThat(rest(ask("/large")))
        .startsWith(OVERLOADED)
        .contains("Retry-After: 1", "\"complete\":false", "large answers");
    assertThat(rest(ask("/small"))).startsWith(OK);
    assertThat(getsAllOfLarge(reading)).isTrue();
    assertThat(getsAllOfLarge(ask("/large"))).isTrue();
  }

  @Test
  void aClientThatLeavesFreesItsMemory() throws IOException {
    listen(new Limits(10, 1, 1, 1, NEVER, NEVER));
    stopReading().close();
    await().until(() -> getsAllOfLarge(ask("/large")));
  }

  @Test
  void whenConnectionsRunOutTheStalledGiveWayAndOneThatIsBeingAnsweredDoesNot() throws Exception {
    listen(new Limits(3, 2, 3, 1 << 20, SOON, NEVER));
    Socket slow = ask("/slow");
    slowOnesBegun.acquire();
    stopReading();
    send("");
    List<Socket> crowd = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      crowd.add(ask("/next"));
    }
    for (Socket socket : crowd) {
      assertThat(rest(socket)).startsWith(OK);
    }
    slowOnesMayEnd.countDown();
    assertThat(rest(slow)).endsWith("at last\n");
  }

  @Test
  void whenTheQueueIsFullTheOldestRequestIsRefused() throws Exception {
    listen(new Limits(10, 1, 1, 1, NEVER, NEVER));
    ask("/slow");
    slowOnesBegun.acquire();
    Socket one = ask("/next");
    Socket other = ask("/next");
    await().until(() -> one.getInputStream().available() + other.getInputStream().available() > 0);
    Socket newest = ask("/newest");
    assertThat(List.of(status(one), status(other))).containsOnly(OVERLOADED);
    slowOnesMayEnd.countDown();
    assertThat(rest(newest)).startsWith(OK);
  }

  @Test
  void aRequestThatWaitsTooLongForAThreadIsRefusedButOneThatHasItIsNot() throws Exception {
    listen(new Limits(10, 1, 1, 1, NEVER, SOON));
    Socket slow = ask("/slow");
    slowOnesBegun.acquire();
    assertThat(rest(ask("/next"))).startsWith(OVERLOADED).contains("requests are waiting");
    slowOnesMayEnd.countDown();
    assertThat(rest(slow)).endsWith("at last\n");
  }

  @Test
  void aClientThatNeverFinishesAskingIsDisconnected() throws IOException {
    listen(new Limits(10, 1, 1, 1, NEVER, SOON));
    assertThat(rest(send(""))).isEmpty();
    assertThat(rest(send("GET / HTTP/1.1\r\nHo"))).doesNotStartWith(OK);
  }

  @Test
  void aClientThatNeverFinishesReadingIsDisconnected() throws IOException {
    listen(new Limits(10, 1, 1, 1, NEVER, SOON));
    Socket stalled = stopReading();
    await().until(() -> rest(ask("/large")).startsWith(OK));
    assertThat(getsAllOfLarge(stalled)).isFalse();
  }

  @Test
  void aBodyThatFailsHalfWayIsAFailureAndHoldsNothing() throws IOException {
    listen(new Limits(10, 1, 1, 1, NEVER, NEVER));
    assertThat(rest(ask("/broken")))
        .startsWith("HTTP/1.1 500")
        .contains("\"complete\":false")
        .doesNotContain("xxx");
    assertThat(getsAllOfLarge(ask("/large"))).isTrue();
  }

  @Test
  void aConnectionServesOneRequestAfterAnother() throws IOException {
    listen(Limits.SITE);
    Socket socket = send("HEAD /large HTTP/1.1\r\nHost: a\r\n\r\n");
    InputStream in = socket.getInputStream();
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      head.append(Character.toString(in.read()));
    }
    assertThat(head).startsWith(OK).contains("Content-Length: " + LARGE.length());
    socket.getOutputStream().write("GET /second HTTP/1.0\r\n\r\n".getBytes(ISO_8859_1));
    socket.shutdownOutput();
    assertThat(rest(socket)).startsWith(OK).endsWith("/second\n");
  }

  static Stream<Arguments> oddRequests() {
    return Stream.of(
        Arguments.of("GET /" + "a".repeat(4095) + " HTTP/1.0", 200),
        Arguments.of("GET /" + "a".repeat(4096) + " HTTP/1.0", 414),
        Arguments.of("GET / HTTP/1.0\r\nA: " + "b".repeat(32 << 10), 431),
        Arguments.of("GET /%zz-hunter2 HTTP/1.0", 400),
        Arguments.of("GET / HTTP/1.0\r\nAuthorization hunter2", 400),
        Arguments.of("POST / HTTP/1.0", 405));
  }

  @ParameterizedTest(name = "{index}: {1}")
  @MethodSource("oddRequests")
  void anOddRequestIsRefusedAndNotQuoted(String request, int status) throws IOException {
    listen(Limits.SITE);
    assertThat(rest(send(request + "\r\n\r\n")))
        .startsWith("HTTP/1.1 " + status)
        .doesNotContain("hunter2", "Jetty");
  }

  @Test
  void aPortThatIsTakenIsNamed() {
    listen(Limits.SITE);
    assertThatThrownBy(() -> listen(Limits.SITE))
        .hasMessageStartingWith("cannot listen on " + Listener.spell(address));
  }
}
