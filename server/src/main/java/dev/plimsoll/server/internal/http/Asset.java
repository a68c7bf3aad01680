package dev.plimsoll.server.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.stream.Stream;

/** A file of the page. Only these can be asked for. */
enum Asset {
  PAGE("/", "index.html", "text/html"),
  STYLE("/page.css", "page.css", "text/css"),
  LAYOUT(
      "/d3-hierarchy.js",
      "/META-INF/resources/webjars/d3-hierarchy/3.1.2/dist/d3-hierarchy.min.js",
      "text/javascript"),
  ELEMENTS("/elements.js", "elements.js", "text/javascript"),
  STORAGE("/storage.js", "storage.js", "text/javascript"),
  NODES("/nodes.js", "nodes.js", "text/javascript"),
  VPA("/vpa.js", "vpa.js", "text/javascript"),
  TABLES("/tables.js", "tables.js", "text/javascript"),
  MAIN("/main.js", "main.js", "text/javascript");

  private final String path;
  private final String resource;
  private final String type;

  Asset(String path, String resource, String type) {
    this.path = path;
    this.resource = resource;
    this.type = type;
  }

  static Optional<Asset> at(String path) {
    return Stream.of(values()).filter(asset -> asset.path.equals(path)).findFirst();
  }

  /** Returns how the page refers to it. */
  String link() {
    return path.substring(1);
  }

  String type() {
    return type;
  }

  String text() {
    try (InputStream in = requireNonNull(Asset.class.getResourceAsStream(resource), resource)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
