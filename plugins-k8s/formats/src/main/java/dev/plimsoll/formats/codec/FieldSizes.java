package dev.plimsoll.formats.codec;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import dev.plimsoll.spi.storage.StoredValue;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ObjIntConsumer;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Works out {@link StoredValue#fieldBytes}. A field's bytes include its name or its tag. */
final class FieldSizes {
  private static final String METADATA = "metadata";
  private static final Set<String> COUNTED_APART = Set.of("managedFields", "annotations", "labels");

  private final Map<String, Integer> sizes = new TreeMap<>();

  private FieldSizes() {}

  /** A field that the schema lacks is named by its number, as in {@code #42}. */
  static Map<String, Integer> ofProtobuf(Schema.Message type, Bytes message) throws IOException {
    FieldSizes sizes = new FieldSizes();
    measure(type, message, sizes::add);
    Schema.Field metadata = Schema.message(Schema.ANY_OBJECT).field(METADATA);
    if (type.fields().contains(metadata)) {
      measure(
          Schema.message(metadata.type()), message.field(metadata.tag()), sizes::moveOutOfMetadata);
    }
    return sizes.sizes;
  }

  /** Measures JSON or CBOR. */
  static Map<String, Integer> ofDocument(Bytes document) throws IOException {
    FieldSizes sizes = new FieldSizes();
    try (JsonParser parser = TreeReader.openObject(document)) {
      long start = parser.currentLocation().getByteOffset();
      for (String name = parser.nextName(); name != null; name = parser.nextName()) {
        if (parser.nextToken() == JsonToken.START_OBJECT && name.equals(METADATA)) {
          sizes.measureMetadata(parser);
        }
        long end = TreeReader.skipValue(parser);
        sizes.add(name, (int) (end - start));
        start = end;
      }
    }
    return sizes.sizes;
  }

  private void measureMetadata(JsonParser parser) {
    long start = parser.currentLocation().getByteOffset();
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      parser.nextToken();
      long end = TreeReader.skipValue(parser);
      moveOutOfMetadata(name, (int) (end - start));
      start = end;
    }
  }

  private static void measure(Schema.Message type, Bytes message, ObjIntConsumer<String> sizes)
      throws IOException {
    CodedInputStream in = message.protobuf();
    int start = 0;
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      in.skipField(tag);
      sizes.accept(nameOf(type, WireFormat.getTagFieldNumber(tag)), in.getTotalBytesRead() - start);
      start = in.getTotalBytesRead();
    }
  }

  private static String nameOf(Schema.Message type, int number) {
    for (Schema.Field field : type.fields()) {
      if (field.number() == number) {
        return field.name();
      }
    }
    return "#" + number;
  }

  private void moveOutOfMetadata(String name, int bytes) {
    if (COUNTED_APART.contains(name)) {
      add(METADATA + "." + name, bytes);
      add(METADATA, -bytes);
    }
  }

  private void add(String name, int bytes) {
    sizes.merge(name, bytes, Integer::sum);
  }
}
