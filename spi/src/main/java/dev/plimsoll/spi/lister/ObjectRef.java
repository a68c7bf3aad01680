package dev.plimsoll.spi.lister;

/**
 * Points at an object.
 *
 * @param apiVersion such as {@code apps/v1}; {@code apps/} leaves the version open
 * @param kind such as {@code Deployment}
 * @param namespace empty if it is cluster-scoped
 * @param name its name
 * @param uid empty if any object of that name will do, or if it has none yet
 */
public record ObjectRef(String apiVersion, String kind, String namespace, String name, String uid) {
  /** Returns a reference by name. */
  public static ObjectRef of(ResourceKind kind, String namespace, String name) {
    return new ObjectRef(kind.apiVersion(), kind.kind(), namespace, name, "");
  }

  /** Returns its group, version and kind. */
  public ResourceKind resourceKind() {
    return ResourceKind.parse(apiVersion, kind);
  }

  /** Returns whether the UID could be this object's: it is, or one of them is not known. */
  public boolean admitsUid(String other) {
    return uid.isEmpty() || other.isEmpty() || uid.equals(other);
  }

  @Override
  public String toString() {
    return kind + " " + (namespace.isEmpty() ? "" : namespace + "/") + name;
  }
}
