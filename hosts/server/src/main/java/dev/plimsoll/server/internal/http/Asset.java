package dev.plimsoll.server.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** A file of the page: one of its own, or a library from a WebJar. */
record Asset(String name, String text) {
  private static final String OWN = "/dev/plimsoll/server/internal/page/";
  private static final String WEBJARS = "/META-INF/resources/webjars/";
  private static final Pattern NAME = Pattern.compile("[a-z][a-z0-9-]*\\.(html|css|js)");
  private static final Map<String, String> LIBRARIES =
      Map.of(
          "d3-hierarchy.js", WEBJARS + "d3-hierarchy/3.1.2/dist/d3-hierarchy.min.js",
          "preact.js", WEBJARS + "preact/10.26.4/dist/preact.umd.js",
          "preact-hooks.js", WEBJARS + "preact/10.26.4/hooks/dist/hooks.umd.js");

  static Optional<Asset> at(String path) {
    return named(path.equals("/") ? "index.html" : path.substring(1));
  }

  static Optional<Asset> named(String name) {
    if (!NAME.matcher(name).matches()) {
      return Optional.empty();
    }
    try (InputStream in =
        Asset.class.getResourceAsStream(LIBRARIES.getOrDefault(name, OWN + name))) {
      return in == null
          ? Optional.empty()
          : Optional.of(new Asset(name, new String(in.readAllBytes(), UTF_8)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String type() {
    return name.endsWith(".js")
        ? "text/javascript"
        : "text/" + name.substring(name.indexOf('.') + 1);
  }
}
