package dev.plimsoll.spi.storage;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** The resource and namespace that a key counts towards. */
public final class KeyPlace {
  /** Where keys go that a layout can say nothing about. */
  public static final KeyPlace OTHER = outsideApi("other");

  private final String resource;
  private final String namespace;
  private final boolean apiObject;

  private KeyPlace(String resource, String namespace, boolean apiObject) {
    this.resource = requireNonNull(resource);
    this.namespace = requireNonNull(namespace);
    this.apiObject = apiObject;
  }

  /**
   * Returns the place of an API object.
   *
   * @param resource as kubectl names it, such as {@code deployments.apps}
   * @param namespace empty if it is cluster-scoped
   */
  public static KeyPlace of(String resource, String namespace) {
    return new KeyPlace(resource, namespace, true);
  }

  /** Returns the place of keys that are no API object. Its resource is the label in parentheses. */
  public static KeyPlace outsideApi(String label) {
    return new KeyPlace('(' + label + ')', "", false);
  }

  /** Returns the resource's name. */
  public String resource() {
    return resource;
  }

  /** Returns the namespace, or empty if there is none. */
  public String namespace() {
    return namespace;
  }

  /** Returns whether the API serves these keys as objects. */
  public boolean isApiObject() {
    return apiObject;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof KeyPlace that
        && resource.equals(that.resource)
        && namespace.equals(that.namespace)
        && apiObject == that.apiObject;
  }

  @Override
  public int hashCode() {
    return 31 * resource.hashCode() + namespace.hashCode();
  }

  @Override
  public String toString() {
    return namespace.isEmpty() ? resource : resource + " in " + namespace;
  }
}
