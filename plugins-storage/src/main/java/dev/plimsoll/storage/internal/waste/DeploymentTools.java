package dev.plimsoll.storage.internal.waste;

import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.util.List;
import java.util.regex.Pattern;

/** Recognises the objects that a deployment tool keeps in being, by the marks that it leaves. */
final class DeploymentTools {
  private static final List<String> ANNOTATIONS =
      List.of(
          "meta.helm.sh/release-name",
          "helm.sh/hook",
          "argocd.argoproj.io/tracking-id",
          "argocd.argoproj.io/hook",
          "configmanagement.gke.io/managed",
          "config.k8s.io/owning-inventory");
  private static final List<String> LABELS =
      List.of(
          "argocd.argoproj.io/instance",
          "kustomize.toolkit.fluxcd.io/name",
          "helm.toolkit.fluxcd.io/name",
          "kapp.k14s.io/app",
          "objectset.rio.cattle.io/hash",
          "applyset.kubernetes.io/part-of");

  /** Helm and Argo CD may leave only these, but so do programs on whatever they write. */
  private static final List<String> COMMON_LABELS =
      List.of("app.kubernetes.io/managed-by", "app.kubernetes.io/instance", "heritage");

  private static final Pattern FIELD_MANAGER =
      Pattern.compile("argocd.*|kustomize-controller|helm-controller|Terraform|HashiCorp|pulumi.*");

  static final Projection FIELDS =
      Projection.of("metadata.labels", "metadata.managedFields.manager")
          .and(Projection.annotations(ANNOTATIONS.toArray(String[]::new)));

  private DeploymentTools() {}

  /**
   * Returns whether a tool would make an object again.
   *
   * @param runs whether it would then run again, so that a doubtful mark is enough
   */
  static boolean manage(Value object, boolean runs) {
    Value metadata = object.get("metadata");
    return hasAny(metadata.get("annotations"), ANNOTATIONS)
        || hasAny(metadata.get("labels"), LABELS)
        || (runs && hasAny(metadata.get("labels"), COMMON_LABELS))
        || metadata.get("managedFields").elements().stream()
            .anyMatch(entry -> FIELD_MANAGER.matcher(entry.get("manager").text()).matches());
  }

  private static boolean hasAny(Value map, List<String> keys) {
    return keys.stream().anyMatch(key -> map.get(key).isPresent());
  }
}
