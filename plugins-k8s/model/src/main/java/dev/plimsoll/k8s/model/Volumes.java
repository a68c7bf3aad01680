package dev.plimsoll.k8s.simulation;

import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * The volumes of a pod that bear on where it may run.
 *
 * @param claims the names of its claims, those of its ephemeral volumes among them
 * @param awaitsClaims whether it has ephemeral volumes whose claims will be made along with it
 * @param inlineDisks whether it attaches a disk without a claim
 */
record Volumes(List<String> claims, boolean awaitsClaims, boolean inlineDisks) {
  private static final List<String> DISKS =
      List.of(
          "awsElasticBlockStore",
          "azureDisk",
          "cinder",
          "gcePersistentDisk",
          "iscsi",
          "portworxVolume",
          "rbd",
          "vsphereVolume");

  static final Projection FIELDS =
      Stream.concat(
              DISKS.stream(),
              Stream.of(
                  "name",
                  "persistentVolumeClaim.claimName",
                  "ephemeral.volumeClaimTemplate.spec.accessModes"))
          .map(field -> Projection.of("spec.volumes." + field))
          .reduce(Projection.NONE, Projection::and);

  /** The pod's name is empty if it is yet to be made. */
  static Volumes of(Value list, String pod) {
    List<String> claims = new ArrayList<>();
    boolean awaitsClaims = false;
    boolean inlineDisks = false;
    for (Value volume : list.elements()) {
      volume.at("persistentVolumeClaim.claimName").scalar().ifPresent(claims::add);
      if (volume.get("ephemeral").isPresent()) {
        if (pod.isEmpty()) {
          awaitsClaims = true;
        } else {
          claims.add(pod + "-" + volume.get("name").scalar().orElse(""));
        }
      }
      for (String disk : DISKS) {
        inlineDisks |= volume.get(disk).isPresent();
      }
    }
    return new Volumes(List.copyOf(claims), awaitsClaims, inlineDisks);
  }
}
