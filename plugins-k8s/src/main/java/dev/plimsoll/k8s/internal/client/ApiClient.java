package dev.plimsoll.k8s.internal.client;

import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.k8s.internal.JsonTrees;
import dev.plimsoll.k8s.internal.Threads;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.PlimsollException.Code;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.Optional;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.JacksonIOException;

/**
 * Sends GET requests, the only kind that Plimsoll has. It connects on first use, and reads its
 * credentials again when they are refused. Thread-safe.
 */
public final class ApiClient implements AutoCloseable {
  public static final String JSON = "application/json";

  private static final int UNAUTHORIZED = 401;
  private static final int FORBIDDEN = 403;
  private static final int TOO_MANY_REQUESTS = 429;
  private static final int MOST_ATTEMPTS = 4;

  /** Reads a response's body. */
  public interface Reader<T> {
    T read(InputStream body) throws IOException;
  }

  /** What the reader made of a success, or else the status and the server's words. */
  private record Answer<T>(Optional<T> value, int status, String message) {}

  private final Access access;
  private final Duration timeout;
  private @Nullable Transport transport;
  private boolean closed;

  public ApiClient(Access access, Duration timeout) {
    this.access = access;
    this.timeout = timeout;
  }

  /** Returns the namespace of the context or of the pod. */
  public String ownNamespace() {
    return Optional.ofNullable(transport(null).config().getNamespace())
        .filter(name -> !name.isEmpty())
        .orElse("default");
  }

  /** Returns the wanted fields of one document. */
  public Value getDocument(String doing, String path, String accept, Projection fields) {
    return get(
        doing,
        path,
        accept,
        Duration.ZERO,
        body -> {
          try (JsonParser parser = JsonTrees.parser(body)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
              throw new IOException("the answer is not a JSON object");
            }
            return Value.of(JsonTrees.read(parser, fields));
          }
        });
  }

  /**
   * Gets a path and has the body read as it arrives.
   *
   * @param doing the verb and the resource, for messages
   * @param quiet how long the body may rightly be silent
   */
  public <T> T get(String doing, String path, String accept, Duration quiet, Reader<T> reader) {
    try (Call call = begin(doing, path, accept, quiet)) {
      return call.read(reader);
    }
  }

  /** Like {@link #get}, but returns once the request is sent, so that the server can work ahead. */
  public Call begin(String doing, String path, String accept, Duration quiet) {
    return new Call(doing, new Transport.Request(path, accept, timeout, timeout.plus(quiet)));
  }

  /** A request that is under way. It belongs to one thread, which closes it. */
  public final class Call implements AutoCloseable {
    private final String doing;
    private final Transport.Request request;
    private Transport used = transport(null);
    private Transport.Exchange exchange;

    private Call(String doing, Transport.Request request) {
      this.doing = doing;
      this.request = request;
      exchange = send();
    }

    /** Has the body read as it arrives. */
    public <T> T read(Reader<T> reader) {
      for (int attempt = 1; ; attempt++) {
        Answer<T> answer = receive(reader);
        if (answer.value.isPresent()) {
          return answer.value.get();
        } else if (answer.status == UNAUTHORIZED && attempt == 1) {
          used = transport(used);
        } else if (answer.status == TOO_MANY_REQUESTS && attempt < MOST_ATTEMPTS) {
          // The server is busy, or is still filling its cache of this type.
          Threads.sleep(Duration.ofMillis(500L * attempt));
        } else {
          throw refused(doing, answer.status, answer.message);
        }
        exchange.close();
        exchange = send();
      }
    }

    private Transport.Exchange send() {
      try {
        return used.send(request);
      } catch (IOException e) {
        throw failure(e);
      }
    }

    private <T> Answer<T> receive(Reader<T> reader) {
      try {
        return exchange.receive(
            (status, body) ->
                status < 300
                    ? new Answer<>(Optional.of(reader.read(body)), status, "")
                    : new Answer<>(Optional.empty(), status, messageOf(body)));
      } catch (IOException | JacksonException | MalformedException e) {
        throw failure(e);
      }
    }

    private PlimsollException failure(Exception e) {
      String server = used.config().getMasterUrl().replaceFirst("//.*@", "//");
      return new PlimsollException(
          Code.UNAVAILABLE, "cannot " + doing + " at " + server + ": " + explain(e), e);
    }

    @Override
    public void close() {
      exchange.close();
    }
  }

  public static PlimsollException refused(String doing, int status, String message) {
    String why =
        status == UNAUTHORIZED
            ? "the API server did not accept the credentials; they may have expired"
            : message.isEmpty() ? "HTTP " + status : message;
    return new PlimsollException(
        status == UNAUTHORIZED || status == FORBIDDEN ? Code.DENIED : Code.UNAVAILABLE,
        "cannot " + doing + ": " + why);
  }

  private static String messageOf(InputStream body) throws IOException {
    try (JsonParser parser = JsonTrees.parser(new ByteArrayInputStream(body.readNBytes(1 << 16)))) {
      return parser.nextToken() == null
          ? ""
          : Value.of(JsonTrees.read(parser, Projection.of("message"))).get("message").text();
    } catch (JacksonException | MalformedException e) {
      return "";
    }
  }

  private String explain(Exception e) {
    Throwable cause = e instanceof JacksonIOException ? requireNonNullElse(e.getCause(), e) : e;
    if (cause instanceof SocketTimeoutException) {
      return "no answer within " + timeout.toMillis() / 1000.0 + "s";
    }
    if (cause instanceof ConnectException) {
      return "no connection; is the server up, and is that its address?";
    }
    if (cause instanceof UnknownHostException) {
      return "there is no such host (" + cause.getMessage() + ")";
    }
    if (cause instanceof SSLHandshakeException
        && String.valueOf(cause.getMessage()).contains("PKIX")) {
      return "its certificate is not signed by the authority in the kubeconfig, or has expired";
    }
    // A parser's message quotes what it read.
    return cause instanceof JacksonException
        ? "the answer cannot be decoded"
        : requireNonNullElse(cause.getMessage(), cause.toString());
  }

  /** Returns the transport, after making a new one if there is none or it is the one refused. */
  private synchronized Transport transport(@Nullable Transport refused) {
    if (closed) {
      throw new PlimsollException(Code.UNAVAILABLE, "this Plimsoll is closed");
    }
    if (transport == null || transport.equals(refused)) {
      Transport fresh = access.open();
      Optional.ofNullable(transport).ifPresent(Transport::close);
      transport = fresh;
    }
    return transport;
  }

  @Override
  public synchronized void close() {
    closed = true;
    Optional.ofNullable(transport).ifPresent(Transport::close);
  }
}
