package dev.plimsoll.k8s.simulation;

import dev.plimsoll.k8s.model.NodeSelector;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.resolver.Reason;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * Looks up claims, volumes and limits of attachment. Each type is listed when it is first needed.
 */
final class Claims {
  static final List<String> ZONE_LABELS =
      List.of(
          "topology.kubernetes.io/zone",
          "topology.kubernetes.io/region",
          "failure-domain.beta.kubernetes.io/zone",
          "failure-domain.beta.kubernetes.io/region");

  private static final String BIND_COMPLETED = "pv.kubernetes.io/bind-completed";

  private final Listers listers;
  private final Lister claims;
  private final Lister volumes;
  private final Lister csiNodes;

  Claims(Listers listers) {
    this.listers = listers;
    claims =
        listers.lister(
            ResourceKind.of("", "PersistentVolumeClaim"),
            Projection.of("metadata.deletionTimestamp", "spec.volumeName", "spec.accessModes")
                .and(Projection.annotations(BIND_COMPLETED)));
    volumes =
        listers.lister(ResourceKind.of("", "PersistentVolume"), Projection.of("spec.nodeAffinity"));
    csiNodes =
        listers.lister(
            ResourceKind.of("storage.k8s.io", "CSINode"),
            Projection.of("spec.drivers.allocatable"));
  }

  /** What cannot be read leaves the claim undecided, and is added to the gaps. */
  Claim claim(String namespace, String name, Set<Reason> gaps) {
    Reason gap;
    try {
      return claims.get(namespace, name).map(this::read).orElseGet(() -> missing("claim " + name));
    } catch (PlimsollException e) {
      gap = Reason.of(e);
    } catch (MalformedException e) {
      gap = new Reason(Reason.MALFORMED, "claim " + name + " or its volume: " + e.getMessage(), "");
    }
    gaps.add(gap);
    return new Claim.Undecided(PlacementCode.VOLUME_UNKNOWN, gap.message());
  }

  private Claim read(KubeObject claim) {
    if (claim.field("metadata.deletionTimestamp").isPresent()) {
      return new Claim.Unusable("claim " + claim.name() + " is being deleted");
    }
    String volume = claim.field("spec.volumeName").scalar().orElse("");
    // A claim that somebody wrote into a file lacks the mark of the controller that binds it.
    boolean completed = claim.annotation(BIND_COMPLETED).isPresent() || claim.origin().isPresent();
    if (volume.isEmpty() || !completed) {
      return new Claim.Undecided(
          PlacementCode.UNBOUND_CLAIM, "claim " + claim.name() + " is not bound to a volume yet");
    }
    boolean singlePod =
        claim.field("spec.accessModes").elements().stream()
            .anyMatch(mode -> mode.text().equals("ReadWriteOncePod"));
    return volumes
        .get("", volume)
        .map(found -> bound(found, singlePod))
        .orElseGet(() -> missing("volume " + volume));
  }

  private static Claim bound(KubeObject volume, boolean singlePod) {
    Map<String, List<String>> zones = new TreeMap<>();
    for (String key : ZONE_LABELS) {
      String allowed = volume.labels().getOrDefault(key, "");
      if (!allowed.isEmpty()) {
        zones.put(key, List.of(allowed.split("__", -1)));
      }
    }
    NodeSelector affinity = NodeSelector.of(volume.field("spec.nodeAffinity.required"));
    return new Claim.Bound(volume.name(), affinity.ignoringNames(), zones, singlePod);
  }

  private Claim missing(String what) {
    return listers.coverage().isExhaustive()
        ? new Claim.Unusable(what + " does not exist")
        : new Claim.Undecided(PlacementCode.VOLUME_UNKNOWN, what + " is not in the files");
  }

  /**
   * Returns the fewest volumes that any of a node's drivers can attach; 0 if that is unreadable.
   */
  long attachmentLimit(String node, Set<Reason> gaps) {
    try {
      return csiNodes.get("", node).stream()
          .flatMap(found -> found.field("spec.drivers").elements().stream())
          .flatMapToLong(driver -> driver.at("allocatable.count").integer().stream())
          .min()
          .orElse(Long.MAX_VALUE);
    } catch (PlimsollException e) {
      gaps.add(Reason.of(e));
    } catch (MalformedException e) {
      gaps.add(new Reason(Reason.MALFORMED, "CSINode " + node + ": " + e.getMessage(), ""));
    }
    return 0;
  }
}
