package dev.plimsoll.core.internal.objects;

import dev.plimsoll.spi.lister.Projection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReferenceArray;

/*
 * Makes equal values one value, so that a hundred replicas hold one copy of their labels.
 *
 * A fixed table remembers the last value seen under each hash. Unlike an interner it costs nothing
 * for a value that is unique, and cannot grow; the price is that some equal values stay apart. Any
 * thread may call: values are immutable, so a lost race only loses some sharing.
 */
final class Sharing {
  private static final int BITS = 16;

  private final AtomicReferenceArray<Object> recent = new AtomicReferenceArray<>(1 << BITS);

  @SuppressWarnings("unchecked") // What equals a string, list or map is one too.
  <T> T share(T value) {
    int slot = (value.hashCode() * 0x9E3779B9) >>> (Integer.SIZE - BITS);
    Object known = recent.getAcquire(slot);
    if (value.equals(known)) {
      return (T) known;
    }
    recent.setRelease(slot, value);
    return value;
  }

  /** Returns an immutable copy of what the projection keeps of a JSON tree, less its nulls. */
  Object copy(Object json, Projection fields) {
    if (json instanceof Map<?, ?> object) {
      return share(copyMembers(object, fields));
    }
    if (json instanceof List<?> array) {
      return share(
          List.copyOf(
              array.stream()
                  .filter(Objects::nonNull)
                  .map(element -> copy(element, fields))
                  .toList()));
    }
    return share(json);
  }

  Map<String, Object> copyMembers(Map<?, ?> object, Projection fields) {
    Map<String, Object> kept = new HashMap<>();
    object.forEach(
        (name, member) -> {
          Projection wanted = fields.member(name.toString());
          if (wanted != null && member != null) {
            kept.put(share(name.toString()), copy(member, wanted));
          }
        });
    return Map.copyOf(kept);
  }
}
