package dev.plimsoll.k8s.internal.client;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.spi.PlimsollException;
import io.fabric8.kubernetes.client.Config;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.apache.hc.client5.http.ContextBuilder;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.config.TlsConfig;
import org.apache.hc.client5.http.impl.DefaultHttpRequestRetryStrategy;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManager;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.io.SocketConfig;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.net.URIAuthority;
import org.apache.hc.core5.net.URIBuilder;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** Apache HttpClient, set up for one server and its proxy. Thread-safe. */
final class ConnectionPool implements AutoCloseable {
  /** A connection that died in silence while it was idle must not hold up a retry. */
  private static final TimeValue LONGEST_IDLE = TimeValue.ofSeconds(2);

  /** Short enough that a host's next address is tried before a request times out. */
  private static final Timeout CONNECT_TIMEOUT = Timeout.ofSeconds(10);

  private final HttpHost server;
  private final URIAuthority authority;
  private final String basePath;
  private final Optional<ProxyServer> proxy;
  private final PoolingHttpClientConnectionManager connections;
  private final CloseableHttpClient client;

  ConnectionPool(Config config, Duration timeout) {
    try {
      URI url = new URI(config.getMasterUrl());
      URIBuilder parts = new URIBuilder(url);
      server = ProxyServer.hostOf(parts);
      authority = new URIAuthority(parts.getHost(), parts.getPort());
      basePath = requireNonNullElse(url.getRawPath(), "").replaceFirst("/+$", "");
      proxy = ProxyServer.of(config, server);
    } catch (URISyntaxException | UnknownHostException | IllegalArgumentException e) {
      // The exception quotes the URL, which may hold a password.
      throw new PlimsollException(
          INVALID_INPUT,
          "the URL of the server or of its proxy is wrong"
              + (e instanceof URISyntaxException syntax ? ": " + syntax.getReason() : ""));
    }
    connections = connections(timeout);
    client =
        HttpClients.custom()
            .setConnectionManager(connections)
            .setProxy(httpProxy().map(ProxyServer::host).orElse(null))
            .setUserAgent("plimsoll")
            .setRetryStrategy(new RetryOnceIfClosed())
            .disableRedirectHandling()
            .disableCookieManagement()
            .disableContentCompression()
            .build();
  }

  private PoolingHttpClientConnectionManager connections(Duration timeout) {
    PoolingHttpClientConnectionManagerBuilder builder =
        PoolingHttpClientConnectionManagerBuilder.create()
            .setConnectionFactory(unbound -> new UnloggedConnection())
            .setTlsSocketStrategy(
                (socket, host, port, attachment, context) -> secure(socket, host, port, context))
            .setMaxConnTotal(Integer.MAX_VALUE)
            .setMaxConnPerRoute(Integer.MAX_VALUE)
            .setDefaultTlsConfig(
                TlsConfig.custom()
                    .setHandshakeTimeout(Timeout.ofMilliseconds(timeout.toMillis()))
                    .build())
            .setDefaultConnectionConfig(
                ConnectionConfig.custom().setConnectTimeout(CONNECT_TIMEOUT).build());
    proxy
        .filter(ProxyServer::isSocks)
        .map(socks -> new InetSocketAddress(socks.host().getHostName(), socks.host().getPort()))
        .ifPresent(
            socks ->
                builder
                    .setDefaultSocketConfig(
                        SocketConfig.custom().setSocksProxyAddress(socks).build())
                    .setDnsResolver(new LeaveToProxy()));
    return builder.build();
  }

  private Optional<ProxyServer> httpProxy() {
    return proxy.filter(any -> !any.isSocks());
  }

  private SSLSocket secure(Socket socket, String host, int port, HttpContext context)
      throws IOException {
    Tls tls = (Tls) HttpClientContext.cast(context).getUserToken();
    boolean isProxy =
        httpProxy()
            .filter(through -> through.host().equals(new HttpHost("https", host, port)))
            .isPresent();
    return isProxy ? tls.to(socket, host, port) : tls.toServer(socket, host, port);
  }

  /** The server's URL may have a path of its own, as Rancher's has. */
  String basePath() {
    return basePath;
  }

  /**
   * Returns once the headers have come. Only a connection that was made with the same {@code tls}
   * is used again, so none goes on presenting a certificate that has been replaced.
   */
  ClassicHttpResponse execute(HttpUriRequestBase request, Tls tls, Duration silence)
      throws IOException {
    connections.closeIdle(LONGEST_IDLE);
    request.setScheme(server.getSchemeName());
    request.setAuthority(authority);
    ContextBuilder builder = ContextBuilder.create();
    httpProxy()
        .ifPresent(
            through ->
                through
                    .credentials()
                    .ifPresent(login -> builder.preemptiveBasicAuth(through.host(), login)));
    HttpClientContext context = builder.build();
    context.setUserToken(tls);
    context.setRequestConfig(
        RequestConfig.custom()
            .setResponseTimeout(Timeout.ofMilliseconds(silence.toMillis()))
            .setProtocolUpgradeEnabled(false)
            .build());
    ClassicHttpResponse response;
    try {
      response = client.executeOpen(server, request, context);
    } catch (IOException e) {
      boolean atProxy =
          proxy.isPresent() && context.getRequest() == null && !(e instanceof SSLException);
      throw atProxy ? noTunnel(e.getMessage()) : e;
    }
    if (context.getRequest() == null) {
      // The request was never sent, so this is the proxy's answer and not the server's.
      throw noTunnel("HTTP " + response.getCode());
    }
    return response;
  }

  private IOException noTunnel(@Nullable String why) {
    return new IOException(
        "the proxy " + proxy.orElseThrow().host().getHostName() + " gave no tunnel: " + why);
  }

  @Override
  public void close() {
    client.close(CloseMode.IMMEDIATE);
  }

  /** The server may close an idle connection just as it is used. Statuses are for ApiClient. */
  private static final class RetryOnceIfClosed extends DefaultHttpRequestRetryStrategy {
    RetryOnceIfClosed() {
      super(
          1,
          TimeValue.ZERO_MILLISECONDS,
          List.of(InterruptedIOException.class, UnknownHostException.class, ConnectException.class),
          List.of());
    }
  }

  /** A cluster behind a SOCKS proxy often has a name that only the proxy can resolve. */
  private static final class LeaveToProxy extends SystemDefaultDnsResolver {
    @Override
    public List<InetSocketAddress> resolve(String host, int port) {
      return List.of(InetSocketAddress.createUnresolved(host, port));
    }
  }
}
