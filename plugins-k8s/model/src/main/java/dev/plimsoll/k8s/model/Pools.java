package dev.plimsoll.k8s.model;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The labels by which providers mark the nodes of one pool. */
public final class Pools {
  /** Karpenter's come first, since its nodes may also carry the label of a cloud's pool. */
  public static final List<String> LABELS =
      List.of(
          "karpenter.sh/nodepool",
          "karpenter.sh/provisioner-name",
          "eks.amazonaws.com/nodegroup",
          "alpha.eksctl.io/nodegroup-name",
          "cloud.google.com/gke-nodepool",
          "kubernetes.azure.com/agentpool",
          "agentpool",
          "doks.digitalocean.com/node-pool",
          "kops.k8s.io/instancegroup",
          "lke.linode.com/pool-id",
          "k8s.scaleway.com/pool-name",
          "vke.vultr.com/node-pool",
          "kubernetes.civo.com/civo-node-pool",
          "node.exoscale.net/nodepool-id",
          "ibm-cloud.kubernetes.io/worker-pool-name",
          "alibabacloud.com/nodepool-id",
          "tke.cloud.tencent.com/nodepool-id",
          "cce.cloud.com/cce-nodepool",
          "yandex.cloud/node-group-id",
          "hcloud/node-group",
          "worker.gardener.cloud/pool",
          "hypershift.openshift.io/nodePool",
          "nodepool");

  public static final List<String> ZONE_LABELS =
      List.of("topology.kubernetes.io/zone", "failure-domain.beta.kubernetes.io/zone");

  private Pools() {}

  public static Optional<String> of(Map<String, String> labels) {
    return LABELS.stream().map(labels::get).filter(Objects::nonNull).findFirst();
  }

  /** Returns whether a node only stands for a service, such as ACI, and states a vast capacity. */
  public static boolean isVirtual(Map<String, String> labels) {
    return "virtual-kubelet".equals(labels.get("type"))
        || "virtual-node".equals(labels.get("liqo.io/type"));
  }

  public static Optional<String> zoneOf(Map<String, String> labels) {
    return ZONE_LABELS.stream().map(labels::get).filter(Objects::nonNull).findFirst();
  }
}
