package dev.plimsoll.k8s.internal.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.spi.storage.ChangeBatch;
import dev.plimsoll.spi.storage.KeySet;
import dev.plimsoll.spi.storage.Reload;
import dev.plimsoll.spi.storage.StorageSink;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The key and the size of each object of a type. They are gathered before any is reported, so that
 * a list that breaks off leaves no figure that looks like the type's total.
 */
record TypeSizes(ChangeBatch puts, TypeLister.Extent extent) {
  static TypeSizes list(TypeLister lister, StoredType type, Optional<String> namespace) {
    return TypeLister.retryingIfExpired(() -> listOnce(lister, type, namespace));
  }

  private static TypeSizes listOnce(
      TypeLister lister, StoredType type, Optional<String> namespace) {
    ChangeBatch puts = new ChangeBatch();
    return new TypeSizes(
        puts,
        lister.list(
            type,
            namespace,
            (object, revision) ->
                puts.put(
                    type.key(object.namespace(), object.name()), object.storedBytes(), revision)));
  }

  void addTo(Reload reload) {
    for (int i = 0; i < puts.size(); i++) {
      reload.put(puts.key(i), puts.valueBytes(i), puts.revision(i));
    }
  }

  /** Makes these the only keys under the prefix. */
  void replaceIn(StorageSink sink, String prefix) {
    sink.apply(puts);
    List<String> keys =
        IntStream.range(0, puts.size()).mapToObj(i -> new String(puts.key(i), UTF_8)).toList();
    sink.reconcile(KeySet.absolute(prefix, extent.revision(), keys));
  }
}
