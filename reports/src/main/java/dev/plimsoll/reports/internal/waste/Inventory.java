package dev.plimsoll.reports.internal.waste;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.spi.internal.Names;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Owner;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StorageReader;
import dev.plimsoll.spi.storage.StoredValue;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The stored objects that a rule could concern, and the UIDs of all the others. */
final class Inventory {
  private static final String DEFINITIONS = "customresourcedefinitions.apiextensions.k8s.io";
  private static final Projection FIELDS =
      StoredObject.FIELDS.and(Projection.of("apiVersion", "kind", "spec.group", "spec.names.kind"));

  /** Namespaced kinds that every cluster keeps in its main etcd, even when it has none of them. */
  private static final Map<ResourceKind, String> ALWAYS_STORED =
      Map.of(
          Kinds.POD,
          StoredObject.PODS,
          Kinds.JOB,
          StoredObject.JOBS,
          Kinds.CRON_JOB,
          "cronjobs.batch",
          Kinds.REPLICA_SET,
          StoredObject.REPLICA_SETS,
          Kinds.DEPLOYMENT,
          StoredObject.DEPLOYMENTS,
          Kinds.STATEFUL_SET,
          "statefulsets.apps",
          Kinds.DAEMON_SET,
          "daemonsets.apps",
          ResourceKind.of("", "ConfigMap"),
          "configmaps",
          ResourceKind.of("", "Secret"),
          "secrets",
          ResourceKind.of("", "Service"),
          "services");

  private final Map<String, StoredObject> byUid = new LinkedHashMap<>();
  private final Set<String> uids = new HashSet<>();
  private final ListMultimap<String, StoredObject> dependents = ArrayListMultimap.create();
  private final Map<ResourceKind, String> resourceOf = new HashMap<>(ALWAYS_STORED);
  private final Map<String, Reason> unread = new TreeMap<>();

  private Inventory() {}

  static Inventory read(StorageReader storage) {
    Inventory inventory = new Inventory();
    inventory.unread.putAll(storage.readValues(KeyPlace::isApiObject, FIELDS, inventory::add));
    // Types may be listed one after another, so an owner that was made meanwhile could seem to be
    // gone. It is older than its dependents, so a second look at its type is sure to find it.
    Set<String> doubted =
        inventory.objects().stream()
            .filter(inventory::isOrphan)
            .flatMap(orphan -> orphan.owners().stream())
            .map(owner -> inventory.resourceOf.get(owner.ref().resourceKind().anyVersion()))
            .collect(toSet());
    if (!doubted.isEmpty()) {
      inventory.unread.putAll(
          storage.readValues(
              place -> doubted.contains(place.resource()),
              Projection.of("metadata.uid"),
              value -> inventory.uids.add(value.object().at("metadata.uid").scalar().orElse(""))));
    }
    return inventory;
  }

  private void add(StoredValue value) {
    String resource = value.place().resource();
    StoredValue.Form form = value.form();
    try {
      if (form == StoredValue.Form.OBJECT) {
        add(value.place(), value.object());
      }
    } catch (MalformedException e) {
      form = StoredValue.Form.UNDECODABLE;
    }
    if (form != StoredValue.Form.OBJECT && !unread.containsKey(resource)) {
      unread.put(
          resource,
          new Reason(
              Reason.UNAVAILABLE,
              "some " + resource + " are " + Names.of(form) + ", so they were not judged",
              "Read through the API server, which decodes them."));
    }
  }

  private void add(KeyPlace place, Value json) {
    StoredObject object = StoredObject.of(place, json);
    uids.add(object.uid());
    resourceOf.put(
        ResourceKind.parse(json.get("apiVersion").text(), json.get("kind").text()).anyVersion(),
        place.resource());
    if (object.is(DEFINITIONS)) {
      resourceOf.put(
          new ResourceKind(json.at("spec.group").text(), "", json.at("spec.names.kind").text()),
          object.name());
    }
    if (object.idle() || object.revision() > 0 || !object.owners().isEmpty()) {
      byUid.put(object.uid(), object);
    }
    object.owners().forEach(owner -> dependents.put(owner.ref().uid(), object));
  }

  Collection<StoredObject> objects() {
    return byUid.values();
  }

  /** Returns an object, unless no rule could concern it. */
  Optional<StoredObject> find(ObjectRef ref) {
    return Optional.ofNullable(byUid.get(ref.uid()));
  }

  List<StoredObject> dependentsOf(StoredObject owner) {
    return dependents.get(owner.uid());
  }

  boolean exists(ObjectRef ref) {
    return uids.contains(ref.uid());
  }

  boolean wasRead(String resource) {
    return !unread.containsKey(resource);
  }

  /** Returns whether it has owners, and each of them is surely gone: its whole type was read. */
  boolean isOrphan(StoredObject object) {
    return !object.owners().isEmpty()
        && object.owners().stream()
            .map(Owner::ref)
            .allMatch(
                owner -> {
                  String resource = resourceOf.get(owner.resourceKind().anyVersion());
                  return !exists(owner) && resource != null && wasRead(resource);
                });
  }

  /** Returns why some resources were not read. */
  List<Reason> gaps() {
    return List.copyOf(unread.values());
  }
}
