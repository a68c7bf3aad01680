package dev.plimsoll.k8s.internal.client;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.Config;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.net.InetAddressUtils;
import org.apache.hc.core5.net.URIBuilder;

/** The proxy that a server is reached through: {@code http}, {@code https} or {@code socks5}. */
record ProxyServer(HttpHost host, Optional<UsernamePasswordCredentials> credentials) {
  private static final Map<String, Integer> PORTS =
      Map.of("http", 80, "https", 443, "socks5", 1080);

  static Optional<ProxyServer> of(Config config, HttpHost server)
      throws URISyntaxException, UnknownHostException {
    String url =
        server.getSchemeName().equals("https") ? config.getHttpsProxy() : config.getHttpProxy();
    if (url == null || url.isEmpty()) {
      return Optional.empty();
    }
    for (String entry : requireNonNullElse(config.getNoProxy(), new String[0])) {
      if (exempts(entry.strip().toLowerCase(Locale.ROOT), server)) {
        return Optional.empty();
      }
    }
    URIBuilder uri = new URIBuilder(url.contains("://") ? url : "http://" + url);
    Optional<UsernamePasswordCredentials> credentials =
        Optional.ofNullable(config.getProxyUsername())
            .map(user -> user + ":" + requireNonNullElse(config.getProxyPassword(), ""))
            .or(() -> Optional.ofNullable(uri.getUserInfo()))
            .map(login -> (login.contains(":") ? login : login + ":").split(":", 2))
            .map(parts -> new UsernamePasswordCredentials(parts[0], parts[1].toCharArray()));
    return Optional.of(new ProxyServer(hostOf(uri), credentials));
  }

  /** Returns a URL's scheme, host and port, which is the scheme's own if it names none. */
  static HttpHost hostOf(URIBuilder uri) throws URISyntaxException {
    Integer usual = PORTS.get(String.valueOf(uri.getScheme()).toLowerCase(Locale.ROOT));
    if (usual == null || uri.getHost() == null) {
      throw new URISyntaxException("", "it needs a host, after http://, https:// or socks5://");
    }
    return new HttpHost(uri.getScheme(), uri.getHost(), uri.getPort() < 0 ? usual : uri.getPort());
  }

  boolean isSocks() {
    return host.getSchemeName().equals("socks5");
  }

  /** An entry of NO_PROXY is a star, a network, or a domain or address with or without a port. */
  private static boolean exempts(String entry, HttpHost server) throws UnknownHostException {
    String host = server.getHostName().toLowerCase(Locale.ROOT).replaceAll("[\\[\\]]", "");
    if (entry.matches(".+/\\d{1,3}")) {
      int slash = entry.indexOf('/');
      return inNetwork(
          host, entry.substring(0, slash), Integer.parseInt(entry.substring(slash + 1)));
    }
    String domain = entry.replaceFirst("^\\*?\\.", "").replaceAll("[\\[\\]]", "");
    return entry.equals("*")
        || Stream.of(host, host + ":" + server.getPort())
            .anyMatch(name -> name.equals(domain) || name.endsWith("." + domain));
  }

  private static boolean inNetwork(String host, String network, int bits)
      throws UnknownHostException {
    boolean comparable =
        Stream.of(host, network).allMatch(InetAddressUtils::isIPv4)
            || Stream.of(host, network).allMatch(InetAddressUtils::isIPv6);
    if (!comparable) {
      return false;
    }
    byte[] address = InetAddress.getByName(host).getAddress();
    BigInteger difference =
        new BigInteger(1, address)
            .xor(new BigInteger(1, InetAddress.getByName(network).getAddress()));
    return difference.bitLength() <= Byte.SIZE * address.length - bits;
  }
}
