package dev.plimsoll.storage.internal.waste;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.naturalOrder;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StorageReader;
import dev.plimsoll.spi.storage.StoredValue;
import dev.plimsoll.toolkit.Names;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Every object of a store, who owns it, and what could not be seen. Confined to one thread. */
final class Inventory {
  private static final Projection FIELDS = InventoryItem.FIELDS.and(ServedTypes.FIELDS);
  private static final Projection IDENTITY =
      Projection.of("metadata.uid", "metadata.resourceVersion");

  private final boolean throughApiServer;
  private final ServedTypes types = new ServedTypes();
  private final Map<KeyPlace, Map<String, InventoryItem>> byPlace = new HashMap<>();
  private final Map<String, InventoryItem> byUid = new LinkedHashMap<>();
  private final ListMultimap<String, InventoryItem> dependents = ArrayListMultimap.create();
  private final Set<String> resources = new HashSet<>();

  /** The owners that only a second look found, and the objects that had changed by then. */
  private final Set<String> unsettled = new HashSet<>();

  private final Map<String, Reason> unread = new TreeMap<>();
  private final Map<KeyPlace, StoredValue.Form> undecoded = new HashMap<>();
  private final Map<String, Optional<String>> blindSpots = new HashMap<>();

  private Inventory(boolean throughApiServer) {
    this.throughApiServer = throughApiServer;
  }

  static Inventory read(StorageReader storage) {
    Inventory inventory = new Inventory(storage.cluster().isApiServer());
    storage.readValues(KeyPlace::isApiObject, FIELDS, inventory::add).forEach(inventory::leftOut);
    if (!inventory.throughApiServer) {
      inventory.noteOtherStores();
    }
    if (!storage.cluster().isRecorded()) {
      inventory.lookAgain(storage);
    }
    return inventory;
  }

  private void leftOut(String resource, PlimsollException why) {
    unread.put(resource, Reason.of(why));
  }

  private void add(StoredValue value) {
    StoredValue.Form form = value.form();
    try {
      if (form == StoredValue.Form.OBJECT) {
        InventoryItem object = InventoryItem.of(value.place(), value.object(), value.valueBytes());
        types.note(value.place(), value.object());
        add(object);
        return;
      }
    } catch (MalformedException e) {
      form = StoredValue.Form.UNDECODABLE;
    }
    String key = new String(value.key(), UTF_8);
    undecoded.putIfAbsent(value.place(), form);
    add(
        InventoryItem.unreadable(
            value.place(), key.substring(key.lastIndexOf('/') + 1), value.valueBytes()));
  }

  private void add(InventoryItem object) {
    resources.add(object.place().resource());
    byPlace.computeIfAbsent(object.place(), first -> new HashMap<>()).put(object.name(), object);
    if (!object.uid().isEmpty()) {
      byUid.put(object.uid(), object);
    }
    object.owners().stream()
        .map(owner -> owner.ref().uid())
        .distinct()
        .forEach(owner -> dependents.put(owner, object));
  }

  /**
   * With {@code --etcd-servers-overrides}, a built-in type has an etcd of its own. Nothing in a
   * store says so, except that it lacks what its other objects imply.
   */
  private void noteOtherStores() {
    if (objects().isEmpty()) {
      return;
    }
    boolean impliesPods =
        resources.contains("nodes")
            || objects().stream()
                .anyMatch(
                    object ->
                        object.is(InventoryItem.JOBS)
                            || (object.is(InventoryItem.REPLICA_SETS) && !object.idle()));
    Map.of("namespaces", true, InventoryItem.PODS, impliesPods)
        .forEach(
            (resource, implied) -> {
              if (implied && !resources.contains(resource)) {
                unread.put(
                    resource,
                    new Reason(
                        Reason.UNAVAILABLE,
                        "this etcd has no "
                            + resource
                            + ", so the cluster may keep some types in another",
                        "Read through the API server, which sees every etcd."));
              }
            });
  }

