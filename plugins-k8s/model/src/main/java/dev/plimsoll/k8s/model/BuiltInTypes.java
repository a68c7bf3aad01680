package dev.plimsoll.k8s.model;

import dev.plimsoll.formats.types.StandardTypes;
import java.util.List;

/** The types that every cluster has, for when there is no server to ask. */
public final class BuiltInTypes {
  public static final List<KnownType> ALL = StandardTypes.ALL.stream().map(KnownType::of).toList();

  private BuiltInTypes() {}

  public static boolean hasGroup(String group) {
    return ALL.stream().anyMatch(type -> type.kind().group().equals(group));
  }

  /** Guesses the plural of a kind that nothing describes. */
  public static String plural(String kind) {
    return StandardTypes.plural(kind);
  }
}
