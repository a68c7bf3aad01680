package dev.plimsoll.k8s.internal.files;

import dev.plimsoll.spi.lister.ResourceKind;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the workloads of {@code extensions/v1beta1} as those of {@code apps/v1}. Until Kubernetes
 * 1.16 the API server served each of these objects in both groups.
 */
final class RetiredVersions {
  private static final String RETIRED = "extensions/v1beta1";
  private static final String CURRENT = "apps/v1";
  private static final Set<String> KINDS = Set.of("Deployment", "ReplicaSet", "DaemonSet");

  private RetiredVersions() {}

  /** Converts an object and its owner references in place, and returns its kind afterwards. */
  static ResourceKind convert(ResourceKind kind, Map<String, @Nullable Object> object) {
    if (Defaults.members(object.get("metadata")).get("ownerReferences") instanceof List<?> owners) {
      owners.forEach(owner -> relabel(Defaults.members(owner)));
    }
    if (!relabel(object)) {
      return kind;
    }
    // The selector could be left out then, and was the template's labels.
    Map<String, @Nullable Object> spec = Defaults.members(object.get("spec"));
    Object labels =
        Defaults.members(Defaults.members(spec.get("template")).get("metadata")).get("labels");
    if (labels != null) {
      spec.putIfAbsent("selector", Map.of("matchLabels", labels));
    }
    return ResourceKind.parse(CURRENT, kind.kind());
  }

  private static boolean relabel(Map<String, @Nullable Object> typed) {
    return typed.get("kind") instanceof String kind
        && KINDS.contains(kind)
        && typed.replace("apiVersion", RETIRED, CURRENT);
  }
}
