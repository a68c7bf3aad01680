package dev.plimsoll.k8s.internal.client;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.spi.PlimsollException;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.io.Closer;
import org.apache.hc.core5.net.InetAddressUtils;

/** Connects to one API server, through its proxy if it has one. */
final class Dialer {
  private final URI server;
  private final Optional<ProxyServer> proxy;
  private final Optional<SSLSocketFactory> tls;
  private final Optional<String> serverName;
  private final boolean verifiesName;

  Dialer(Credentials.Loaded credentials) {
    Config config = credentials.config();
    serverName = credentials.serverName();
    verifiesName = !config.isTrustCerts() && !config.isDisableHostnameVerification();
    try {
      server = new URI(config.getMasterUrl().replaceFirst("/$", "")).parseServerAuthority();
      proxy = ProxyServer.of(config, server);
      tls =
          server.getScheme().equals("https")
              ? Optional.of(SSLUtils.sslContext(config).getSocketFactory())
              : Optional.empty();
    } catch (URISyntaxException e) {
      // Its message quotes the URL, which may hold a password.
      throw new PlimsollException(
          INVALID_INPUT, "the URL of the server or of its proxy is wrong: " + e.getReason());
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      throw new PlimsollException(
          INVALID_INPUT,
          "cannot use the cluster's certificates or proxy: " + requireNonNullElse(e.getCause(), e),
          e);
    }
  }

  /** Points a request at a path. The server's URL may have a path of its own, as Rancher's has. */
  void address(ClassicHttpRequest request, String path) {
    request.setPath(server.getRawPath() + path);
    request.addHeader(
        "Host", server.getHost() + (server.getPort() < 0 ? "" : ":" + server.getPort()));
  }

  Connection dial(Duration timeout) throws IOException {
    SocketChannel channel =
        proxy.isPresent() ? tunnel(proxy.get(), timeout) : connect(server, timeout);
    try {
      Socket socket = channel.socket();
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(Connection.millis(timeout));
      return new Connection(channel, tls.isPresent() ? secure(socket, tls.get()) : socket);
    } catch (IOException | RuntimeException e) {
      channel.close();
      throw e;
    }
  }

  /** Tries each of the host's addresses. It is a channel, so that an interrupt ends a read. */
  private static SocketChannel connect(URI to, Duration timeout) throws IOException {
    IOException failure = new UnknownHostException(to.getHost());
    for (InetAddress address : InetAddress.getAllByName(to.getHost())) {
      SocketChannel channel = SocketChannel.open();
      try {
        channel
            .socket()
            .connect(new InetSocketAddress(address, port(to)), Connection.millis(timeout));
        return channel;
      } catch (IOException e) {
        channel.close();
        failure = e;
      }
    }
    throw failure;
  }

  private SocketChannel tunnel(ProxyServer through, Duration timeout) throws IOException {
    String target = server.getHost() + ":" + port(server);
    ClassicHttpRequest connect = new BasicClassicHttpRequest("CONNECT", (String) null);
    connect.setPath(target);
    connect.addHeader("Host", target);
    through.authorization().ifPresent(value -> connect.addHeader("Proxy-Authorization", value));
    SocketChannel channel = null;
    try {
      channel = connect(through.uri(), timeout);
      Connection toProxy = new Connection(channel, channel.socket());
      toProxy.send(connect);
      int status = toProxy.receive(timeout).getCode();
      if (status != HttpURLConnection.HTTP_OK) {
        throw new IOException("HTTP " + status);
      }
      return channel;
    } catch (IOException e) {
      Closer.closeQuietly(channel);
      throw new IOException("the proxy " + through + " gave no tunnel: " + e.getMessage(), e);
    }
  }

  private Socket secure(Socket plain, SSLSocketFactory factory) throws IOException {
    String name = serverName.orElse(server.getHost());
    SSLSocket socket = (SSLSocket) factory.createSocket(plain, name, port(server), true);
    SSLParameters parameters = socket.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm(verifiesName ? "HTTPS" : null);
    // By itself the JDK sends no name that lacks a dot, such as `kubernetes`.
    serverName
        .filter(given -> !InetAddressUtils.isIPv4(given) && !InetAddressUtils.isIPv6(given))
        .ifPresent(given -> parameters.setServerNames(List.of(new SNIHostName(given))));
    socket.setSSLParameters(parameters);
    socket.startHandshake();
    return socket;
  }

  private static int port(URI uri) {
    return uri.getPort() >= 0 ? uri.getPort() : uri.getScheme().equals("https") ? 443 : 80;
  }
}
