package dev.plimsoll.reports.internal.output;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** A JSON object, in the order in which it was filled. An empty optional is written as null. */
public final class Fields {
  private final Map<String, @Nullable Object> values = new LinkedHashMap<>();

  public Fields put(String name, @Nullable Object value) {
    values.put(name, value);
    return this;
  }

  public Fields put(String name, Optional<?> value) {
    return put(name, (Object) value.orElse(null));
  }

  public Fields put(String name, OptionalLong value) {
    return put(name, value.isPresent() ? (Object) value.getAsLong() : null);
  }

  public Fields putAll(Fields other) {
    values.putAll(other.values);
    return this;
  }

  Map<String, @Nullable Object> values() {
    return values;
  }
}
