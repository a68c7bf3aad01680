package dev.plimsoll.formats.codec;

import dev.plimsoll.spi.lister.ResourceType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The names that kubectl gives to the resources whose keys do not hold their group. */
public final class BuiltIns {
  // A line is a group, then its resources. FOLDER=RESOURCE where the folder has another name.
  // A resource of the core group that is in a folder of its own name needs no entry.
  private static final Map<String, String> KUBERNETES =
      table(
          """
          core minions=nodes controllers=replicationcontrollers
          core services/specs=services services/endpoints=endpoints
          admissionregistration.k8s.io mutatingadmissionpolicies mutatingadmissionpolicybindings
          admissionregistration.k8s.io validatingadmissionpolicies validatingadmissionpolicybindings
          admissionregistration.k8s.io mutatingwebhookconfigurations validatingwebhookconfigurations
          apps controllerrevisions daemonsets deployments replicasets statefulsets
          autoscaling horizontalpodautoscalers
          batch cronjobs jobs
          certificates.k8s.io certificatesigningrequests clustertrustbundles podcertificaterequests
          coordination.k8s.io leases leasecandidates
          discovery.k8s.io endpointslices
          flowcontrol.apiserver.k8s.io flowschemas prioritylevelconfigurations
          internal.apiserver.k8s.io storageversions
          networking.k8s.io ingress=ingresses ingressclasses ipaddresses networkpolicies servicecidrs
          node.k8s.io runtimeclasses
          policy poddisruptionbudgets podsecuritypolicy=podsecuritypolicies
          rbac.authorization.k8s.io clusterrolebindings clusterroles rolebindings roles
          resource.k8s.io deviceclasses devicetaintrules resourceclaims resourceclaimtemplates
          resource.k8s.io resourceslices
          scheduling.k8s.io priorityclasses workloads
          storage.k8s.io csidrivers csinodes csistoragecapacities storageclasses
          storage.k8s.io volumeattachments volumeattributesclasses
          storagemigration.k8s.io storageversionmigrations
          """);

  private static final Map<String, String> OPENSHIFT =
      table(
          """
          apps.openshift.io deploymentconfigs
          authorization.openshift.io rolebindingrestrictions
          build.openshift.io buildconfigs builds
          image.openshift.io images imagestreams
          network.openshift.io registry/sdnnetworks=clusternetworks registry/sdnsubnets=hostsubnets
          network.openshift.io registry/sdnnetnamespaces=netnamespaces
          network.openshift.io registry/egressnetworkpolicy=egressnetworkpolicies
          oauth.openshift.io oauth/accesstokens=oauthaccesstokens oauth/clients=oauthclients
          oauth.openshift.io oauth/authorizetokens=oauthauthorizetokens
          oauth.openshift.io oauth/clientauthorizations=oauthclientauthorizations
          quota.openshift.io clusterresourcequotas
          route.openshift.io routes
          security.openshift.io rangeallocations
          template.openshift.io brokertemplateinstances templateinstances templates
          user.openshift.io groups useridentities=identities users
          """);

  private static final Set<String> BOOKKEEPING =
      Set.of("masterleases", "peerserverleases", "ranges");

  private BuiltIns() {}

  /** Returns the folder under the API server's prefix in which a type's keys are. */
  public static String folderOf(ResourceType type) {
    String group = type.kind().group();
    return KUBERNETES.entrySet().stream()
        .filter(entry -> entry.getValue().equals(type.name()))
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(group.contains(".") ? group + "/" + type.plural() : type.plural());
  }

  /** Returns the resource whose keys are in a folder, if it has an entry. */
  public static @Nullable String resourceAt(String folder, boolean openShift) {
    return (openShift ? OPENSHIFT : KUBERNETES).get(folder);
  }

  /** Returns whether the folder holds kube-apiserver's own records, which are no API objects. */
  public static boolean isBookkeeping(String folder) {
    return BOOKKEEPING.contains(folder);
  }

  private static Map<String, String> table(String text) {
    Map<String, String> resources = new HashMap<>();
    text.lines()
        .map(line -> List.of(line.split(" ")))
        .forEach(
            words -> {
              String suffix = words.get(0).equals("core") ? "" : "." + words.get(0);
              for (String word : words.subList(1, words.size())) {
                int equals = word.indexOf('=');
                resources.put(
                    equals < 0 ? word : word.substring(0, equals),
                    word.substring(equals + 1) + suffix);
              }
            });
    return Map.copyOf(resources);
  }
}
