package dev.plimsoll.formats.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.spi.lister.Projection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.dataformat.cbor.CBORFactory;

/** Reads the wanted parts of JSON or CBOR as plain maps and lists, and skips the rest. */
public final class TreeReader {
  /** Past this, a value is skipped and reads as malformed. No field in use is a tenth as deep. */
  public static final int DEEPEST = 200;

  // The API server takes 10,000 levels, and what it takes we must be able to skip.
  private static final StreamReadConstraints LIMITS =
      StreamReadConstraints.builder().maxNestingDepth(10_100).maxNameLength(1 << 22).build();

  /** Makes parsers whose errors do not quote their input's surroundings. */
  public static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(LIMITS)
          .disable(StreamReadFeature.INCLUDE_SOURCE_IN_LOCATION)
          .build();

  /** The tag by which CBOR describes itself, and with which Kubernetes begins it. */
  private static final byte[] CBOR_MAGIC = {(byte) 0xd9, (byte) 0xd9, (byte) 0xf7};

  /** Few clusters store CBOR, so its classes are loaded when it is first met. */
  private static final class Cbor {
    static final TokenStreamFactory FACTORY = create();

    private static TokenStreamFactory create() {
      return CBORFactory.builder().streamReadConstraints(LIMITS).build();
    }
  }

  private final JsonParser parser;
  private final Audience audience;

  private TreeReader(JsonParser parser, Audience audience) {
    this.parser = parser;
    this.audience = audience;
  }

  /** Reads the value that starts at the parser's current token. */
  public static @Nullable Object read(JsonParser parser, Projection fields, Audience audience) {
    return new TreeReader(parser, audience).read(fields, 0);
  }

  /** Reads a document of JSON or CBOR that must be an object. */
  static Map<String, @Nullable Object> readObject(Bytes document, Projection fields)
      throws IOException {
    try (JsonParser parser = openObject(document)) {
      return new TreeReader(parser, Audience.STORAGE).readObject(fields, 0);
    }
  }

  /** Returns a parser of JSON or CBOR that stands at the start of an object. */
  static JsonParser openObject(Bytes document) throws IOException {
    JsonParser parser = open(document);
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      parser.close();
      throw new IOException("a document is not an object");
    }
    return parser;
  }

  /** Returns a parser of JSON or CBOR that stands at the first token. */
  static JsonParser open(Bytes document) {
    JsonParser parser = document.parser(document.startsWith(CBOR_MAGIC) ? Cbor.FACTORY : JSON);
    parser.nextToken();
    return parser;
  }

  /** Moves past the current value, and returns the offset of the byte that follows it. */
  static long skipValue(JsonParser parser) {
    parser.skipChildren();
    parser.finishToken();
    return parser.currentLocation().getByteOffset();
  }

  private @Nullable Object read(Projection fields, int depth) {
    if (depth > DEEPEST) {
      parser.skipChildren();
      return "(nested too deeply)";
    }
    return switch (parser.currentToken()) {
      case START_OBJECT -> readObject(fields, depth);
      case START_ARRAY -> readArray(fields, depth);
      case VALUE_NUMBER_INT -> parser.getNumberValue();
      case VALUE_NUMBER_FLOAT -> parser.getDecimalValue();
      case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
      // Kubernetes writes text as CBOR's byte strings.
      case VALUE_EMBEDDED_OBJECT ->
          parser.getEmbeddedObject() instanceof byte[] text ? new String(text, UTF_8) : null;
      case VALUE_NULL -> null;
      default -> parser.getString();
    };
  }

  private Map<String, @Nullable Object> readObject(Projection fields, int depth) {
    Map<String, @Nullable Object> object = new JsonObject<>();
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      Projection wanted = fields.member(name);
      parser.nextToken();
      if (wanted == null || audience.skips(name, depth)) {
        parser.skipChildren();
      } else {
        object.put(name, read(wanted, depth + 1));
      }
    }
    return object;
  }

  private List<@Nullable Object> readArray(Projection fields, int depth) {
    List<@Nullable Object> array = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      array.add(read(fields, depth + 1));
    }
    return array;
  }
}
