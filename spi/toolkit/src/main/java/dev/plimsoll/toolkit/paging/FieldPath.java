package dev.plimsoll.server.internal.page;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Fields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The way to a value within a row. Commas part its steps, since a resource's name has dots. */
record FieldPath(List<String> steps) {
  static FieldPath parse(String text) {
    return new FieldPath(Splitter.on(',').splitToList(text));
  }

  @Nullable Object in(Object row) {
    Object value = row;
    for (String step : steps) {
      value = member(value, step);
    }
    return value;
  }

  static @Nullable Object member(@Nullable Object value, String name) {
    if (value instanceof Fields fields) {
      return fields.asMap().get(name);
    }
    if (value instanceof ObjectRef ref) {
      return member(Fields.of(ref), name);
    }
    if (value instanceof List<?> elements) {
      Integer index = Ints.tryParse(name);
      return index == null || index < 0 || index >= elements.size() ? null : elements.get(index);
    }
    return null;
  }
}
