package dev.plimsoll.k8s.model;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What applying a manifest changes in the object that the cluster has under that name. The overlay
 * of files notes this on the manifest, and one without it is of a new object.
 *
 * @param rollsOut whether the pod template differs
 * @param containers the names of the containers in the template that it replaces
 */
public record Applied(boolean rollsOut, List<String> containers) {
  public static final String FIELD = "$applied";

  /** The kinds that bring pods, or room for them. No other's manifest has the note. */
  public static final List<ResourceKind> KINDS =
      List.of(
          Kinds.DEPLOYMENT,
          Kinds.STATEFUL_SET,
          Kinds.DAEMON_SET,
          Kinds.REPLICA_SET,
          Kinds.REPLICATION_CONTROLLER,
          Kinds.JOB,
          Kinds.POD,
          Kinds.NODE);

  public static Optional<Applied> of(KubeObject manifest) {
    return Optional.of(manifest.field(FIELD))
        .filter(Value::isPresent)
        .map(
            json ->
                new Applied(
                    json.get("rollsOut").isTrue(),
                    json.get("containers").elements().stream().map(Value::text).toList()));
  }

  public Map<String, Object> toJson() {
    return Map.of("rollsOut", rollsOut, "containers", containers);
  }
}
