package dev.plimsoll.k8s.internal;

import dev.plimsoll.spi.lister.Projection;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;

/** Reads the wanted parts of a stream of JSON as plain maps and lists, and skips the rest. */
public final class JsonTrees {
  /** Past this, a value is skipped and reads as malformed. No field in use is a tenth as deep. */
  public static final int DEEPEST = 200;

  // The API server takes 10,000 levels, and what it takes we must be able to skip.
  public static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(10_100)
                  .maxNameLength(1 << 22)
                  .build())
          .disable(StreamReadFeature.INCLUDE_SOURCE_IN_LOCATION)
          .build();

  private JsonTrees() {}

  public static JsonParser parser(InputStream in) {
    return FACTORY.createParser(ObjectReadContext.empty(), in);
  }

  /** Reads the value that starts at the parser's current token. */
  public static @Nullable Object read(JsonParser parser, Projection fields) {
    return read(parser, fields, 0);
  }

  private static @Nullable Object read(JsonParser parser, Projection fields, int depth) {
    if (depth > DEEPEST) {
      parser.skipChildren();
      return "(nested too deeply)";
    }
    return switch (parser.currentToken()) {
      case START_OBJECT -> readObject(parser, fields, depth);
      case START_ARRAY -> readArray(parser, fields, depth);
      case VALUE_NUMBER_INT -> parser.getNumberValue();
      case VALUE_NUMBER_FLOAT -> parser.getDecimalValue();
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      case VALUE_NULL -> null;
      default -> parser.getString();
    };
  }

  private static Map<String, @Nullable Object> readObject(
      JsonParser parser, Projection fields, int depth) {
    Map<String, @Nullable Object> object = new HashMap<>();
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      Projection wanted = fields.member(name);
      parser.nextToken();
      if (wanted == null || isBulk(name, depth)) {
        parser.skipChildren();
      } else {
        object.put(name, read(parser, wanted, depth + 1));
      }
    }
    return object;
  }

  /** Half of a typical object, and of use only to the server. */
  public static boolean isBulk(String name, int depth) {
    return depth <= 1 && name.equals("managedFields");
  }

  private static List<@Nullable Object> readArray(JsonParser parser, Projection fields, int depth) {
    List<@Nullable Object> array = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      array.add(read(parser, fields, depth + 1));
    }
    return array;
  }
}
