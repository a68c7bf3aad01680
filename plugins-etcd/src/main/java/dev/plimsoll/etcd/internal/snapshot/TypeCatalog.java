package dev.plimsoll.etcd.internal.snapshot;

import static dev.plimsoll.etcd.internal.snapshot.StoredObjects.DEFINITIONS;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.plimsoll.formats.types.ApiType;
import dev.plimsoll.formats.types.CustomDefinition;
import dev.plimsoll.formats.types.StandardTypes;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.storage.StoredValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Stands in for the API server's discovery. A type is known from the table of standard ones, from a
 * stored CustomResourceDefinition, or else from its own objects. Immutable once built.
 */
final class TypeCatalog {
  private static final String API_SERVICES = "apiservices.apiregistration.k8s.io";

  /** The one type with a scale subresource that is stored, but neither standard nor custom. */
  private static final String DEPLOYMENT_CONFIGS = "deploymentconfigs.apps.openshift.io";

  private final StoredObjects objects;
  private final Map<ResourceKind, CatalogEntry> byKind = new LinkedHashMap<>();
  private final Set<String> described = new HashSet<>();
  private final Set<String> aggregatedGroups = new HashSet<>();
  private int unreadableDefinitions;

  private TypeCatalog(StoredObjects objects) {
    this.objects = objects;
  }

  static TypeCatalog of(StoredObjects objects) {
    TypeCatalog catalog = new TypeCatalog(objects);
    catalog.addStandardTypes();
    catalog.addCustomTypes();
    objects.resources().forEach(catalog::addIfUndescribed);
    objects.read(
        objects.of(API_SERVICES),
        Projection.of("spec.group", "spec.service"),
        catalog::noteApiService);
    return catalog;
  }

  Collection<CatalogEntry> all() {
    return byKind.values();
  }

  Optional<CatalogEntry> find(ResourceKind kind) {
    return Optional.ofNullable(byKind.get(kind.anyVersion()));
  }

  /** Returns whether an extension server answers for a group, and keeps its objects itself. */
  boolean isAggregated(String group) {
    return aggregatedGroups.contains(group);
  }

  int unreadableDefinitions() {
    return unreadableDefinitions;
  }

  private void addStandardTypes() {
    StandardTypes.ALL.stream()
        .collect(groupingBy(ApiType::name, LinkedHashMap::new, toList()))
        .forEach(
            (resource, versions) ->
                add(
                    resource.equals(API_SERVICES)
                        ? new CatalogEntry(resource, versions, false, true)
                        : new CatalogEntry(resource, storedFirst(versions, true), false, false)));
  }

  private void addCustomTypes() {
    List<CatalogEntry> custom = new ArrayList<>();
    objects.read(
        objects.of(DEFINITIONS),
        CustomDefinition.FIELDS,
        value -> {
          try {
            if (StoredObjects.kindOf(value).isEmpty()) {
              unreadableDefinitions++;
            } else {
              described.add(value.object().at("metadata.name").text());
              typeOf(new CustomDefinition(value.object())).ifPresent(custom::add);
            }
          } catch (MalformedException e) {
            unreadableDefinitions++;
          }
        });
    custom.sort(
        comparing((CatalogEntry type) -> type.preferred().group())
            .thenComparing(CatalogEntry::resource));
    custom.forEach(this::add);
  }

  private Optional<CatalogEntry> typeOf(CustomDefinition definition) {
    List<ApiType> served = definition.types();
    boolean alike = !definition.hasWebhook();
    return served.stream()
        .findFirst()
        .map(
            first ->
                new CatalogEntry(
                    first.name(), alike ? served : storedFirst(served, false), true, alike));
  }

  /**
   * Nothing here can convert an object, so the version to prefer is the one that is stored.
   *
   * @param evenIfUnlisted whether to add that version, as for a cluster older than the table
   */
  private List<ApiType> storedFirst(List<ApiType> served, boolean evenIfUnlisted) {
    ApiType first = served.get(0);
    List<ApiType> versions = new ArrayList<>(served);
    objects
        .latestKindOf(first.name())
        .filter(stored -> stored.anyVersion().equals(first.kind().anyVersion()))
        .ifPresent(
            stored -> {
              if (evenIfUnlisted && !served.contains(first.as(stored))) {
                versions.add(first.as(stored));
              }
              versions.sort(comparing(version -> !version.kind().equals(stored)));
            });
    return List.copyOf(versions);
  }

  private void addIfUndescribed(String resource) {
    if (described.contains(resource)) {
      return;
    }
    String plural = resource.replaceFirst("\\..*", "");
    boolean namespaced = !objects.of(resource).get(0).place().namespace().isEmpty();
    boolean scalable = resource.equals(DEPLOYMENT_CONFIGS);
    objects
        .latestKindOf(resource)
        .map(kind -> new ApiType(kind, plural, namespaced, scalable, List.of()))
        .ifPresent(type -> add(new CatalogEntry(resource, List.of(type), false, false)));
  }

  private void add(CatalogEntry type) {
    described.add(type.resource());
    byKind.putIfAbsent(type.preferred().anyVersion(), type);
  }

  private void noteApiService(StoredValue value) {
    Value service = value.object();
    if (service.get("spec").json().orElse(null) instanceof Map<?, ?> spec
        && spec.get("service") != null
        && spec.get("group") instanceof String group) {
      aggregatedGroups.add(group);
    }
  }
}
