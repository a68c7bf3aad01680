package dev.plimsoll.server.internal.http;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static dev.plimsoll.spi.PlimsollException.Code.INVALID_SETTINGS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.net.InetAddresses;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.toolkit.FileErrors;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.eclipse.jetty.server.Request;

/** Who may see the page and the API: the Host header is checked, and the token if there is one. */
public final class Gate {
  private final Optional<byte[]> token;
  private final Set<String> hosts;

  private Gate(Optional<byte[]> token, Set<String> hosts) {
    this.token = token;
    this.hosts = Set.copyOf(hosts);
  }

  public static Gate of(
      Optional<InetSocketAddress> address, Optional<Path> tokenFile, Set<String> hosts) {
    if (tokenFile.isEmpty()
        && address
            .filter(bound -> bound.isUnresolved() || !bound.getAddress().isLoopbackAddress())
            .isPresent()) {
      throw new PlimsollException(
          INVALID_SETTINGS, "off loopback, the page and the API need a token (--token-file)");
    }
    return new Gate(tokenFile.map(Gate::read), hosts);
  }

  private static byte[] read(Path file) {
    try {
      String token = Files.readString(file).replace("\uFEFF", "").strip();
      if (!token.matches("\\p{Graph}+")) {
        throw new PlimsollException(
            INVALID_INPUT, file + " must hold one token, in ASCII and without spaces");
      }
      return token.getBytes(UTF_8);
    } catch (IOException e) {
      throw FileErrors.cannotRead(file.toString(), e);
    }
  }

  public Route around(Route route) {
    return request -> {
      if (!isOurs(header(request, "Host"))) {
        return Reply.text(403, "that Host is not allowed; see --http-allowed-host");
      }
      if (token.isPresent()
          && !MessageDigest.isEqual(token.get(), offered(header(request, "Authorization")))) {
        return Reply.text(401, "give the token, as a bearer token or as a password")
            .with("WWW-Authenticate", challenge(request));
      }
      return route.answer(request);
    };
  }

  /**
   * A browser holds a script's request while it asks for a password, so the page would not learn
   * why.
   */
  private static String challenge(Request request) {
    return request.getHeaders().contains("X-Requested-With")
        ? "Bearer"
        : "Basic realm=\"Plimsoll: the token is the password\"";
  }

  /**
   * A hostile site can point its own name at this server, so only addresses and known names pass.
   */
  private boolean isOurs(String header) {
    String host = header.replaceFirst(":\\d+$", "").toLowerCase(Locale.ROOT);
    return host.equals("localhost") || InetAddresses.isUriInetAddress(host) || hosts.contains(host);
  }

  private static String header(Request request, String name) {
    return requireNonNullElse(request.getHeaders().get(name), "");
  }

  private static byte[] offered(String header) {
    String credentials = header.substring(header.indexOf(' ') + 1);
    if (!header.regionMatches(true, 0, "Basic ", 0, 6)) {
      return credentials.getBytes(UTF_8);
    }
    try {
      String pair = new String(Base64.getDecoder().decode(credentials), UTF_8);
      return pair.substring(pair.indexOf(':') + 1).getBytes(UTF_8);
    } catch (IllegalArgumentException e) {
      return new byte[0];
    }
  }
}
