package dev.plimsoll.core.internal.objects;

import static java.util.Comparator.comparingInt;

import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.MalformedException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The objects of one type, by namespace and name and by every index in use. Not thread-safe. */
final class ObjectTable {
  /** Up to this many keys are searched faster in a list than in a set. */
  private static final int FEW_KEYS = 16;

  private static final Index<String> NAMESPACE = object -> List.of(object.namespace());

  /** With this many buckets, 150,000 pods leave a few dozen in each. */
  private static final int LABEL_BITS = 14;

  /** Holds only a part of each label's hash, since a selection checks all that it finds. */
  private static final Index<Integer> LABELS =
      object -> {
        List<Integer> hashes = new ArrayList<>();
        object
            .labels()
            .forEach((key, value) -> hashes.add(labelHash(object.namespace(), key, value)));
        return hashes;
      };

  /** The key of the objects that an index fails on. */
  private static final Object FAILED = new Object();

  private final Rows rows = new Rows();
  private final Map<Index<?>, Postings> indexes = new LinkedHashMap<>();

  @Nullable StoredObject get(String namespace, String name) {
    int id = rows.idOf(namespace, name);
    return id == Rows.ABSENT ? null : rows.get(id);
  }

  Stream<StoredObject> all() {
    return IntStream.range(0, rows.end()).mapToObj(rows::get).filter(Objects::nonNull);
  }

  /** Returns the object that it replaces, which may equal it. */
  @Nullable StoredObject put(StoredObject object) {
    int id = rows.idOf(object.namespace(), object.name());
    if (id == Rows.ABSENT) {
      reindex(rows.add(object), null, object);
      return null;
    }
    StoredObject before = rows.get(id);
    if (!object.equals(before)) {
      rows.set(id, object);
      reindex(id, before, object);
    }
    return before;
  }

  @Nullable StoredObject remove(String namespace, String name) {
    int id = rows.idOf(namespace, name);
    if (id == Rows.ABSENT) {
      return null;
    }
    StoredObject before = rows.get(id);
    rows.remove(namespace, name);
    reindex(id, before, null);
    return before;
  }

  <K> int count(Index<K> index, K key) {
    return whole(index).count(key);
  }

  <K> List<StoredObject> by(Index<K> index, K key) {
    List<StoredObject> found = new ArrayList<>();
    // An index that breaks its promise to be pure can leave a free id behind.
    whole(index).forEach(key, id -> Optional.ofNullable(rows.get(id)).ifPresent(found::add));
    return found;
  }

  /** Filters the smallest set that the index of labels can offer. */
  Stream<StoredObject> select(String namespace, LabelSelector selector) {
    return selector.requiredLabels().entrySet().stream()
        .map(
            label ->
                label.getValue().stream()
                    .map(value -> labelHash(namespace, label.getKey(), value))
                    .distinct()
                    .toList())
        .min(comparingInt(hashes -> hashes.stream().mapToInt(hash -> count(LABELS, hash)).sum()))
        .map(hashes -> hashes.stream().flatMap(hash -> by(LABELS, hash).stream()))
        .map(found -> found.filter(object -> object.namespace().equals(namespace)).distinct())
        .orElseGet(() -> by(NAMESPACE, namespace).stream())
        .filter(object -> selector.matches(object.labels()));
  }

  private static int labelHash(String namespace, String key, String value) {
    int hash = (namespace.hashCode() * 0x9E3779B9 + key.hashCode()) * 0x9E3779B9 + value.hashCode();
    return (hash * 0x9E3779B9) >>> (Integer.SIZE - LABEL_BITS);
  }

  /** Throws what the index does, for as long as there is an object that it so leaves out. */
  private Postings whole(Index<?> index) {
    Postings postings = postings(index);
    if (postings.count(FAILED) > 0) {
      postings.forEach(FAILED, id -> Optional.ofNullable(rows.get(id)).ifPresent(index::keys));
    }
    return postings;
  }

  private Postings postings(Index<?> index) {
    Postings postings = indexes.get(index);
    if (postings == null) {
      postings = new Postings();
      for (int id = 0; id < rows.end(); id++) {
        for (Object key : keys(index, rows.get(id))) {
          postings.add(key, id);
        }
      }
      indexes.put(index, postings);
    }
    return postings;
  }

  /** Most changes leave most keys as they were, and those cost no look-up. */
  private void reindex(int id, @Nullable StoredObject before, @Nullable StoredObject after) {
    for (Map.Entry<Index<?>, Postings> index : indexes.entrySet()) {
      Collection<?> old = keys(index.getKey(), before);
      Collection<?> current = keys(index.getKey(), after);
      for (Object key : old) {
        if (!current.contains(key)) {
          index.getValue().remove(key, id);
        }
      }
      for (Object key : current) {
        if (!old.contains(key)) {
          index.getValue().add(key, id);
        }
      }
    }
  }

  private static Collection<?> keys(Index<?> index, @Nullable StoredObject object) {
    try {
      Collection<?> keys = object == null ? List.of() : index.keys(object);
      return keys.size() > FEW_KEYS ? new HashSet<>(keys) : keys;
    } catch (MalformedException e) {
      return List.of();
    } catch (RuntimeException e) {
      return List.of(FAILED);
    }
  }
}
