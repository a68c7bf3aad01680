package dev.plimsoll.spi.lister;

import java.util.List;

/** What a source says of one version of a type. Methods may be added, with defaults. */
public interface ResourceType {
  /** Returns its group, version and kind. */
  ResourceKind kind();

  /** Returns its name in URLs, such as {@code deployments}. */
  String plural();

  /** Returns whether its objects are in namespaces. */
  boolean namespaced();

  /** Returns whether it has a scale subresource. */
  default boolean scalable() {
    return false;
  }

  /** Returns its singular and short names, such as {@code deploy}. */
  default List<String> aliases() {
    return List.of();
  }

  /** Returns its name as kubectl gives it, such as {@code deployments.apps}. */
  default String name() {
    return kind().group().isEmpty() ? plural() : plural() + "." + kind().group();
  }

  /** Returns a type with no aliases and no scale subresource. The kind needs its version. */
  static ResourceType of(ResourceKind kind, String plural, boolean namespaced) {
    record Plain(ResourceKind kind, String plural, boolean namespaced) implements ResourceType {}
    if (kind.version().isEmpty()) {
      throw new IllegalArgumentException("a type has a version, and " + kind + " has none");
    }
    return new Plain(kind, plural, namespaced);
  }
}
