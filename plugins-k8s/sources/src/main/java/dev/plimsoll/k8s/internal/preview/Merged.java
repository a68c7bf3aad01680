package dev.plimsoll.k8s.internal.preview;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.k8s.model.Applied;
import dev.plimsoll.k8s.model.JsonMerge;
import dev.plimsoll.k8s.model.workload.ReplicasResolver;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An object as it would be after its manifest was applied.
 *
 * @param live what the cluster has under that name now
 * @param marked whether a reader wants to know what applying it changes
 */
record Merged(Manifest manifest, Optional<KubeObject> live, boolean marked) {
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

  /** What must be known of it besides, to tell whether its pods are replaced. */
  static final Projection TEMPLATE = Projection.of("spec.template");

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
    Map<String, Object> object = JsonMerge.membersOf(manifest.json());
    Map<String, Object> metadata = JsonMerge.membersOf(manifest.json().get("metadata"));
    Map<String, Object> spec = JsonMerge.membersOf(manifest.json().get("spec"));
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
                Map<String, Object> both = JsonMerge.membersOf(now.at("metadata." + map));
                both.putAll(JsonMerge.membersOf(manifest.json().at("metadata." + map)));
                metadata.put(map, both);
              }
              if (kind().equals(Kinds.JOB)) {
                keep(now.at("spec.selector"), spec, "selector");
              }
              if (marked) {
                object.put(Applied.FIELD, changeFrom(now.at("spec.template")).toJson());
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

  private Applied changeFrom(Value template) {
    return new Applied(
        !PodTemplates.isUnchanged(manifest.json().at("spec.template"), template),
        Stream.of("containers", "initContainers")
            .flatMap(list -> template.at("spec." + list).elements().stream())
            .map(container -> container.get("name").scalar().orElse(""))
            .toList());
  }

  private ResourceKind kind() {
    return ResourceKind.parse(
            manifest.json().get("apiVersion").text(), manifest.json().get("kind").text())
        .anyVersion();
  }

  private static void keep(Value field, Map<String, Object> into, String name) {
    field.json().ifPresent(value -> into.putIfAbsent(name, value));
  }
}
