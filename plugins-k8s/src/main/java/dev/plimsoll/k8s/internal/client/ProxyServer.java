package dev.plimsoll.k8s.internal.client;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.utils.HttpClientUtils;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hc.core5.net.InetAddressUtils;

/** The HTTP proxy that a server is reached through. */
record ProxyServer(URI uri, Optional<String> authorization) {
  static Optional<ProxyServer> of(Config config, URI server)
      throws URISyntaxException, UnknownHostException {
    String url =
        server.getScheme().equals("https") ? config.getHttpsProxy() : config.getHttpProxy();
    if (url == null) {
      return Optional.empty();
    }
    for (String entry : requireNonNullElse(config.getNoProxy(), new String[0])) {
      if (exempts(entry.strip().toLowerCase(Locale.ROOT), server)) {
        return Optional.empty();
      }
    }
    URI uri = new URI(url.contains("://") ? url : "http://" + url).parseServerAuthority();
    if (!uri.getScheme().equals("http")) {
      throw new URISyntaxException(url, "a proxy must be http, not " + uri.getScheme());
    }
    Optional<String> login =
        Optional.ofNullable(config.getProxyUsername())
            .map(user -> user + ":" + requireNonNullElse(config.getProxyPassword(), ""))
            .or(() -> Optional.ofNullable(uri.getUserInfo()));
    return Optional.of(new ProxyServer(uri, login.map(HttpClientUtils::basicCredentials)));
  }

  /** An entry of NO_PROXY is a star, a network, or a domain or address with or without a port. */
  private static boolean exempts(String entry, URI server) throws UnknownHostException {
    String host = server.getHost().toLowerCase(Locale.ROOT).replaceAll("[\\[\\]]", "");
    if (entry.matches(".+/\\d{1,3}")) {
      int slash = entry.indexOf('/');
      return inNetwork(
          host, entry.substring(0, slash), Integer.parseInt(entry.substring(slash + 1)));
    }
    String domain = entry.replaceFirst("^\\*?\\.", "").replaceAll("[\\[\\]]", "");
    return entry.equals("*")
        || Stream.of(host, host + ":" + (server.getPort() < 0 ? 443 : server.getPort()))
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

  /** Leaves out the login. */
  @Override
  public String toString() {
    return uri.getHost();
  }
}
