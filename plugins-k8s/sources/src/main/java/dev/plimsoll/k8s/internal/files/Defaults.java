package dev.plimsoll.k8s.internal.files;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.model.workload.ReplicasResolver;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The API server's defaults that change an answer. A part of the wrong shape is left alone, for
 * whoever reads it to report.
 */
final class Defaults {

  private Defaults() {}

  /** This comes apart from the rest, since over a live cluster the live count is the default. */
  static void applyReplicas(ResourceKind kind, Map<String, @Nullable Object> object) {
    if (ReplicasResolver.BUILT_IN.contains(kind)) {
      object.putIfAbsent("spec", new HashMap<>());
      members(object.get("spec")).putIfAbsent("replicas", 1);
    }
  }

  static void apply(ResourceKind kind, Map<String, @Nullable Object> object) {
    Map<String, @Nullable Object> spec = members(object.get("spec"));

    if (kind.equals(Kinds.REPLICATION_CONTROLLER) && members(spec.get("selector")).isEmpty()) {
      spec.put("selector", members(members(spec.get("template")).get("metadata")).get("labels"));
    } else if (kind.equals(Kinds.NODE)) {
      members(object.get("status"))
          .putIfAbsent("allocatable", members(object.get("status")).get("capacity"));
    } else if (kind.equals(Kinds.POD)) {
      applyToPod(spec);
    }
  }

  /** Returns the namespace that an object's metadata names, or else the default. */
  static String namespace(Map<String, @Nullable Object> metadata, String otherwise) {
    String written = Objects.toString(metadata.get("namespace"), "");
    return written.isEmpty() ? otherwise : written;
  }

  private static void applyToPod(Map<String, @Nullable Object> spec) {
    for (String list : List.of("containers", "initContainers")) {
      if (spec.get(list) instanceof List<?> containers) {
        containers.forEach(
            container -> requestTheLimits(members(members(container).get("resources")), Map.of()));
      }
    }
    if (!members(members(spec.get("resources")).get("limits")).isEmpty()) {
      try {
        Map<String, String> ofContainers = new HashMap<>();
        PodShape.ofTemplate(Value.of(spec))
            .total(Requirements::requests)
            .forEach(
                (name, amount) -> {
                  if (name.equals("cpu") || name.equals("memory")) {
                    ofContainers.put(name, amount.toString());
                  }
                });
        requestTheLimits(members(spec.get("resources")), ofContainers);
      } catch (MalformedException e) {
        // Whoever reads the containers will report it.
      }
    }
  }

  /** A missing request is the preferred amount, or else the limit. */
  private static void requestTheLimits(
      Map<String, @Nullable Object> resources, Map<String, String> preferred) {
    resources.putIfAbsent("requests", new HashMap<>());
    preferred.forEach(members(resources.get("requests"))::putIfAbsent);
    members(resources.get("limits")).forEach(members(resources.get("requests"))::putIfAbsent);
  }

  /** Returns an object's members, or a map that goes nowhere if it is no object. */
  @SuppressWarnings("unchecked") // Every reader makes mutable maps with string keys.
  static Map<String, @Nullable Object> members(@Nullable Object json) {
    return json instanceof Map ? (Map<String, @Nullable Object>) json : new HashMap<>();
  }
}
