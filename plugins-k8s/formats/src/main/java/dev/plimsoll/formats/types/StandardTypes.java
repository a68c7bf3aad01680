package dev.plimsoll.formats.types;

import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * The types that an API server stores by default, in the order of its discovery. Protobuf's
 * descriptors hold neither scopes nor subresources, so a test checks this table against a server.
 */
public final class StandardTypes {
  // A line is a version, then its kinds. After a kind stands ^ if it is cluster-scoped,
  // and + if it has a scale subresource.
  private static final String TABLE =
      """
      v1 ConfigMap Endpoints Event LimitRange Namespace^ Node^ PersistentVolumeClaim
      v1 PersistentVolume^ Pod PodTemplate ReplicationController+ ResourceQuota Secret
      v1 ServiceAccount Service
      apiregistration.k8s.io/v1 APIService^
      apps/v1 ControllerRevision DaemonSet Deployment+ ReplicaSet+ StatefulSet+
      autoscaling/v2 HorizontalPodAutoscaler
      autoscaling/v1 HorizontalPodAutoscaler
      batch/v1 CronJob Job
      certificates.k8s.io/v1 CertificateSigningRequest^
      networking.k8s.io/v1 IngressClass^ Ingress IPAddress^ NetworkPolicy ServiceCIDR^
      policy/v1 PodDisruptionBudget
      rbac.authorization.k8s.io/v1 ClusterRoleBinding^ ClusterRole^ RoleBinding Role
      storage.k8s.io/v1 CSIDriver^ CSINode^ CSIStorageCapacity StorageClass^ VolumeAttachment^
      storage.k8s.io/v1 VolumeAttributesClass^
      admissionregistration.k8s.io/v1 MutatingWebhookConfiguration^ ValidatingAdmissionPolicy^
      admissionregistration.k8s.io/v1 ValidatingAdmissionPolicyBinding^
      admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration^
      apiextensions.k8s.io/v1 CustomResourceDefinition^
      scheduling.k8s.io/v1 PriorityClass^
      coordination.k8s.io/v1 Lease
      node.k8s.io/v1 RuntimeClass^
      discovery.k8s.io/v1 EndpointSlice
      resource.k8s.io/v1 DeviceClass^ ResourceClaim ResourceClaimTemplate ResourceSlice^
      flowcontrol.apiserver.k8s.io/v1 FlowSchema^ PriorityLevelConfiguration^
      """;

  public static final List<ApiType> ALL = parse();

  private StandardTypes() {}

  public static boolean hasGroup(String group) {
    return ALL.stream().anyMatch(type -> type.kind().group().equals(group));
  }

  /** Guesses a kind's plural as controller-gen does, which is right for every built-in kind. */
  public static String plural(String kind) {
    String name = kind.toLowerCase(Locale.ROOT);
    if (name.equals("endpoints")) {
      return name;
    }
    if (name.endsWith("s") || name.endsWith("x") || name.endsWith("ch") || name.endsWith("sh")) {
      return name + "es";
    }
    return (name.endsWith("y") ? name.replaceFirst("([^aeiou])y$", "$1ie") : name) + "s";
  }

  private static List<ApiType> parse() {
    List<ApiType> types = new ArrayList<>();
    for (String line : TABLE.split("\n", 0)) {
      String[] words = line.split(" ", 0);
      for (int i = 1; i < words.length; i++) {
        types.add(parse(words[0], words[i]));
      }
    }
    return List.copyOf(types);
  }

  private static ApiType parse(String apiVersion, String word) {
    ResourceKind kind = ResourceKind.parse(apiVersion, word.replace("+", "").replace("^", ""));
    ResourceType plain = ResourceType.of(kind, plural(kind.kind()), !word.endsWith("^"));
    String resource = plain.name();
    List<String> aliases = new ArrayList<>();
    ShortNames.RESOURCES.forEach(
        (shortName, owner) -> {
          if (owner.equals(resource)) {
            aliases.add(shortName);
          }
        });
    aliases.sort(null);
    aliases.add(0, kind.kind().toLowerCase(Locale.ROOT));
    return new ApiType(
        kind, plain.plural(), plain.namespaced(), word.endsWith("+"), List.copyOf(aliases));
  }
}
