package dev.plimsoll.k8s.internal.preview;

import static java.util.Comparator.comparing;

import dev.plimsoll.k8s.simulation.Arrivals;
import dev.plimsoll.k8s.simulation.ClusterReader;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives a release's new pods the nodes that have room for them once its old pods have gone. */
final class Binding {
  static final Projection FIELDS = Projection.of("spec.nodeName");

  private Binding() {}

  /**
   * Returns what the rollouts change, with a node in each new pod that certainly fits one. The
   * others stay pending, as all do for a user who may not read the nodes.
   */
  static List<Manifest> of(List<Manifest> changes, Listers cluster) {
    List<Manifest> arriving = new ArrayList<>();
    List<Manifest> result = new ArrayList<>();
    Set<List<String>> leaving = new HashSet<>();
    for (Manifest pod : changes) {
      if (pod.json().get("spec").isPresent()) {
        arriving.add(pod);
      } else {
        leaving.add(List.of(pod.namespace(), pod.name()));
        result.add(pod);
      }
    }
    if (arriving.isEmpty()) {
      return changes;
    }
    Arrivals arrivals;
    try {
      arrivals =
          new ClusterReader(cluster)
              .arrivals(pod -> leaving.contains(List.of(pod.namespace(), pod.name())));
    } catch (PlimsollException unreadable) {
      return changes;
    }
    // A DaemonSet's pods have no choice of node, so they take their room first.
    arriving.sort(comparing(pod -> !pod.json().at("spec.nodeName").isPresent()));
    arriving.forEach(pod -> result.add(bind(pod, arrivals)));
    return result;
  }

  /** A malformed pod is left for whoever reads it to report. */
  private static Manifest bind(Manifest pod, Arrivals arrivals) {
    try {
      return arrivals.place(pod.json()).map(node -> on(node, pod)).orElse(pod);
    } catch (MalformedException e) {
      return pod;
    }
  }

  private static Manifest on(String node, Manifest pod) {
    Map<String, Object> spec = Applied.members(pod.json().get("spec"));
    spec.put("nodeName", node);
    Map<String, Object> object = Applied.members(pod.json());
    object.put("spec", spec);
    return new Manifest(Value.of(object), pod.origin());
  }
}
