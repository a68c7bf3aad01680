package dev.plimsoll.toolkit.paging;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.report.Fields;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The way to a value within a row. Commas part its steps, since a resource's name has dots. */
public record FieldPath(List<String> steps) {
  static FieldPath parse(String text) {
    return new FieldPath(List.of(text.split(",", -1)));
  }

  @Nullable Object in(Object row) {
    Object value = row;
    for (String step : steps) {
      value = member(value, step);
    }
    return value;
  }

  public static @Nullable Object member(@Nullable Object value, String name) {
    if (value instanceof Fields fields) {
      return fields.asMap().get(name);
    }
    if (value instanceof ObjectRef ref) {
      return member(Fields.of(ref), name);
    }
    if (value instanceof List<?> elements && name.matches("\\d{1,9}")) {
      int index = Integer.parseInt(name);
      return index < elements.size() ? elements.get(index) : null;
    }
    return null;
  }
}
