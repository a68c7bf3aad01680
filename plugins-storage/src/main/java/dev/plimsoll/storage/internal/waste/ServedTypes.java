package dev.plimsoll.storage.internal.waste;

import com.google.common.base.Suppliers;
import dev.plimsoll.formats.types.CustomDefinition;
import dev.plimsoll.formats.types.StandardTypes;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.storage.KeyPlace;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The types that the API server serves, as far as the stored objects show. */
final class ServedTypes {
  static final Projection FIELDS = Projection.of("apiVersion", "kind").and(CustomDefinition.FIELDS);

  static final String DEFINITIONS = "customresourcedefinitions.apiextensions.k8s.io";

  /** The served versions of each custom resource, which may be none. */
  private final Map<String, List<? extends ResourceType>> custom = new HashMap<>();

  private final Map<ResourceKind, ResourceType> stored = new LinkedHashMap<>();
  private final Set<String> apiServices = new HashSet<>();
  private final Supplier<List<ResourceType>> all = Suppliers.memoize(this::list);
  private final Map<ResourceKind, Optional<ResourceType>> byKind = new HashMap<>();
  private final Map<String, Optional<ResourceType>> byResource = new HashMap<>();

  /** Learns from one object. Every object is noted before anything is asked. */
  void note(KeyPlace place, Value object) {
    String name = object.at("metadata.name").text();
    stored.computeIfAbsent(
        ResourceKind.parse(object.get("apiVersion").text(), object.get("kind").text()),
        kind ->
            ResourceType.of(
                kind, place.resource().replaceFirst("\\..*", ""), !place.namespace().isEmpty()));
    if (place.resource().equals(DEFINITIONS)) {
      custom.put(name, new CustomDefinition(object).types());
    } else if (place.resource().equals("apiservices.apiregistration.k8s.io")) {
      apiServices.add(name);
    }
  }

  /** Returns the type of a kind, if exactly that version of it is served. */
  Optional<ResourceType> of(ResourceKind kind) {
    return byKind.computeIfAbsent(kind, absent -> first(type -> type.kind().equals(kind)));
  }

  /** Returns a served version of a resource. */
  Optional<ResourceType> of(String resource) {
    return byResource.computeIfAbsent(
        resource, absent -> first(type -> type.name().equals(resource)));
  }

  boolean isCustom(String resource) {
    return custom.containsKey(resource);
  }

  private Optional<ResourceType> first(Predicate<ResourceType> wanted) {
    return all.get().stream().filter(wanted).findFirst();
  }

  /** An object stays in the version in which it was written, which may be served no longer. */
  private List<ResourceType> list() {
    List<ResourceType> types = new ArrayList<>();
    custom.values().forEach(types::addAll);
    Stream.concat(stored.values().stream(), StandardTypes.ALL.stream())
        .filter(type -> !isCustom(type.name()))
        .filter(
            type ->
                apiServices.isEmpty()
                    || apiServices.contains(type.kind().version() + "." + type.kind().group()))
        .forEach(types::add);
    return types;
  }
}
