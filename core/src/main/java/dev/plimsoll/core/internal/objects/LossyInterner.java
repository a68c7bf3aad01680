package dev.plimsoll.core.internal.objects;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.lister.Projection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/*
 * Makes equal values one value, so that a hundred replicas hold one copy of their labels.
 *
 * A fixed table remembers the last value seen under each hash. Unlike an interner it costs nothing
 * for a value that is unique, and cannot grow; the price is that some equal values stay apart. Any
 * thread may call: values have only final fields, so a lost race only loses some sharing.
 */
final class LossyInterner {
  private static final int BITS = 16;

  private final @Nullable Object[] recent = new Object[1 << BITS];

  @SuppressWarnings("unchecked") // What equals a string, list or map is one too.
  <T> T intern(T value) {
    int slot = (value.hashCode() * 0x9E3779B9) >>> (Integer.SIZE - BITS);
    Object known = recent[slot];
    if (known != null && value.equals(known)) {
      return (T) known;
    }
    recent[slot] = value;
    return value;
  }

  /** Returns an immutable copy of what the projection keeps of a JSON object, less its nulls. */
  Map<String, Object> copyMembers(Map<?, ?> object, Projection fields) {
    String[] names = new String[object.size()];
    int count = 0;
    for (Map.Entry<?, ?> member : object.entrySet()) {
      if (member.getKey() instanceof String name
          && member.getValue() != null
          && fields.member(name) != null) {
        names[count++] = intern(name);
      }
    }
    names = Arrays.copyOf(names, count);
    Arrays.sort(names);
    Object[] values = new Object[count];
    for (int i = 0; i < count; i++) {
      values[i] =
          copy(requireNonNull(object.get(names[i])), requireNonNull(fields.member(names[i])));
    }
    return intern(new Members<>(intern(List.of(names)), values));
  }

  /** Returns an immutable copy of labels. */
  @SuppressWarnings("unchecked") // Every value is a string.
  Map<String, String> copyTexts(Map<String, String> texts) {
    return (Map<String, String>) (Map<String, ?>) copyMembers(texts, Projection.ALL);
  }

  private Object copy(Object json, Projection fields) {
    if (json instanceof String) {
      return intern(json);
    }
    if (json instanceof Map<?, ?> object) {
      return copyMembers(object, fields);
    }
    if (json instanceof List<?> array) {
      List<Object> kept = new ArrayList<>(array.size());
      for (Object element : array) {
        if (element != null) {
          kept.add(copy(element, fields));
        }
      }
      return intern(List.copyOf(kept));
    }
    return intern(json);
  }
}
