package dev.plimsoll.formats.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.protobuf.CodedInputStream;
import dev.plimsoll.spi.lister.Projection;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDateTime;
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

  private static final long YEAR_10000 = 253_402_300_800L;
  private static final byte[] BLANK_TIME = "0000-00-00T00:00:00Z".getBytes(ISO_8859_1);

  private Scalars() {}

  /** Returns the reader of a type, or null if it is a message that JSON shows field by field. */
  static @Nullable ValueReader readerOf(String type, Projection wanted) {
    return switch (type) {
      case "string" -> CodedInputStream::readString;
      case "bool" -> CodedInputStream::readBool;
      case "int32", "int64" -> in -> number(in.readInt64());
      case "bytes" -> in -> Base64.getEncoder().encodeToString(in.readByteArray());
      case "resource.Quantity" -> onlyField(type, "string", CodedInputStream::readString);
      case "meta.v1.Time" -> onlyField(type, "seconds", in -> time(in.readInt64()));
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

  /** Spells it as {@link Instant#toString} does, in a tenth of the time. A pod has a dozen. */
  static String time(long seconds) {
    if (seconds < 0 || seconds >= YEAR_10000) {
      return Instant.ofEpochSecond(seconds).toString();
    }
    LocalDateTime time = LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC);
    byte[] text = BLANK_TIME.clone();
    int[] pairs = {
      time.getYear() / 100,
      time.getYear() % 100,
      time.getMonthValue(),
      time.getDayOfMonth(),
      time.getHour(),
      time.getMinute(),
      time.getSecond()
    };
    for (int i = 0; i < pairs.length; i++) {
      int at = i == 0 ? 0 : 3 * i - 1;
      text[at] = (byte) ('0' + pairs[i] / 10);
      text[at + 1] = (byte) ('0' + pairs[i] % 10);
    }
    return new String(text, ISO_8859_1);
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
