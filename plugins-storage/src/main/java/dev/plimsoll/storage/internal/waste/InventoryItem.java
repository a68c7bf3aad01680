package dev.plimsoll.storage.internal.waste;

import static java.util.Comparator.naturalOrder;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Owner;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.storage.KeyPlace;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the rules and the guards need to know of one stored object.
 *
 * @param uid empty if its value could not be read
 * @param revision its place in a history: a Helm release's version, or a Deployment's revision
 * @param idle whether it has run its course: finished, superseded, or scaled to nothing
 * @param since when it ran its course, or else when it was last written
 * @param pinned whether it has a finalizer or is already being deleted
 * @param managed whether a deployment tool would make it again
 */
record InventoryItem(
    KeyPlace place,
    String name,
    String uid,
    String resourceVersion,
    long bytes,
    List<Owner> owners,
    long revision,
    boolean idle,
    Instant since,
    boolean pinned,
    boolean terminating,
    boolean managed) {
  static final String PODS = "pods";
  static final String JOBS = "jobs.batch";
  static final String REPLICA_SETS = "replicasets.apps";
  static final String DEPLOYMENTS = "deployments.apps";

  private static final String REVISION = "deployment.kubernetes.io/revision";
  private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");
  private static final Pattern HELM_RECORD =
      Pattern.compile("sh\\.helm\\.release\\.v1\\.(.+)\\.v(\\d{1,18})");
  private static final Set<String> OTHER_WORKLOADS =
      Set.of(
          DEPLOYMENTS,
          "statefulsets.apps",
          "daemonsets.apps",
          "cronjobs.batch",
          "replicationcontrollers");

  static final Projection FIELDS =
      Projection.of(
              "metadata.name",
              "metadata.uid",
              "metadata.resourceVersion",
              "metadata.ownerReferences",
              "metadata.creationTimestamp",
              "metadata.deletionTimestamp",
              "metadata.finalizers",
              "metadata.labels",
              "metadata.managedFields.time",
              "type",
              "spec.replicas",
              "status.replicas",
              "status.phase",
              "status.completionTime",
              "status.containerStatuses.state.terminated.finishedAt",
              "status.conditions.type",
              "status.conditions.status",
              "status.conditions.lastTransitionTime")
          .and(Projection.annotations(REVISION))
          .and(DeploymentTools.FIELDS);

  static InventoryItem of(KeyPlace place, Value object, long bytes) {
    Value metadata = object.get("metadata");
    String name = metadata.get("name").text();
    Matcher helm = HELM_RECORD.matcher(name);
    boolean isRelease = helm.matches() && isHelms(place, object);
    String revision =
        isRelease ? helm.group(2) : metadata.get("annotations").get(REVISION).scalar().orElse("");
    List<Owner> owners =
        metadata.get("ownerReferences").elements().stream()
            .map(reference -> owner(reference, place))
            .toList();
    boolean terminating = metadata.get("deletionTimestamp").isPresent();
    boolean runs = place.resource().equals(JOBS) || place.resource().equals(PODS);
    return new InventoryItem(
        place,
        name,
        metadata.get("uid").text(),
        metadata.get("resourceVersion").text(),
        bytes,
        owners,
        NUMBER.matcher(revision).matches() && (isRelease || place.resource().endsWith(".apps"))
            ? Long.parseLong(revision)
            : 0,
        isRelease
            ? !metadata.at("labels.status").text().matches("deployed|pending.*|uninstalling")
            : isIdle(place.resource(), object),
        (isRelease ? supersession(metadata) : latest(finishes(place.resource(), object)))
            .orElseGet(() -> lastWrite(metadata)),
        terminating || !metadata.get("finalizers").elements().isEmpty(),
        terminating,
        // What a controller makes inherits the marks of its template, but not its manager.
        owners.isEmpty() && !isRelease && DeploymentTools.manage(object, runs));
  }

  /** Returns an object of which only the key and the size are known. */
  static InventoryItem unreadable(KeyPlace place, String name, long bytes) {
    return new InventoryItem(
        place, name, "", "", bytes, List.of(), 0, false, Instant.MAX, false, false, false);
  }

  private static boolean isHelms(KeyPlace place, Value object) {
    return switch (place.resource()) {
      case "secrets" -> object.get("type").text().equals("helm.sh/release.v1");
      case "configmaps" -> object.at("metadata.labels.owner").text().equals("helm");
      default -> false;
    };
  }

  private static boolean isIdle(String resource, Value object) {
    return switch (resource) {
      case PODS -> Set.of("Succeeded", "Failed").contains(object.at("status.phase").text());
      case JOBS -> endings(object).findAny().isPresent();
      case REPLICA_SETS ->
          object.at("spec.replicas").integer().orElse(1) == 0
              && object.at("status.replicas").integer().orElse(0) == 0;
      default -> false;
    };
  }

  private static Stream<Value> endings(Value job) {
    return job.at("status.conditions").elements().stream()
        .filter(condition -> Set.of("Complete", "Failed").contains(condition.get("type").text()))
        .filter(condition -> condition.get("status").text().equals("True"));
  }

  private static Stream<Value> finishes(String resource, Value object) {
    return switch (resource) {
      case PODS ->
          object.at("status.containerStatuses").elements().stream()
              .map(container -> container.at("state.terminated.finishedAt"));
      case JOBS ->
          Stream.concat(
              Stream.of(object.at("status.completionTime")),
              endings(object).map(condition -> condition.get("lastTransitionTime")));
      default -> Stream.empty();
    };
  }

  /** Helm stamps a record with this label when it marks it as superseded or failed. */
  private static Optional<Instant> supersession(Value metadata) {
    return metadata
        .at("labels.modifiedAt")
        .scalar()
        .filter(seconds -> seconds.matches("\\d{1,12}"))
        .map(seconds -> Instant.ofEpochSecond(Long.parseLong(seconds)));
  }

  private static Instant lastWrite(Value metadata) {
    Stream<Value> writes =
        metadata.get("managedFields").elements().stream().map(entry -> entry.get("time"));
    return latest(Stream.concat(Stream.of(metadata.get("creationTimestamp")), writes))
        .orElse(Instant.MAX);
  }

  /** The server writes every time in UTC and to the second, so they sort as text. */
  private static Optional<Instant> latest(Stream<Value> times) {
    try {
      return times.flatMap(time -> time.scalar().stream()).max(naturalOrder()).map(Instant::parse);
    } catch (DateTimeParseException e) {
      return Optional.of(Instant.MAX);
    }
  }

  private static Owner owner(Value reference, KeyPlace place) {
    return new Owner(
        new ObjectRef(
            reference.get("apiVersion").text(),
            reference.get("kind").text(),
            place.namespace(),
            reference.get("name").text(),
            reference.get("uid").text()),
        reference.get("controller").isTrue());
  }

  boolean is(String resource) {
    return place.resource().equals(resource);
  }

  /** Returns whether it is a pod that runs, or something that may still make one. */
  boolean isAtWork() {
    return (is(PODS) || is(JOBS) || is(REPLICA_SETS))
        ? !idle
        : OTHER_WORKLOADS.contains(place.resource());
  }

  /** Returns the Helm release that it is a record of. */
  Optional<String> release() {
    Matcher helm = HELM_RECORD.matcher(name);
    return revision > 0 && (is("secrets") || is("configmaps")) && helm.matches()
        ? Optional.of(helm.group(1))
        : Optional.empty();
  }

  Optional<ObjectRef> controller() {
    return owners.stream().filter(Owner::controller).map(Owner::ref).findFirst();
  }
}
