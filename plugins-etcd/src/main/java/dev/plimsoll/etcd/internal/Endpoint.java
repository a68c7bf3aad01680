package dev.plimsoll.etcd.internal;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The address of a member.
 *
 * @param scheme {@code http}, {@code https}, or empty until it is known whether TLS is configured
 */
public record Endpoint(String scheme, String host, int port) {
  private static final int DEFAULT_PORT = 2379;
  // java.net.URI is not used, because it refuses the underscores that container names have.
  private static final Pattern SYNTAX =
      Pattern.compile(
          "(?:(https?)://)?([\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?/?",
          Pattern.CASE_INSENSITIVE);

  static List<Endpoint> parseAll(String text) {
    List<Endpoint> endpoints =
        Pattern.compile("[,\\s]+")
            .splitAsStream(text)
            .filter(part -> !part.isEmpty())
            .map(Endpoint::parse)
            .distinct()
            .toList();
    if (endpoints.isEmpty()) {
      throw new IllegalArgumentException("names no member");
    }
    return endpoints;
  }

  /** Parses an address with or without a scheme and a port. */
  public static Endpoint parse(String text) {
    if (text.contains("@")) {
      throw new IllegalArgumentException("credentials go in etcd.user, not in an address");
    }
    Matcher parts = SYNTAX.matcher(text);
    int port =
        !parts.matches()
            ? 0
            : parts.group(3) == null ? DEFAULT_PORT : Integer.parseInt(parts.group(3));
    if (port < 1 || port > 65_535) {
      throw new IllegalArgumentException(
          '"' + text + "\" is not a TCP address such as https://host:2379 or host:2379");
    }
    return new Endpoint(
        requireNonNullElse(parts.group(1), "").toLowerCase(Locale.ROOT), parts.group(2), port);
  }

  public Endpoint withDefaultScheme(boolean tls) {
    return scheme.isEmpty() ? new Endpoint(tls ? "https" : "http", host, port) : this;
  }

  public boolean tls() {
    return scheme.equals("https");
  }

  @Override
  public String toString() {
    return (scheme.isEmpty() ? "" : scheme + "://") + host + ":" + port;
  }
}
