package dev.plimsoll.formats.codec;

import com.google.protobuf.CodedInputStream;
import dev.plimsoll.spi.lister.Projection;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;

/** Reads protobuf's scalars, and the messages that Kubernetes gives a JSON form of their own. */
final class Scalars {
  private static final DateTimeFormatter MICROSECONDS =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private Scalars() {}

  /** Returns the reader of a type, or null if it is a message that JSON shows field by field. */
  static @Nullable ValueReader readerOf(String type, Projection wanted) {
    return switch (type) {
      case "string" -> CodedInputStream::readString;
      case "bool" -> CodedInputStream::readBool;
      case "int32", "int64" -> in -> number(in.readInt64());
      case "bytes" -> in -> Base64.getEncoder().encodeToString(in.readByteArray());
      case "resource.Quantity" -> onlyField(type, "string", CodedInputStream::readString);
      case "meta.v1.Time" ->
          onlyField(type, "seconds", in -> Instant.ofEpochSecond(in.readInt64()).toString());
      case "meta.v1.FieldsV1" -> onlyField(type, "Raw", in -> document(in, wanted));
      case "runtime.RawExtension" -> onlyField(type, "raw", in -> document(in, wanted));
      case "meta.v1.MicroTime" -> fromFields(type, Scalars::microTime);
      case "intstr.IntOrString" -> fromFields(type, Scalars::intOrString);
      default ->
          type.endsWith(".ExtraValue")
              ? fromFields(type, fields -> fields.getOrDefault("items", List.of()))
              : null;
    };
  }

  /** Returns whether Go's {@code omitempty} would leave the value out. */
  static boolean isZero(Object value) {
    return value instanceof String text ? text.isEmpty() : value.equals(0) || value.equals(false);
  }

  /** Gives the class that a JSON parser would, so that the two decoders' results are equal. */
  static Object number(long value) {
    if (value == (int) value) {
      return (int) value;
    }
    return value;
  }

  private static @Nullable Object document(CodedInputStream in, Projection wanted)
      throws IOException {
    try (JsonParser parser = TreeReader.open(Bytes.of(in.readByteArray()))) {
      return parser.hasCurrentToken() ? TreeReader.read(parser, wanted, Audience.STORAGE) : null;
    }
  }

  private static @Nullable Object microTime(Map<String, Object> fields) {
    return fields.get("seconds") instanceof Number seconds
            && fields.get("nanos") instanceof Number nanos
        ? MICROSECONDS.format(Instant.ofEpochSecond(seconds.longValue(), nanos.longValue()))
        : null;
  }

  private static Object intOrString(Map<String, Object> fields) {
    return isZero(fields.getOrDefault("type", 0))
        ? fields.getOrDefault("intVal", 0)
        : fields.getOrDefault("strVal", "");
  }

  private static ValueReader fromFields(
      String type, Function<Map<String, Object>, @Nullable Object> form) {
    MessageReader fields = MessageReader.of(Schema.message(type), Projection.ALL, Audience.STORAGE);
    return in -> form.apply(fields.read(in));
  }

  /** Times and quantities are many, so they are read without a map. */
  private static ValueReader onlyField(String type, String name, ValueReader field) {
    int wanted = Schema.message(type).field(name).tag();
    return in -> {
      int outer = in.pushLimit(in.readRawVarint32());
      Object value = null;
      for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
        if (tag == wanted) {
          value = field.read(in);
        } else {
          in.skipField(tag);
        }
      }
      in.popLimit(outer);
      return value;
    };
  }
}
