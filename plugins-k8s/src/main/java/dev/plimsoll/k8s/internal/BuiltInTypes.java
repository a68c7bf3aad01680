package dev.plimsoll.k8s.internal;

import dev.plimsoll.spi.lister.ResourceKind;
import java.util.List;
import java.util.Locale;

/** The types that every cluster has, for when there is no server to ask. */
public final class BuiltInTypes {
  // A line is a version, then its kinds. After a kind: its short name, ^ if it is cluster-scoped,
  // and + if it has a scale subresource.
  private static final String TABLE =
      """
      v1 Pod:po Node:no^ Namespace:ns^ Service:svc ReplicationController:rc+ ConfigMap:cm Secret
      v1 Endpoints:ep Event:ev LimitRange:limits ResourceQuota:quota ServiceAccount:sa PodTemplate
      v1 PersistentVolume:pv^ PersistentVolumeClaim:pvc
      apps/v1 Deployment:deploy+ ReplicaSet:rs+ StatefulSet:sts+ DaemonSet:ds ControllerRevision
      batch/v1 Job CronJob:cj
      autoscaling/v2 HorizontalPodAutoscaler:hpa
      policy/v1 PodDisruptionBudget:pdb
      coordination.k8s.io/v1 Lease
      discovery.k8s.io/v1 EndpointSlice
      networking.k8s.io/v1 Ingress:ing NetworkPolicy:netpol IngressClass^
      rbac.authorization.k8s.io/v1 Role RoleBinding ClusterRole^ ClusterRoleBinding^
      storage.k8s.io/v1 StorageClass:sc^ CSIDriver^ CSINode^ VolumeAttachment^
      scheduling.k8s.io/v1 PriorityClass:pc^
      node.k8s.io/v1 RuntimeClass^
      admissionregistration.k8s.io/v1 MutatingWebhookConfiguration^ ValidatingWebhookConfiguration^
      apiregistration.k8s.io/v1 APIService^
      apiextensions.k8s.io/v1 CustomResourceDefinition:crd^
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
    List<String> names = List.of(word.replaceFirst("[+^]$", "").split(":"));
    return new KnownType(
        ResourceKind.parse(apiVersion, names.get(0)),
        plural(names.get(0)),
        !word.endsWith("^"),
        word.endsWith("+"),
        names.subList(1, names.size()),
        true);
  }
}