  /**
   * Types may be listed one after another. So an owner that was made meanwhile seems to be gone, as
   * does one that let its dependents go first. A second look at the owners' types finds the one,
   * and a look at the dependents after that finds the other.
   */
  private void lookAgain(StorageReader storage) {
    List<InventoryItem> orphans =
        objects().stream()
            .filter(object -> seemsOrphaned(object) && isSurelyOrphaned(object))
            .toList();
    if (orphans.isEmpty()) {
      return;
    }
    Set<String> ownerTypes =
        orphans.stream()
            .flatMap(orphan -> orphan.owners().stream())
            .flatMap(owner -> types.of(owner.ref().resourceKind()).stream())
            .map(ResourceType::name)
            .collect(toSet());
    Set<KeyPlace> places = orphans.stream().map(InventoryItem::place).collect(toSet());
    Map<String, String> owners = versions(storage, place -> ownerTypes.contains(place.resource()));
    Map<String, String> now = versions(storage, places::contains);
    for (InventoryItem orphan : orphans) {
      if (!orphan.resourceVersion().equals(now.get(orphan.uid()))
          || orphan.owners().stream().anyMatch(owner -> owners.containsKey(owner.ref().uid()))) {
        unsettled.add(orphan.uid());
      }
    }
  }

  private Map<String, String> versions(StorageReader storage, Predicate<KeyPlace> wanted) {
    Map<String, String> byUid = new HashMap<>();
    Consumer<StoredValue> note =
        value -> {
          Value metadata = value.object().get("metadata");
          byUid.put(
              metadata.get("uid").scalar().orElse(""), metadata.get("resourceVersion").text());
        };
    storage.readValues(wanted, IDENTITY, note).forEach(this::leftOut);
    return byUid;
  }

  ServedTypes types() {
    return types;
  }

  /** Returns the objects whose values could be read. */
  Collection<InventoryItem> objects() {
    return byUid.values();
  }

  Optional<InventoryItem> find(ObjectRef ref) {
    return Optional.ofNullable(byUid.get(ref.uid()));
  }

  Optional<InventoryItem> find(KeyPlace place, String name) {
    return Optional.ofNullable(byPlace.getOrDefault(place, Map.of()).get(name));
  }

  List<InventoryItem> dependentsOf(InventoryItem owner) {
    return dependents.get(owner.uid());
  }

  /** Returns whether it has owners, and none of them was found. */
  boolean seemsOrphaned(InventoryItem object) {
    return !object.owners().isEmpty()
        && object.owners().stream().noneMatch(owner -> byUid.containsKey(owner.ref().uid()));
  }

  /** Returns whether a second look showed that what seemed to be an orphan is in flux. */
  boolean isUnsettled(InventoryItem object) {
    return unsettled.contains(object.uid());
  }

  boolean isSurelyOrphaned(InventoryItem object) {
    return object.owners().stream().allMatch(owner -> isGone(owner.ref()));
  }

  /**
   * Returns whether the garbage collector would find an owner gone. It must be able to ask for it:
   * in the very version that is named, and in the namespace of the dependent.
   */
  boolean isGone(ObjectRef owner) {
    return !byUid.containsKey(owner.uid())
        && types
            .of(owner.resourceKind())
            .filter(type -> !type.namespaced() || !owner.namespace().isEmpty())
            .filter(type -> wasRead(type, type.namespaced() ? owner.namespace() : ""))
            .isPresent();
  }

  /** A built-in type that has no key may be in another etcd. A custom one cannot be. */
  private boolean wasRead(ResourceType type, String namespace) {
    String resource = type.name();
    return !unread.containsKey(resource)
        && !undecoded.containsKey(KeyPlace.of(resource, namespace))
        && (resources.contains(resource)
            || types.isCustom(resource)
            || (throughApiServer && type.namespaced()));
  }

  /** Returns a resource that was not read in full, and could hold a dependent of this object. */
  Optional<String> blindSpotOf(InventoryItem owner) {
    return blindSpots.computeIfAbsent(owner.place().namespace(), this::blindSpotIn);
  }

  private Optional<String> blindSpotIn(String namespace) {
    Predicate<String> couldBeThere =
        resource ->
            namespace.isEmpty()
                || types.of(resource).map(ResourceType::namespaced).orElse(true)
                // An etcd without namespaces is not the main one, and lacks nearly every type.
                || (!throughApiServer && resource.equals("namespaces"));
    return Stream.concat(
            unread.keySet().stream().filter(couldBeThere),
            undecoded.keySet().stream()
                .filter(place -> namespace.isEmpty() || place.namespace().equals(namespace))
                .map(KeyPlace::resource))
        .min(naturalOrder());
  }

  /** Returns why some resources were not read. */
  List<Reason> gaps() {
    Map<String, Reason> gaps = new TreeMap<>(unread);
    undecoded.forEach(
        (place, form) ->
            gaps.putIfAbsent(
                place.resource(),
                new Reason(
                    Reason.UNAVAILABLE,
                    "some "
                        + place.resource()
                        + " are "
                        + Names.of(form)
                        + ", so they were not judged",
                    "Read through the API server, which decodes them.")));
    return List.copyOf(gaps.values());
  }
}
