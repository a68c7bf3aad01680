package dev.plimsoll.render;

import dev.plimsoll.spi.ClusterRef;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.resolver.Reason;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/**
 * The tree of values that a result is. It is written without Jackson's data binding, which takes
 * longer to start than most results take to write.
 */
public final class Document {
  private Document() {}

  /**
   * Returns a result's whole document: how whole it is, its sources and cluster, and its own
   * fields.
   */
  public static Fields of(Result result) {
    return new Fields()
        .put("complete", result.isComplete())
        .put("sources", result.sources().stream().map(Document::of).toList())
        .put("cluster", of(result.cluster()))
        .putAll(result.fields());
  }

  public static Fields of(ClusterRef cluster) {
    return new Fields().put("context", cluster.context()).put("server", cluster.server());
  }

  public static Fields of(SourceStatus source) {
    return new Fields()
        .put("name", source.name())
        .put("state", source.state())
        .put("message", Fields.unlessEmpty(source.message()));
  }

  static void write(@Nullable Object tree, JsonGenerator out) {
    Object value = Fields.unwrap(tree);
    if (value == null) {
      out.writeNull();
    } else if (value instanceof String text) {
      out.writeString(text);
    } else if (value instanceof Number number) {
      write(number, out);
    } else if (value instanceof Boolean flag) {
      out.writeBoolean(flag);
    } else if (value instanceof Fields fields) {
      write(fields.asMap(), out);
    } else if (value instanceof ObjectRef ref) {
      write(Fields.of(ref), out);
    } else if (value instanceof Reason reason) {
      write(Fields.of(reason), out);
    } else if (value instanceof Map<?, ?> members) {
      out.writeStartObject();
      members.forEach((name, member) -> write(member, out.writeName(String.valueOf(name))));
      out.writeEndObject();
    } else if (value instanceof Iterable<?> elements && !(value instanceof Path)) {
      out.writeStartArray();
      elements.forEach(element -> write(element, out));
      out.writeEndArray();
    } else {
      out.writeString(Unit.TEXT.format(value));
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
