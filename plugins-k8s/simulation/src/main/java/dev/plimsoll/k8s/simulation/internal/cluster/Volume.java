package dev.plimsoll.k8s.simulation.internal.cluster;

import dev.plimsoll.k8s.model.NodeSelector;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A PersistentVolume, as far as it decides where its pod may run.
 *
 * @param zones the values that it allows for each zone or region label that it has
 * @param driver the CSI driver that attaches it, or empty
 */
public record Volume(
    String name, NodeSelector affinity, Map<String, List<String>> zones, String driver) {
  static final String ZONE = "topology.kubernetes.io/zone";

  private static final List<String> ZONE_LABELS =
      List.of(
          ZONE,
          "topology.kubernetes.io/region",
          "failure-domain.beta.kubernetes.io/zone",
          "failure-domain.beta.kubernetes.io/region");

  /** The drivers that have taken over from those that were built in. */
  private static final Map<String, String> MIGRATED =
      Map.of(
          "awsElasticBlockStore", "ebs.csi.aws.com",
          "gcePersistentDisk", "pd.csi.storage.gke.io",
          "azureDisk", "disk.csi.azure.com");

  static final ResourceKind KIND = ResourceKind.of("", "PersistentVolume");
  static final Projection FIELDS =
      Projection.of(
              "metadata.deletionTimestamp",
              "spec.nodeAffinity",
              "spec.csi.driver",
              "spec.capacity",
              "spec.accessModes",
              "spec.volumeMode",
              "spec.storageClassName",
              "spec.claimRef",
              "status.phase")
          .and(
              Projection.of(
                  MIGRATED.keySet().stream().map(kind -> "spec." + kind).toArray(String[]::new)));

  static Volume of(KubeObject volume) {
    Map<String, List<String>> zones = new TreeMap<>();
    for (String key : ZONE_LABELS) {
      String allowed = volume.labels().getOrDefault(key, "");
      if (!allowed.isEmpty()) {
        zones.put(key, List.of(allowed.split("__", -1)));
      }
    }
    return new Volume(
        volume.name(),
        NodeSelector.of(volume.field("spec.nodeAffinity.required")).ignoringNames(),
        zones,
        MIGRATED.keySet().stream()
            .filter(kind -> volume.field("spec." + kind).isPresent())
            .findAny()
            .map(MIGRATED::get)
            .orElse(volume.field("spec.csi.driver").text()));
  }

  /** Returns the volume that a provisioner would make for a node, taking it to be zonal. */
  static Volume provisioned(String claim, Node node, String driver) {
    String zone = node.domain(ZONE);
    return new Volume(
        "of claim " + claim,
        NodeSelector.ANY,
        zone == null ? Map.of() : Map.of(ZONE, List.of(zone)),
        driver);
  }

  public boolean reaches(Node node) {
    return affinity.admits(node.state()) && isInZones(node);
  }

  /** A node with no zone or region label at all is taken to be in a cluster of one zone. */
  private boolean isInZones(Node node) {
    for (Map.Entry<String, List<String>> allowed : zones.entrySet()) {
      String key = allowed.getKey();
      String own =
          node.domain(key) != null
              ? node.domain(key)
              : node.domain(key.replace("failure-domain.beta.", "topology."));
      if (own == null || !allowed.getValue().contains(own)) {
        return ZONE_LABELS.stream().allMatch(label -> node.domain(label) == null);
      }
    }
    return true;
  }
}
