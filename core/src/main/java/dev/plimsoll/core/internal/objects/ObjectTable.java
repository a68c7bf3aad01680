package dev.plimsoll.core.internal.objects;

import static java.util.Comparator.comparingInt;

import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.MalformedException;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The objects of one type, by namespace and name and by every index in use. Not thread-safe. */
final class ObjectTable {
  private record Label(String namespace, String key, String value) {}

  private static final Index<Label> LABELS =
      object -> {
        List<Label> labels = new ArrayList<>();
        object
            .labels()
            .forEach((key, value) -> labels.add(new Label(object.namespace(), key, value)));
        return labels;
      };

  private final Map<String, Map<String, StoredObject>> byNamespace = new HashMap<>();
  // By identity, since hashing an object by value would walk all its fields.
  private final Map<Index<?>, Map<Object, Set<StoredObject>>> indexes = new HashMap<>();

  @Nullable StoredObject get(String namespace, String name) {
    return byNamespace.getOrDefault(namespace, Map.of()).get(name);
  }

  Stream<StoredObject> all() {
    return byNamespace.values().stream().flatMap(names -> names.values().stream());
  }

  /** Returns the object that it replaces. */
  @Nullable StoredObject put(StoredObject object) {
    StoredObject before =
        byNamespace
            .computeIfAbsent(object.namespace(), namespace -> new HashMap<>())
            .put(object.name(), object);
    if (before != null) {
      unindex(before);
    }
    indexes.forEach((index, buckets) -> index(object, index, buckets));
    return before;
  }

  @Nullable StoredObject remove(String namespace, String name) {
    StoredObject before = get(namespace, name);
    if (before != null) {
      byNamespace.computeIfPresent(
          namespace,
          (key, names) -> {
            names.remove(name);
            return names.isEmpty() ? null : names;
          });
      unindex(before);
    }
    return before;
  }

  <K> Collection<StoredObject> by(Index<K> index, K key) {
    return indexes
        .computeIfAbsent(
            index,
            unbuilt -> {
              Map<Object, Set<StoredObject>> buckets = new HashMap<>();
              all().forEach(object -> index(object, index, buckets));
              return buckets;
            })
        .getOrDefault(key, Set.of());
  }

  /** Filters the smallest set that the index of labels can offer. */
  Stream<StoredObject> select(String namespace, LabelSelector selector) {
    return selector.requiredLabels().entrySet().stream()
        .map(
            label ->
                label.getValue().stream()
                    .map(value -> by(LABELS, new Label(namespace, label.getKey(), value)))
                    .toList())
        .min(comparingInt(buckets -> buckets.stream().mapToInt(Collection::size).sum()))
        .orElseGet(() -> List.of(byNamespace.getOrDefault(namespace, Map.of()).values()))
        .stream()
        .flatMap(Collection::stream)
        .filter(object -> selector.matches(object.labels()));
  }

  private static void index(
      StoredObject object, Index<?> index, Map<Object, Set<StoredObject>> buckets) {
    keys(index, object)
        .forEach(
            key ->
                buckets
                    .computeIfAbsent(
                        key, empty -> Collections.newSetFromMap(new IdentityHashMap<>(2)))
                    .add(object));
  }

  private void unindex(StoredObject object) {
    indexes.forEach(
        (index, buckets) ->
            keys(index, object)
                .forEach(
                    key ->
                        buckets.computeIfPresent(
                            key,
                            (same, bucket) -> {
                              bucket.remove(object);
                              return bucket.isEmpty() ? null : bucket;
                            })));
  }

  private static Collection<?> keys(Index<?> index, StoredObject object) {
    try {
      return index.keys(object);
    } catch (RuntimeException e) {
      System.getLogger(ObjectTable.class.getName())
          .log(
              e instanceof MalformedException ? Level.DEBUG : Level.WARNING,
              "an index leaves out " + object,
              e);
      return List.of();
    }
  }
}
