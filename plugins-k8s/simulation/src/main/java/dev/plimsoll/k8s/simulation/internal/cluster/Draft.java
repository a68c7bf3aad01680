package dev.plimsoll.k8s.simulation.internal.cluster;

import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.lister.Value;
import java.util.List;
import java.util.Optional;

/**
 * A pod with its name: one that was read, or one that a controller is about to make.
 *
 * @param node the node that its spec names, or empty
 * @param json the pod or the template that it was made from
 * @param admitted whether it has been through admission, or is a copy of a pod that has
 */
public record Draft(
    String name,
    Optional<ObjectRef> controller,
    Pod pod,
    String node,
    Value json,
    Optional<Origin> origin,
    boolean admitted) {
  public Draft named(String other, String nodeName) {
    return new Draft(other, controller, pod, nodeName, json, origin, admitted);
  }

  public Draft with(Pod other) {
    return new Draft(name, controller, other, node, json, origin, admitted);
  }

  public List<String> claims() {
    return pod.volumes().claimsOf(name);
  }

  /** Returns an annotation that {@link Picture} declares, or empty. */
  public String annotation(String key) {
    return json.at("metadata.annotations").get(key).scalar().orElse("");
  }
}
