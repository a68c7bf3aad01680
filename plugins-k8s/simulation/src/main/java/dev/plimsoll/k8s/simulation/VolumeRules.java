package dev.plimsoll.k8s.simulation;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The rules that a pod's volumes bring. */
final class VolumeRules {
  private VolumeRules() {}

  static List<Filter> filters(Pod pod, Cluster cluster) {
    List<Filter> filters = new ArrayList<>();
    List<Claim.Bound> bound = new ArrayList<>();
    for (String name : pod.volumes().claims()) {
      Claim claim = cluster.snapshot().claim(pod.namespace(), name);
      if (claim instanceof Claim.Unusable unusable) {
        filters.add(
            Filter.excluding(
                PlacementCode.CLAIM_UNUSABLE,
                unusable.why(),
                node -> true,
                node -> "Create claim " + name + " anew, or take it out of the pod."));
      } else if (claim instanceof Claim.Undecided undecided) {
        filters.add(Filter.doubtingAll(undecided.code(), undecided.why()));
      } else if (claim instanceof Claim.Bound volume) {
        bound.add(volume);
        if (volume.singlePod() && cluster.isInUse(pod.namespace(), name)) {
          filters.add(
              Filter.doubtingAll(
                  PlacementCode.VOLUME_CONFLICT,
                  "claim " + name + " is ReadWriteOncePod, and another pod has it"));
        }
      }
    }
    if (!bound.isEmpty()) {
      filters.add(affinity(bound));
      filters.add(
          Filter.doubting(
              PlacementCode.VOLUME_LIMIT,
              "the node may not be able to attach any more volumes",
              node ->
                  node.claims() + bound.size() > cluster.snapshot().attachmentLimit(node.name())));
    }
    if (pod.volumes().awaitsClaims()) {
      filters.add(
          Filter.doubtingAll(
              PlacementCode.UNBOUND_CLAIM,
              "the claims of its ephemeral volumes are yet to be made"));
    }
    if (pod.volumes().inlineDisks()) {
      filters.add(
          Filter.doubtingAll(
              PlacementCode.VOLUME_CONFLICT,
              "the pod attaches a disk without a claim, which is not modelled"));
    }
    return filters;
  }

  private static Filter affinity(List<Claim.Bound> volumes) {
    return Filter.excluding(
        PlacementCode.VOLUME_AFFINITY,
        "a volume of the pod cannot be reached from the node",
        node -> volumes.stream().anyMatch(volume -> !reaches(node, volume)),
        node ->
            "Copy the data of %s to a volume that %s can reach, or add a node beside it."
                .formatted(
                    volumes.stream()
                        .filter(volume -> !reaches(node, volume))
                        .map(Claim.Bound::volume)
                        .collect(joining(" and ")),
                    node.name()));
  }

  private static boolean reaches(Node node, Claim.Bound volume) {
    return volume.affinity().admits(node.state()) && isInZones(node, volume.zones());
  }

  /** A node with no zone or region label at all is taken to be in a cluster of one zone. */
  private static boolean isInZones(Node node, Map<String, List<String>> zones) {
    for (Map.Entry<String, List<String>> allowed : zones.entrySet()) {
      String key = allowed.getKey();
      String own =
          node.domain(key) != null
              ? node.domain(key)
              : node.domain(key.replace("failure-domain.beta.", "topology."));
      if (own == null || !allowed.getValue().contains(own)) {
        return Claims.ZONE_LABELS.stream().allMatch(label -> node.domain(label) == null);
      }
    }
    return true;
  }
}
