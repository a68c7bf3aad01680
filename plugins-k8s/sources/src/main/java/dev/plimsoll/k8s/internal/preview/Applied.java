package dev.plimsoll.k8s.internal.preview;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.k8s.model.workload.ReplicasResolver;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * An object as it would be after its manifest was applied.
 *
 * @param live what the cluster has under that name now
 */
record Applied(Manifest manifest, Optional<KubeObject> live) {
  /**
   * What a server or a controller sets, and so what a manifest that is silent on it leaves alone.
   */
  private static final Map<String, List<String>> KEPT =
      Map.of(
          "metadata", List.of("uid", "creationTimestamp", "ownerReferences"),
          "spec", List.of("replicas", "nodeName"));

  /** What must be known of the live object, beside the fields that readers want. */
  static final Projection LIVE_FIELDS =
      Projection.of(
          "metadata.uid",
          "metadata.creationTimestamp",
          "metadata.ownerReferences",
          "metadata.labels",
          "spec.replicas",
          "spec.nodeName",
          "spec.selector");

  /**
   * Returns the manifest, with the live object's identity and status. One that is misshapen is left
   * as it is.
   */
  Manifest result() {
    try {
      return new Manifest(Value.of(merged()), manifest.origin());
    } catch (MalformedException e) {
      return manifest;
    }
  }

  private Map<String, Object> merged() {
    Map<String, Object> object = members(manifest.json());
    Map<String, Object> metadata = members(manifest.json().get("metadata"));
    Map<String, Object> spec = members(manifest.json().get("spec"));
    // An annotation or a status is carried over only as far as some reader wants it.
    live.map(found -> Value.of(found.field("").json().orElse(null)))
        .ifPresent(
            now -> {
              KEPT.forEach(
                  (part, names) ->
                      names.forEach(
                          name ->
                              keep(
                                  now.at(part + "." + name),
                                  part.equals("spec") ? spec : metadata,
                                  name)));
              now.at("metadata.uid").json().ifPresent(uid -> metadata.put("uid", uid));
              for (String map : List.of("labels", "annotations")) {
                Map<String, Object> both = members(now.at("metadata." + map));
                both.putAll(members(manifest.json().at("metadata." + map)));
                metadata.put(map, both);
              }
              if (kind().equals(Kinds.JOB)) {
                keep(now.at("spec.selector"), spec, "selector");
              }
              now.at("status").json().ifPresent(status -> object.put("status", status));
            });
    if (ReplicasResolver.BUILT_IN.contains(kind())) {
      spec.putIfAbsent("replicas", 1);
    }
    object.put("metadata", metadata);
    if (!spec.isEmpty()) {
      object.put("spec", spec);
    }
    return object;
  }

  ResourceKind kind() {
    return ResourceKind.parse(
            manifest.json().get("apiVersion").text(), manifest.json().get("kind").text())
        .anyVersion();
  }

  private static void keep(Value field, Map<String, Object> into, String name) {
    field.json().ifPresent(value -> into.putIfAbsent(name, value));
  }

  /** Returns a copy of an object's members that can be changed. */
  static Map<String, Object> members(Value object) {
    Map<String, Object> members = new HashMap<>();
    object.members().forEach((name, member) -> members.put(name, member.json().orElseThrow()));
    return members;
  }
}
