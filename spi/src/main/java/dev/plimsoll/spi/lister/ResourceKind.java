package dev.plimsoll.spi.lister;

import org.jspecify.annotations.Nullable;

/**
 * Names a type of object.
 *
 * @param group empty for the core group
 * @param version empty for whichever the source prefers
 * @param kind such as {@code Deployment}
 */
public record ResourceKind(String group, String version, String kind) {
  /**
   * Returns a kind at the version that the source prefers.
   *
   * @throws IllegalArgumentException if the group is an {@code apiVersion}, which {@link #parse}
   *     takes
   */
  public static ResourceKind of(String group, String kind) {
    if (group.contains("/") || group.equals("v1")) {
      throw new IllegalArgumentException(
          group + " is an apiVersion, not a group; use ResourceKind.parse for it");
    }
    return new ResourceKind(group, "", kind);
  }

  /** Returns the kind that an object's {@code apiVersion} and {@code kind} name. */
  public static ResourceKind parse(String apiVersion, String kind) {
    int slash = apiVersion.indexOf('/');
    return new ResourceKind(
        slash < 0 ? "" : apiVersion.substring(0, slash), apiVersion.substring(slash + 1), kind);
  }

  /** Returns the same kind with no version: equal for all versions of one type. */
  public ResourceKind anyVersion() {
    return version.isEmpty() ? this : new ResourceKind(group, "", kind);
  }

  /** Returns the group and the version as an object spells them. */
  public String apiVersion() {
    return group.isEmpty() ? version : group + "/" + version;
  }

  // A record's own equals and hashCode are generated when first called, which slows every start.
  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof ResourceKind that
        && kind.equals(that.kind)
        && group.equals(that.group)
        && version.equals(that.version);
  }

  @Override
  public final int hashCode() {
    return 31 * (31 * group.hashCode() + version.hashCode()) + kind.hashCode();
  }

  @Override
  public String toString() {
    return group.isEmpty() ? kind : kind + "." + group;
  }
}
