package dev.plimsoll.reports.internal.waste;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Owner;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.storage.KeyPlace;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the rules need to know of one stored object.
 *
 * @param revision its place in a history: a Helm release's version, or a Deployment's revision
 * @param idle whether it has run its course: finished, superseded, or scaled to nothing
 * @param pinned whether it has a finalizer or is already being deleted
 */
record StoredObject(
    KeyPlace place,
    String name,
    String uid,
    List<Owner> owners,
    String created,
    long revision,
    boolean idle,
    boolean pinned) {
  static final String PODS = "pods";
  static final String JOBS = "jobs.batch";
  static final String REPLICA_SETS = "replicasets.apps";
  static final String DEPLOYMENTS = "deployments.apps";

  private static final String REVISION = "deployment.kubernetes.io/revision";
  private static final Pattern HELM_RECORD =
      Pattern.compile("sh\\.helm\\.release\\.v1\\.(.+)\\.v(\\d{1,18})");

  static final Projection FIELDS =
      Projection.of(
              "metadata.name",
              "metadata.uid",
              "metadata.ownerReferences",
              "metadata.creationTimestamp",
              "metadata.deletionTimestamp",
              "metadata.finalizers",
              "metadata.labels.owner",
              "metadata.labels.status",
              "type",
              "spec.replicas",
              "status.replicas",
              "status.phase",
              "status.conditions.type",
              "status.conditions.status")
          .and(Projection.annotations(REVISION));

  static StoredObject of(KeyPlace place, Value object) {
    Value metadata = object.get("metadata");
    String name = metadata.get("name").text();
    Matcher helm = HELM_RECORD.matcher(name);
    boolean isRelease = helm.matches() && isHelms(place, object);
    String revision =
        isRelease ? helm.group(2) : metadata.get("annotations").get(REVISION).scalar().orElse("");
    return new StoredObject(
        place,
        name,
        metadata.get("uid").text(),
        metadata.get("ownerReferences").elements().stream()
            .map(reference -> owner(reference, place))
            .toList(),
        metadata.get("creationTimestamp").text(),
        revision.matches("\\d{1,18}") && (isRelease || place.resource().endsWith(".apps"))
            ? Long.parseLong(revision)
            : 0,
        isRelease
            ? !metadata.at("labels.status").text().matches("deployed|pending.*|uninstalling")
            : isIdle(place.resource(), object),
        metadata.get("deletionTimestamp").isPresent()
            || !metadata.get("finalizers").elements().isEmpty());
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
      case PODS -> object.at("status.phase").text().matches("Succeeded|Failed");
      case JOBS ->
          object.at("status.conditions").elements().stream()
              .anyMatch(
                  condition ->
                      condition.get("type").text().matches("Complete|Failed")
                          && condition.get("status").text().equals("True"));
      case REPLICA_SETS ->
          object.at("spec.replicas").integer().orElse(1) == 0
              && object.at("status.replicas").integer().orElse(0) == 0;
      default -> false;
    };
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
