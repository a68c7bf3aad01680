package dev.plimsoll.k8s.model;

import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The volumes of a pod that bear on where it may run, or on its eviction.
 *
 * @param claims the names of the claims that it names
 * @param ephemeral the spec of each claim that is made along with it, by the volume's name
 * @param inlineDisks whether it attaches a disk without a claim
 * @param emptyDir whether it keeps data that goes when it does
 */
public record Volumes(
    List<String> claims, Map<String, Object> ephemeral, boolean inlineDisks, boolean emptyDir) {
  private static final Volumes NONE = new Volumes(List.of(), Map.of(), false, false);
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
                  "emptyDir",
                  "persistentVolumeClaim.claimName",
                  "ephemeral.volumeClaimTemplate.spec"))
          .map(field -> Projection.of("spec.volumes." + field))
          .reduce(Projection.NONE, Projection::and);

  static Volumes of(Value list) {
    if (!list.isPresent()) {
      return NONE;
    }
    List<String> claims = new ArrayList<>();
    Map<String, Object> ephemeral = new TreeMap<>();
    boolean inlineDisks = false;
    boolean emptyDir = false;
    for (Value volume : list.elements()) {
      volume.at("persistentVolumeClaim.claimName").scalar().ifPresent(claims::add);
      volume
          .at("ephemeral.volumeClaimTemplate.spec")
          .json()
          .ifPresent(spec -> ephemeral.put(volume.get("name").scalar().orElse(""), spec));
      emptyDir |= volume.get("emptyDir").isPresent();
      for (String disk : DISKS) {
        inlineDisks |= volume.get(disk).isPresent();
      }
    }
    return new Volumes(
        List.copyOf(claims), ephemeral.isEmpty() ? Map.of() : ephemeral, inlineDisks, emptyDir);
  }

  /** Returns the names of all its claims, given the pod's own name. */
  public List<String> claimsOf(String pod) {
    return ephemeral.isEmpty()
        ? claims
        : Stream.concat(
                claims.stream(), ephemeral.keySet().stream().map(volume -> pod + "-" + volume))
            .toList();
  }

  public Volumes withClaims(Collection<String> more) {
    return new Volumes(
        Stream.concat(claims.stream(), more.stream()).toList(), ephemeral, inlineDisks, emptyDir);
  }
}
