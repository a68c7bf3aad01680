package dev.plimsoll.etcd.internal.snapshot;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import com.google.common.collect.Lists;
import dev.plimsoll.formats.codec.StoredValueDecoder;
import dev.plimsoll.formats.types.BetaDefinition;
import dev.plimsoll.formats.types.Trees;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.storage.StoredValue;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The Kubernetes objects in a snapshot, by resource. Not thread-safe. */
final class StoredObjects {
  static final String DEFINITIONS = "customresourcedefinitions.apiextensions.k8s.io";

  private static final Projection IDENTITY = Projection.of("apiVersion", "kind", "metadata.name");

  /** How many of the latest writes are searched for a time, or for a type's stored version. */
  private static final int LATEST = 100;

  private final ValueIndex index;
  private final List<ValueIndex.Entry> all;
  private final Map<String, List<ValueIndex.Entry>> byResource;

  StoredObjects(ValueIndex index) {
    this.index = index;
    all = index.entries().stream().filter(entry -> entry.place().isApiObject()).toList();
    byResource =
        all.stream().collect(groupingBy(entry -> entry.place().resource(), TreeMap::new, toList()));
  }

  /** Returns what to call the snapshot in a message. */
  String name() {
    return index.name();
  }

  /** Returns the resources that have objects, as kubectl names them. */
  Set<String> resources() {
    return byResource.keySet();
  }

  /** Returns a resource's values, in the order in which they were written. */
  List<ValueIndex.Entry> of(String resource) {
    return byResource.getOrDefault(resource, List.of());
  }

  /**
   * Decodes values, with at least their kind and name. A CustomResourceDefinition is given as v1.
   */
  void read(List<ValueIndex.Entry> entries, Projection fields, Consumer<StoredValue> visitor) {
    boolean definitions =
        !entries.isEmpty() && entries.get(0).place().resource().equals(DEFINITIONS);
    Projection decoded = IDENTITY.and(definitions ? BetaDefinition.sourcesOf(fields) : fields);
    index.read(
        entries,
        new StoredValueDecoder(decoded),
        value -> {
          if (definitions) {
            BetaDefinition.convert(Trees.members(value.object().json().orElse(null)));
          }
          visitor.accept(value);
        });
  }

  /** Returns the kind that a value is stored as, unless it is not an object that can be read. */
  static Optional<ResourceKind> kindOf(StoredValue value) {
    try {
      Value object = value.object();
      ResourceKind kind =
          ResourceKind.parse(object.get("apiVersion").text(), object.get("kind").text());
      return kind.version().isEmpty()
              || kind.kind().isEmpty()
              || object.get("metadata").get("name").text().isEmpty()
          ? Optional.empty()
          : Optional.of(kind);
    } catch (MalformedException e) {
      return Optional.empty();
    }
  }

  /** Returns the kind of the latest value of a resource that can be read. */
  Optional<ResourceKind> latestKindOf(String resource) {
    List<ResourceKind> found = new ArrayList<>();
    for (ValueIndex.Entry entry : Lists.reverse(latest(of(resource)))) {
      read(List.of(entry), Projection.NONE, value -> kindOf(value).ifPresent(found::add));
      if (!found.isEmpty()) {
        return Optional.of(found.get(0));
      }
    }
    return Optional.empty();
  }

  /**
   * Returns when the snapshot was taken. etcd keeps no times, so this is the newest that the API
   * server stamped on one of the latest writes. A node whose clock is wrong cannot move it.
   */
  Optional<Instant> moment() {
    List<Instant> times = new ArrayList<>();
    read(
        latest(all),
        Projection.of("metadata.creationTimestamp", "metadata.managedFields.time"),
        value -> times.addAll(stampsOf(value.object())));
    return times.stream().max(Comparator.naturalOrder());
  }

  private static List<Instant> stampsOf(Value object) {
    try {
      return Stream.concat(
              Stream.of(object.at("metadata.creationTimestamp")),
              object.at("metadata.managedFields").elements().stream()
                  .map(manager -> manager.get("time")))
          .filter(Value::isPresent)
          .map(time -> Instant.parse(time.text()))
          .toList();
    } catch (MalformedException | DateTimeParseException e) {
      return List.of();
    }
  }

  private static List<ValueIndex.Entry> latest(List<ValueIndex.Entry> entries) {
    return entries.subList(Math.max(0, entries.size() - LATEST), entries.size());
  }
}
