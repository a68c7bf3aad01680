package dev.plimsoll.k8s.internal.server;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.plimsoll.k8s.internal.JsonTrees;
import dev.plimsoll.k8s.internal.Threads;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.PlimsollException.Code;
import dev.plimsoll.spi.Settings;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.exc.JacksonIOException;

/**
 * Sends GET requests, the only kind that Plimsoll has. It connects on first use, and reads its
 * credentials again when they are refused. Thread-safe.
 */
final class ApiClient implements AutoCloseable {
  static final String JSON = "application/json";

  private static final int UNAUTHORIZED = 401;
  private static final int FORBIDDEN = 403;
  private static final int TOO_MANY_REQUESTS = 429;
  private static final int MOST_ATTEMPTS = 4;

  /** Reads a response's body. */
  interface Reader<T> {
    T read(InputStream body) throws IOException;
  }

  private record Session(Config config, HttpClient http) {}

  private final Settings settings;
  private final Duration timeout;
  private @Nullable Session session;
  private boolean closed;

  ApiClient(Settings settings) {
    this.settings = settings;
    this.timeout = settings.get(Settings.REQUEST_TIMEOUT);
  }

  /** Returns the namespace of the context or of the pod. */
  String ownNamespace() {
    return Optional.ofNullable(session(null).config.getNamespace())
        .filter(name -> !name.isEmpty())
        .orElse("default");
  }

  /** Returns the wanted fields of one document. */
  Value getDocument(String doing, String path, String accept, Projection fields) {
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
  <T> T get(String doing, String path, String accept, Duration quiet, Reader<T> reader) {
    Session used = session(null);
    for (int attempt = 1; ; attempt++) {
      try (Body body = new Body(timeout.plus(quiet))) {
        int status = send(used, path, accept, body);
        if (status < 300) {
          return reader.read(body);
        } else if (status == UNAUTHORIZED && attempt == 1) {
          used = session(used);
        } else if (status == TOO_MANY_REQUESTS && attempt < MOST_ATTEMPTS) {
          // The server is busy, or is still filling its cache of this type.
          Thread.sleep(500L * attempt);
        } else {
          throw refused(doing, status, messageOf(body));
        }
      } catch (IOException
          | JacksonException
          | MalformedException
          | ExecutionException
          | TimeoutException e) {
        throw new PlimsollException(
            Code.UNAVAILABLE,
            "cannot "
                + doing
                + " at "
                + used.config.getMasterUrl().replaceFirst("//.*@", "//")
                + ": "
                + explain(e),
            e);
      } catch (InterruptedException e) {
        throw Threads.interrupted(e);
      }
    }
  }

  static PlimsollException refused(String doing, int status, String message) {
    String why =
        status == UNAUTHORIZED
            ? "the API server did not accept the credentials; they may have expired"
            : message.isEmpty() ? "HTTP " + status : message;
    return new PlimsollException(
        status == UNAUTHORIZED || status == FORBIDDEN ? Code.DENIED : Code.UNAVAILABLE,
        "cannot " + doing + ": " + why);
  }

  private int send(Session used, String path, String accept, Body body)
      throws ExecutionException, TimeoutException, InterruptedException {
    HttpRequest request =
        used.http
            .newHttpRequestBuilder()
            .uri(used.config.getMasterUrl().replaceFirst("/$", "") + path)
            .header("Accept", accept)
            .forStreaming()
            .build();
    CompletableFuture<HttpResponse<AsyncBody>> sent = used.http.consumeBytes(request, body);
    try {
      HttpResponse<AsyncBody> response = sent.get(timeout.toMillis(), MILLISECONDS);
      body.readFrom(response.body());
      return response.code();
    } finally {
      sent.cancel(true);
    }
  }

  private static String messageOf(Body body) throws IOException {
    try (JsonParser parser = JsonTrees.parser(new ByteArrayInputStream(body.readNBytes(1 << 16)))) {
      return parser.nextToken() == null
          ? ""
          : Value.of(JsonTrees.read(parser, Projection.of("message"))).get("message").text();
    } catch (JacksonException | MalformedException e) {
      return "";
    }
  }

  private String explain(Exception e) {
    Throwable cause =
        e instanceof ExecutionException || e instanceof JacksonIOException
            ? requireNonNullElse(e.getCause(), e)
            : e;
    if (cause instanceof TimeoutException) {
      return "no answer within " + timeout.toMillis() / 1000.0 + "s";
    }
    if (cause instanceof ConnectException) {
      return "no connection; is the server up, and is that its address?";
    }
    if (cause instanceof SSLHandshakeException
        && String.valueOf(cause.getMessage()).startsWith("PKIX")) {
      return "its certificate is not signed by the authority in the kubeconfig, or has expired";
    }
    // A parser's message quotes what it read.
    return cause instanceof JacksonException
        ? "the answer cannot be decoded"
        : requireNonNullElse(cause.getMessage(), cause.toString());
  }

  /** Returns the session, after making a new one if there is none or it is the one refused. */
  private synchronized Session session(@Nullable Session refused) {
    if (closed) {
      throw new PlimsollException(Code.UNAVAILABLE, "this Plimsoll is closed");
    }
    if (session == null || session.equals(refused)) {
      Credentials.Loaded loaded = Credentials.load(settings);
      Config config = loaded.config();
      try {
        // The old client is not closed: other threads' watches run on it until they are renewed.
        session = new Session(config, connect(config, loaded.serverName()));
      } catch (RuntimeException | UnknownHostException e) {
        throw new PlimsollException(
            INVALID_INPUT,
            "cannot use the cluster's certificates or proxy: "
                + requireNonNullElse(e.getCause(), e),
            e);
      }
    }
    return session;
  }

  /** The JDK sends and verifies another name than the URL's only if the URL has an address. */
  private static HttpClient connect(Config config, Optional<String> serverName)
      throws UnknownHostException {
    if (serverName.isPresent()) {
      String host = URI.create(config.getMasterUrl()).getHost();
      config.setMasterUrl(
          config
              .getMasterUrl()
              .replace(
                  "//" + host,
                  "//"
                      + InetAddress.getByName(host)
                          .getHostAddress()
                          .replaceFirst(".*:.*", "[$0]")));
    }
    return new JdkHttpClientFactory() {
      @Override
      protected void additionalConfig(java.net.http.HttpClient.Builder builder) {
        serverName.ifPresent(
            name -> {
              SSLParameters parameters = new SSLParameters();
              parameters.setServerNames(List.of(new SNIHostName(name)));
              builder.sslParameters(parameters);
            });
      }
    }.newBuilder(config).build();
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (session != null) {
      session.http.close();
    }
  }
}
