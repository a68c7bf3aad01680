package dev.plimsoll.k8s.internal.client;

import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.formats.codec.Bytes;
import dev.plimsoll.formats.codec.JsonTrees;
import dev.plimsoll.formats.codec.ServedObjects;
import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.PlimsollException.Code;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.toolkit.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertPathValidatorException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.JacksonIOException;

/**
 * Sends GET requests, the only kind that Plimsoll sends to a cluster. It connects on first use. A
 * request is sent again once if its credentials are refused, and after the delay that a busy server
 * asks for. A failure that has an HTTP status has a {@link Refusal} as its cause. Thread-safe.
 */
public final class ApiClient implements AutoCloseable {
  public static final String JSON = "application/json";

  private static final int TOO_MANY_REQUESTS = 429;

  /** As many as client-go makes. */
  private static final int MOST_RETRIES = 10;

  /** Reads a response's body. */
  public interface Reader<T> {
    T read(InputStream body) throws IOException;
  }

  /** A document, and the entity tag that the server gave it, which may be empty. */
  public record Tagged(Value document, String tag) {}

  private final Transport transport;
  private final Duration timeout;

  ApiClient(Access access, Duration timeout) {
    this.transport = access.open(timeout);
    this.timeout = timeout;
  }

  public ClusterRef cluster() {
    return transport.cluster();
  }

  /** Returns the namespace of the context or of the pod. */
  public String ownNamespace() {
    return transport.namespace().filter(name -> !name.isEmpty()).orElse("default");
  }

  /** Returns the wanted fields of one document. */
  public Value getDocument(String doing, String path, String accept, Projection fields) {
    return get(doing, path, accept, Duration.ZERO, body -> document(body, fields));
  }

  /** Returns a whole document, or nothing if it still has the tag, in which case none is sent. */
  public Optional<Tagged> getIfChanged(String doing, String path, String accept, String tag) {
    Map<String, String> headers =
        tag.isEmpty() ? Map.of("Accept", accept) : Map.of("Accept", accept, "If-None-Match", tag);
    try (Call call = new Call(doing, new Transport.Request(path, headers, timeout, timeout))) {
      return Optional.of(
          call.handle(
              response ->
                  new Tagged(
                      document(response.body(), Projection.ALL),
                      response.header().apply("ETag").orElse(""))));
    } catch (PlimsollException e) {
      if (!tag.isEmpty() && Refusal.hasStatus(e, HttpURLConnection.HTTP_NOT_MODIFIED)) {
        return Optional.empty();
      }
      throw e;
    }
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

  /** Like {@link #get}, but does not wait for the response, so that the server can work ahead. */
  public Call begin(String doing, String path, String accept, Duration quiet) {
    return new Call(
        doing, new Transport.Request(path, Map.of("Accept", accept), timeout, timeout.plus(quiet)));
  }

  /** A request that is under way. It belongs to one thread, which closes it. */
  public final class Call implements AutoCloseable {
    private final String doing;
    private final Transport.Request request;
    private Transport.Exchange exchange;
    private boolean wasUnauthorized;
    private int retries;
    private Duration waited = Duration.ZERO;

    private Call(String doing, Transport.Request request) {
      this.doing = doing;
      this.request = request;
      exchange = transport.send(request);
    }

    /** Has the body read as it arrives. */
    public <T> T read(Reader<T> reader) {
      return handle(response -> reader.read(response.body()));
    }

    private <T> T handle(Transport.Handler<T> handler) {
      while (true) {
        Outcome<T> outcome = receive(handler);
        if (outcome.value.isPresent()) {
          return outcome.value.get();
        }
        exchange.close();
        Threads.sleep(delayBeforeRetry(outcome));
        exchange = transport.send(request);
      }
    }

    private <T> Outcome<T> receive(Transport.Handler<T> handler) {
      try {
        return exchange.receive(response -> Outcome.of(response, handler));
      } catch (IOException | JacksonException | MalformedException e) {
        String server = exchange.server().replaceFirst("//.*@", "//");
        throw new PlimsollException(
            Code.UNAVAILABLE, "cannot " + doing + " at " + server + ": " + explain(e, timeout), e);
      }
    }

    /** Throws the refusal unless another try may succeed within the timeout. */
    private Duration delayBeforeRetry(Outcome<?> refused) {
      if (refused.status == HttpURLConnection.HTTP_UNAUTHORIZED && !wasUnauthorized) {
        wasUnauthorized = true;
        return Duration.ZERO;
      }
      Duration delay = refused.retryAfter.orElse(Duration.ZERO);
      waited = waited.plus(delay);
      if (refused.retryAfter.isEmpty()
          || ++retries > MOST_RETRIES
          || waited.compareTo(timeout) > 0) {
        throw new Refusal(refused.status, delay).asFailure(doing, refused.message);
      }
      return delay;
    }

    @Override
    public void close() {
      exchange.close();
    }
  }

  /** What the handler made of a success, or else what the server said. */
  private record Outcome<T>(
      Optional<T> value, int status, String message, Optional<Duration> retryAfter) {

    static <T> Outcome<T> of(Transport.Response response, Transport.Handler<T> handler)
        throws IOException {
      int status = response.status();
      return status < HttpURLConnection.HTTP_MULT_CHOICE
          ? new Outcome<>(Optional.of(handler.handle(response)), status, "", Optional.empty())
          : new Outcome<>(Optional.empty(), status, messageOf(response), retryAfterOf(response));
    }

    /** A proxy may send a 429 that names no delay. A server's error without one is final. */
    private static Optional<Duration> retryAfterOf(Transport.Response response) {
      Optional<Duration> asked =
          response
              .header()
              .apply("Retry-After")
              .filter(seconds -> seconds.matches("\\d{1,9}"))
              .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)));
      if (response.status() == TOO_MANY_REQUESTS) {
        return Optional.of(asked.orElse(Duration.ofSeconds(1)));
      }
      return response.status() >= HttpURLConnection.HTTP_INTERNAL_ERROR ? asked : Optional.empty();
    }

    private static String messageOf(Transport.Response response) throws IOException {
      Bytes status = Bytes.of(response.body().readNBytes(1 << 16));
      try {
        return ServedObjects.statusIn(status).get("message").text();
      } catch (IOException | JacksonException | MalformedException e) {
        return "";
      }
    }
  }

  /** Returns the failure for a status that came in a body, as a watch's last event does. */
  public static PlimsollException refused(String doing, int status, String message) {
    return new Refusal(status, Duration.ZERO).asFailure(doing, message);
  }

  static Value document(InputStream body, Projection fields) throws IOException {
    try (JsonParser parser = JsonTrees.parser(body)) {
      if (parser.nextToken() != JsonToken.START_OBJECT) {
        throw new IOException("the answer is not a JSON object");
      }
      return Value.of(JsonTrees.read(parser, fields));
    }
  }

  static String explain(Exception e, Duration timeout) {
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
    for (Throwable deeper = cause; deeper != null; deeper = deeper.getCause()) {
      if (deeper instanceof CertPathBuilderException
          || deeper instanceof CertPathValidatorException) {
        return "its certificate is not signed by the authority in the kubeconfig, or has expired";
      }
    }
    // A parser's message quotes what it read.
    return cause instanceof JacksonException
        ? "the answer cannot be decoded"
        : requireNonNullElse(cause.getMessage(), cause.toString());
  }

  @Override
  public void close() {
    transport.close();
  }
}
