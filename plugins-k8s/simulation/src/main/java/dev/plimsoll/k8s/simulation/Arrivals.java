package dev.plimsoll.k8s.simulation;

import static java.util.stream.Collectors.toMap;

import dev.plimsoll.k8s.model.PodResources;
import dev.plimsoll.spi.lister.Value;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Finds nodes for pods that are yet to be made, one after another, each on the emptiest ready node
 * that certainly takes it. Not thread-safe.
 */
public final class Arrivals {
  private final ClusterSnapshot snapshot;
  private final Cluster cluster;
  private final Set<Pod> refused = new HashSet<>();

  Arrivals(ClusterSnapshot snapshot) {
    this.snapshot = snapshot;
    cluster = new Cluster(snapshot, UnaryOperator.identity(), entry -> true, Set.of());
  }

  /** Gives a pod room on the node that it names, or else on one that it fits, and returns that. */
  public Optional<String> place(Value json) {
    Pod pod = read(json);
    String named = json.at("spec.nodeName").text();
    if (!named.isEmpty()) {
      cluster.placeOn(pod, named);
      return Optional.of(named);
    }
    if (refused.contains(pod)) {
      return Optional.empty();
    }
    Optional<Node> node = Verdict.firstFit(pod, cluster, Rules.ofDrain(pod, cluster));
    node.ifPresentOrElse(found -> cluster.place(pod, found), () -> refused.add(pod));
    return node.map(Node::name);
  }

  private Pod read(Value json) {
    return Pod.of(
        json.at("metadata.namespace").text(),
        "",
        json.at("metadata.labels").members().entrySet().stream()
            .collect(toMap(Map.Entry::getKey, label -> label.getValue().text())),
        json.get("spec"),
        PodResources.of(json.get("spec"), json.get("status")).requests(),
        false,
        snapshot::namespacesMatching);
  }
}
