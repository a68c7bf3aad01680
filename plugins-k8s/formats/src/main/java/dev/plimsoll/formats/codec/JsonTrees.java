package dev.plimsoll.formats.codec;

import dev.plimsoll.spi.lister.Projection;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;

/** Reads the wanted parts of a stream of JSON as plain maps and lists, as listers keep them. */
public final class JsonTrees {
  private JsonTrees() {}

  public static JsonParser parser(InputStream in) {
    return TreeReader.JSON.createParser(ObjectReadContext.empty(), in);
  }

  /** Reads the value that starts at the parser's current token. */
  public static @Nullable Object read(JsonParser parser, Projection fields) {
    return TreeReader.read(parser, fields, Audience.LISTER);
  }
}
