package dev.plimsoll.etcd.internal.snapshot;

import dev.plimsoll.formats.types.ApiType;
import dev.plimsoll.spi.lister.ResourceKind;
import java.util.List;
import java.util.Optional;

/**
 * One type in a snapshot.
 *
 * @param resource the resource that its keys belong to
 * @param versions the preferred one first
 * @param isCustom whether a CustomResourceDefinition declares it
 * @param versionsAreAlike whether its versions differ in nothing but their {@code apiVersion}
 */
record CatalogEntry(
    String resource, List<ApiType> versions, boolean isCustom, boolean versionsAreAlike) {

  ResourceKind preferred() {
    return versions.get(0).kind();
  }

  /** Returns the version that a kind names, or the preferred one if it names none. */
  Optional<ApiType> version(ResourceKind kind) {
    return versions.stream()
        .filter(type -> kind.version().isEmpty() || type.kind().equals(kind))
        .findFirst();
  }
}
