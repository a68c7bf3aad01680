package dev.plimsoll.storage.internal.waste;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;

import dev.plimsoll.spi.lister.Owner;
import dev.plimsoll.spi.lister.ResourceType;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * The guards, which stand between every rule and a command. They are pure functions of the
 * inventory, and err towards keeping an object.
 *
 * @param notAfter the latest time at which waste may have run its course
 */
record Cleanup(Inventory inventory, Instant notAfter) {
  /** Deleting one of these takes data or other objects with it, which no reference shows. */
  private static final Set<String> HOLDS_MORE =
      Set.of(
          "namespaces",
          "nodes",
          "persistentvolumes",
          "persistentvolumeclaims",
          "services",
          "serviceaccounts",
          "apiservices.apiregistration.k8s.io",
          ServedTypes.DEFINITIONS);

  /** These make pods by number, and do not care about one that has ended. */
  private static final Set<String> DONE_WITH_ENDED_PODS =
      Set.of(InventoryItem.REPLICA_SETS, "replicationcontrollers", "daemonsets.apps");

  /** A backup may hold anything, and a name such as {@code ..} would address another object. */
  private static final Pattern SEGMENT = Pattern.compile("(?!\\.\\.?\\z)[^/%]+");

  private static final Pattern TOKEN = Pattern.compile("[\\w.-]+");

  Optional<Obstacle> obstacleTo(InventoryItem object) {
    if (pathOf(object).isEmpty()) {
      return Optional.of(Obstacle.UNREADABLE);
    }
    if (object.pinned()) {
      return Optional.of(Obstacle.FINALIZER);
    }
    if (inventory.seemsOrphaned(object) && !inventory.isSurelyOrphaned(object)) {
      return Optional.of(Obstacle.OWNER_UNKNOWN);
    }
    if (object.owners().stream()
        .anyMatch(
            owner -> inventory.find(owner.ref()).filter(InventoryItem::terminating).isPresent())) {
      return Optional.of(Obstacle.OWNER_TERMINATING);
    }
    if (object.managed()) {
      return Optional.of(Obstacle.MANAGED);
    }
    if (object.owners().stream().anyMatch(owner -> mayNeed(owner, object))) {
      return Optional.of(Obstacle.OWNED);
    }
    if (HOLDS_MORE.contains(object.place().resource())) {
      return Optional.of(Obstacle.HOLDS_MORE);
    }
    Set<InventoryItem> dependents = dependentsOf(object);
    Set<String> going =
        dependents.stream().map(InventoryItem::uid).collect(toCollection(HashSet::new));
    going.add(object.uid());
    if (!dependents.stream().allMatch(dependent -> canGoAlong(dependent, object, going))) {
      return Optional.of(Obstacle.DEPENDENTS_IN_USE);
    }
    // Helm gives its records no dependents, so one can be deleted in a way that leaves any be.
    if (inventory.blindSpotOf(object).isPresent()
        && (object.release().isEmpty() || !dependents.isEmpty())) {
      return Optional.of(Obstacle.DEPENDENTS_UNKNOWN);
    }
    return object.since().isAfter(notAfter) ? Optional.of(Obstacle.TOO_RECENT) : Optional.empty();
  }

  /** Returns the deletion of an object that has no obstacle. */
  Deletion deletionOf(InventoryItem object) {
    return new Deletion(
        object,
        pathOf(object).orElseThrow(),
        dependentsOf(object),
        inventory.blindSpotOf(object).isEmpty());
  }

  /** Only Kubernetes' own controllers are known not to run a Job or a pod again once it is gone. */
  private boolean mayNeed(Owner owner, InventoryItem object) {
    if (!(object.is(InventoryItem.JOBS) || object.is(InventoryItem.PODS))
        || inventory.isGone(owner.ref())) {
      return false;
    }
    return inventory
        .find(owner.ref())
        .filter(found -> owner.controller() && object.idle())
        .filter(
            found ->
                object.is(InventoryItem.JOBS)
                    ? found.is("cronjobs.batch")
                    : (found.is(InventoryItem.JOBS) && found.idle())
                        || DONE_WITH_ENDED_PODS.contains(found.place().resource()))
        .isEmpty();
  }

  private Set<InventoryItem> dependentsOf(InventoryItem owner) {
    Set<InventoryItem> found = new LinkedHashSet<>();
    Deque<InventoryItem> waiting = new ArrayDeque<>(inventory.dependentsOf(owner));
    while (!waiting.isEmpty()) {
      InventoryItem dependent = waiting.remove();
      if (!dependent.equals(owner) && found.add(dependent)) {
        waiting.addAll(inventory.dependentsOf(dependent));
      }
    }
    return found;
  }

  /** Returns whether a dependent would surely go with its owner, and nobody would miss it. */
  private boolean canGoAlong(InventoryItem dependent, InventoryItem owner, Set<String> going) {
    String namespace = owner.place().namespace();
    return !dependent.pinned()
        && !dependent.isAtWork()
        && !HOLDS_MORE.contains(dependent.place().resource())
        && (namespace.isEmpty() || namespace.equals(dependent.place().namespace()))
        && inventory.types().of(dependent.place().resource()).isPresent()
        && dependent.owners().stream()
            .map(Owner::ref)
            .allMatch(
                ref ->
                    going.contains(ref.uid())
                        ? inventory.types().of(ref.resourceKind()).isPresent()
                        : inventory.isGone(ref));
  }

  private Optional<String> pathOf(InventoryItem object) {
    if (!TOKEN.matcher(object.uid()).matches()
        || !TOKEN.matcher(object.resourceVersion()).matches()) {
      return Optional.empty();
    }
    return inventory
        .types()
        .of(object.place().resource())
        .map(type -> segments(type, object))
        .filter(segments -> segments.stream().allMatch(SEGMENT.asMatchPredicate()))
        .map(
            segments ->
                segments.stream()
                    .map(segment -> URLEncoder.encode(segment, UTF_8).replace("+", "%20"))
                    .collect(joining("/", "/", "")));
  }

  private static List<String> segments(ResourceType type, InventoryItem object) {
    String group = type.kind().group();
    List<String> segments =
        new ArrayList<>(group.isEmpty() ? List.of("api") : List.of("apis", group));
    segments.add(type.kind().version());
    if (type.namespaced()) {
      segments.addAll(List.of("namespaces", object.place().namespace()));
    }
    segments.addAll(List.of(type.plural(), object.name()));
    return segments;
  }
}
