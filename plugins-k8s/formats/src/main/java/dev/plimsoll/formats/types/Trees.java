package dev.plimsoll.formats.types;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives access for writing to the JSON trees that the decoders make. */
public final class Trees {
  private Trees() {}

  /** Returns an object's members, or a map that belongs to no tree if it is no object. */
  @SuppressWarnings("unchecked") // Every decoder makes mutable maps with string keys.
  public static Map<String, @Nullable Object> members(@Nullable Object json) {
    return json instanceof Map ? (Map<String, @Nullable Object>) json : new HashMap<>();
  }
}
