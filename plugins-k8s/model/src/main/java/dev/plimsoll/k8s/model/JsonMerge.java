package dev.plimsoll.k8s.model;

import dev.plimsoll.spi.lister.Value;
import java.util.HashMap;
import java.util.Map;

/** Applies a JSON merge patch (RFC 7386) to trees of maps, and changes neither. */
public final class JsonMerge {
  /** In a patch, this removes a member. It stands for null, which most maps refuse. */
  public static final Object REMOVE = new Object();

  private JsonMerge() {}

  public static Map<String, Object> of(Map<?, ?> target, Map<?, ?> patch) {
    Map<String, Object> merged = new HashMap<>();
    target.forEach((name, member) -> merged.put(name.toString(), member));
    patch.forEach(
        (name, change) ->
            merged.compute(
                name.toString(),
                (same, old) ->
                    change instanceof Map<?, ?> within
                        ? of(old instanceof Map<?, ?> members ? members : Map.of(), within)
                        : REMOVE.equals(change) ? null : change));
    return merged;
  }

  /** Returns the members of an object, or none if it is missing. */
  public static Map<String, Object> membersOf(Value object) {
    Map<String, Object> members = new HashMap<>();
    object.members().forEach((name, member) -> members.put(name, member.json().orElseThrow()));
    return members;
  }
}
