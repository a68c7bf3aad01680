package dev.plimsoll.k8s.internal;

import dev.plimsoll.formats.KubernetesLayout;
import dev.plimsoll.spi.lister.ResourceKind;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The types that every cluster has, for when there is no server to ask. */
public final class BuiltInTypes {
  // A line is a version, then its kinds. After a kind stands ^ if it is cluster-scoped,
  // and + if it has a scale subresource.
  private static final String TABLE =
      """
      v1 Pod Node^ Namespace^ Service ReplicationController+ ConfigMap Secret
      v1 Endpoints Event LimitRange ResourceQuota ServiceAccount PodTemplate
      v1 PersistentVolume^ PersistentVolumeClaim
      apps/v1 Deployment+ ReplicaSet+ StatefulSet+ DaemonSet ControllerRevision
      batch/v1 Job CronJob
      autoscaling/v2 HorizontalPodAutoscaler
      policy/v1 PodDisruptionBudget
      coordination.k8s.io/v1 Lease
      discovery.k8s.io/v1 EndpointSlice
      networking.k8s.io/v1 Ingress NetworkPolicy IngressClass^
      rbac.authorization.k8s.io/v1 Role RoleBinding ClusterRole^ ClusterRoleBinding^
      storage.k8s.io/v1 StorageClass^ CSIDriver^ CSINode^ VolumeAttachment^
      scheduling.k8s.io/v1 PriorityClass^
      node.k8s.io/v1 RuntimeClass^
      admissionregistration.k8s.io/v1 MutatingWebhookConfiguration^ ValidatingWebhookConfiguration^
      apiregistration.k8s.io/v1 APIService^
      apiextensions.k8s.io/v1 CustomResourceDefinition^
      """;

  public static final List<KnownType> ALL =
      TABLE
          .lines()
          .map(line -> List.of(line.split(" ")))
          .flatMap(words -> words.stream().skip(1).map(word -> parse(words.get(0), word)))
          .toList();

  private BuiltInTypes() {}

  public static boolean hasGroup(String group) {
    return ALL.stream().anyMatch(type -> type.kind().group().equals(group));
  }

  /** Guesses as controller-gen does, which is right for every built-in kind. */
  public static String plural(String kind) {
    String name = kind.toLowerCase(Locale.ROOT);
    if (name.equals("endpoints")) {
      return name;
    }
    return name.matches(".*(s|x|ch|sh)")
        ? name + "es"
        : name.replaceFirst("([^aeiou])y$", "$1ie") + "s";
  }

  private static KnownType parse(String apiVersion, String word) {
    ResourceKind kind = ResourceKind.parse(apiVersion, word.replaceFirst("[+^]$", ""));
    String plural = plural(kind.kind());
    String resource = kind.group().isEmpty() ? plural : plural + "." + kind.group();
    List<String> shortNames =
        KubernetesLayout.shortNames().entrySet().stream()
            .filter(name -> name.getValue().equals(resource))
            .map(Map.Entry::getKey)
            .sorted()
            .toList();
    return new KnownType(kind, plural, !word.endsWith("^"), word.endsWith("+"), shortNames, true);
  }
}
