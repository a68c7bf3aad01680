package dev.plimsoll.k8s;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.plimsoll.testkit.ApiServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * Takes plain HTTP and passes it to a real API server, as {@code kubectl proxy} does. It records
 * the requests, and a test can rewrite them or answer some in the server's place.
 */
final class HttpRelay implements AutoCloseable {
  /** A request that was answered, by its path and query. */
  record Answered(String uri, int status) {}

  /** An answer in the server's place. Its headers are names and values in turn. */
  record Reply(int status, String json, List<String> headers) {}

  private record Upstream(String url, HttpClient client, Optional<String> token) {}

  final List<Answered> answered = new CopyOnWriteArrayList<>();

  /** The media type of each answer that was passed on, by its request's path and query. */
  final Map<String, String> mediaTypes = new ConcurrentHashMap<>();

  volatile UnaryOperator<String> rewrite = uri -> uri;
  volatile Function<String, Optional<Reply>> fault = uri -> Optional.empty();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final HttpServer server =
      HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
  private volatile Upstream upstream;

  /** Passes on the client's own token, if it sends one. */
  HttpRelay(ApiServer api) throws IOException {
    upstream = new Upstream(api.url(), clientOf(api), Optional.empty());
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
  }

  /** From now on, sends each request to this server as its administrator. */
  void administer(ApiServer api) throws IOException {
    String token = Files.readString(api.kubeconfig()).replaceAll("(?s).*token: \"(.*?)\".*", "$1");
    upstream = new Upstream(api.url(), clientOf(api), Optional.of(token));
  }

  String url() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  private void serve(HttpExchange call) throws IOException {
    String uri = call.getRequestURI().toString();
    Optional<Reply> reply = fault.apply(uri);
    if (reply.isEmpty()) {
      forward(call, uri);
    } else {
      List<String> headers = reply.get().headers;
      for (int i = 0; i < headers.size(); i += 2) {
        call.getResponseHeaders().set(headers.get(i), headers.get(i + 1));
      }
      answered.add(new Answered(uri, reply.get().status));
      call.sendResponseHeaders(reply.get().status, 0);
      call.getResponseBody().write(reply.get().json.getBytes(UTF_8));
    }
    call.close();
  }

  private void forward(HttpExchange call, String uri) throws IOException {
    Upstream to = upstream;
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(to.url + rewrite.apply(uri)));
    for (String name : List.of("Accept", "Authorization", "If-None-Match", "User-Agent")) {
      Optional.ofNullable(call.getRequestHeaders().getFirst(name))
          .ifPresent(value -> request.header(name, value));
    }
    to.token.ifPresent(token -> request.setHeader("Authorization", "Bearer " + token));
    HttpResponse<InputStream> response =
        to.client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofInputStream()).join();
    for (String name : List.of("Content-Type", "ETag", "Retry-After")) {
      response
          .headers()
          .firstValue(name)
          .ifPresent(value -> call.getResponseHeaders().set(name, value));
    }
    mediaTypes.put(uri, response.headers().firstValue("Content-Type").orElse(""));
    answered.add(new Answered(uri, response.statusCode()));
    try (InputStream body = response.body()) {
      call.sendResponseHeaders(response.statusCode(), response.statusCode() == 304 ? -1 : 0);
      byte[] buffer = new byte[1 << 14];
      for (int count = 0; count >= 0 && response.statusCode() != 304; count = body.read(buffer)) {
        call.getResponseBody().write(buffer, 0, count);
        call.getResponseBody().flush();
      }
    }
  }

  static KeyStore trustStoreOf(ApiServer api) throws IOException, GeneralSecurityException {
    try (InputStream pem = Files.newInputStream(api.authority())) {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      store.setCertificateEntry(
          "server", CertificateFactory.getInstance("X.509").generateCertificate(pem));
      return store;
    }
  }

  static HttpClient clientOf(ApiServer api) throws IOException {
    try {
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(trustStoreOf(api));
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(null, trust.getTrustManagers(), null);
      return HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .sslContext(tls)
          .build();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }
}
