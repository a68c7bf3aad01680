package dev.plimsoll.reports.internal.output;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/**
 * Writes a tree of maps, lists and scalars. That is all that a result is, so this does without
 * Jackson's data binding, which takes longer to start than most results take to write.
 */
public final class Document {
  /** Something that a table shows as its text, and a document as an object. */
  public interface Part {
    Fields fields();
  }

  private Document() {}

  static void write(@Nullable Object value, JsonGenerator out) {
    if (value == null) {
      out.writeNull();
    } else if (value instanceof String text) {
      out.writeString(text);
    } else if (value instanceof Number number) {
      write(number, out);
    } else if (value instanceof Boolean flag) {
      out.writeBoolean(flag);
    } else if (value instanceof Part part) {
      write(part.fields(), out);
    } else if (value instanceof Fields fields) {
      write(fields.values(), out);
    } else if (value instanceof Map<?, ?> members) {
      out.writeStartObject();
      members.forEach((name, member) -> write(member, out.writeName((String) name)));
      out.writeEndObject();
    } else if (value instanceof Iterable<?> elements) {
      out.writeStartArray();
      elements.forEach(element -> write(element, out));
      out.writeEndArray();
    } else {
      throw new IllegalArgumentException("a document cannot hold a " + value.getClass());
    }
  }

  private static void write(Number number, JsonGenerator out) {
    if (number instanceof Long || number instanceof Integer) {
      out.writeNumber(number.longValue());
    } else if (number instanceof BigInteger whole) {
      out.writeNumber(whole);
    } else if (number instanceof BigDecimal exact) {
      out.writeNumber(exact);
    } else {
      // JSON has no NaN, so that is written as a string.
      out.writeNumber(number.doubleValue());
    }
  }
}
