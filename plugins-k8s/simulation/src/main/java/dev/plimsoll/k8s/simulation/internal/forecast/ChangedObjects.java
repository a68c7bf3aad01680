package dev.plimsoll.k8s.simulation.internal.forecast;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.k8s.model.JsonMerge;
import dev.plimsoll.k8s.model.NodeState;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.k8s.simulation.internal.cluster.Cluster;
import dev.plimsoll.k8s.simulation.internal.cluster.Draft;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Picture;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The nodes and pods in which a cluster differs from the one that was read, as objects to lay over
 * that.
 */
final class ChangedObjects {
  /** An object, or what hides one. */
  record Change(Value json, Optional<Origin> origin) {}

  /** A pod as it stood. Writing its JSON is left until somebody wants it. */
  private record Stood(
      ObjectRef ref, Draft draft, Optional<String> node, boolean exists, boolean made) {}

  private final List<Stood> pods = new ArrayList<>();
  private final List<Change> nodes = new ArrayList<>();

  private ChangedObjects() {}

  static ChangedObjects of(Cluster cluster) {
    ChangedObjects changed = new ChangedObjects();
    for (Resident pod : cluster.residents()) {
      Optional<String> node = Optional.ofNullable(pod.node()).map(Node::name);
      Picture.Entry entry = pod.entry;
      boolean differs =
          entry == null
              ? pod.isActive()
              : pod.isActive()
                  ? !pod.draft().equals(entry.draft())
                      || (node.isPresent() && entry.draft().node().isEmpty())
                  : !entry.terminating() || pod.isGone();
      if (differs) {
        changed.pods.add(new Stood(pod.ref(), pod.draft(), node, pod.isActive(), entry == null));
      }
    }
    cluster.nodes().stream()
        .filter(node -> node.added || node.isClosed())
        .forEach(node -> changed.nodes.add(new Change(json(node), Optional.empty())));
    return changed;
  }

  /** A pod that is made comes after the one whose name it takes. */
  List<Change> all() {
    Map<List<String>, Change> byName = new LinkedHashMap<>();
    pods.forEach(
        pod ->
            byName.put(
                List.of(pod.ref.namespace(), pod.ref.name()),
                new Change(json(pod), pod.made ? pod.draft.origin() : Optional.empty())));
    return Stream.concat(nodes.stream(), byName.values().stream()).toList();
  }

  private static Value json(Node node) {
    NodeState state = node.state();
    List<Map<String, String>> taints =
        Lists.transform(
            state.taints(),
            taint -> Map.of("key", taint.key(), "value", taint.value(), "effect", taint.effect()));
    Map<String, Object> status = new HashMap<>();
    for (String list : List.of("allocatable", "capacity")) {
      node.host
          .object()
          .field("status." + list)
          .json()
          .ifPresent(amounts -> status.put(list, amounts));
    }
    status.put(
        "conditions",
        List.of(Map.of("type", "Ready", "status", state.isNotReady() ? "Unknown" : "True")));
    return Value.of(
        Map.of(
            "apiVersion",
            "v1",
            "kind",
            "Node",
            "metadata",
            Map.of("name", node.name(), "labels", state.labels()),
            "spec",
            Map.of("unschedulable", state.cordoned(), "taints", taints),
            "status",
            status));
  }

  private static Value json(Stood pod) {
    Map<String, Object> identity = Map.of("namespace", pod.ref.namespace(), "name", pod.ref.name());
    if (!pod.exists) {
      return Value.of(
          Map.of("apiVersion", "v1", "kind", "Pod", "metadata", identity, "$patch", "delete"));
    }
    Draft draft = pod.draft;
    Map<String, Object> metadata = new HashMap<>(identity);
    draft
        .json()
        .at("metadata.annotations")
        .json()
        .ifPresent(annotations -> metadata.put("annotations", annotations));
    metadata.put("uid", pod.ref.uid());
    metadata.put("labels", draft.pod().labels());
    metadata.put(
        "ownerReferences",
        draft.controller().stream()
            .map(
                owner ->
                    Map.of(
                        "apiVersion",
                        owner.apiVersion(),
                        "kind",
                        owner.kind(),
                        "name",
                        owner.name(),
                        "uid",
                        owner.uid(),
                        "controller",
                        true))
            .toList());
    Value written = draft.json().get("spec");
    PodShape shape = draft.pod().shape();
    Map<String, Object> spec = JsonMerge.membersOf(written);
    spec.putAll(draft.pod().constraints().spec());
    spec.put("containers", containers(shape.containers(), written.get("containers")));
    spec.put("initContainers", containers(shape.initContainers(), written.get("initContainers")));
    spec.put("resources", json(shape.podLevel()));
    spec.put("overhead", json(shape.overhead()));
    spec.put("volumes", volumes(draft, written.get("volumes")));
    spec.compute("nodeName", (key, before) -> pod.node.orElse(null));
    String phase =
        pod.made ? "Pending" : draft.json().at("status.phase").scalar().orElse("Pending");
    return Value.of(
        Map.of(
            "apiVersion",
            "v1",
            "kind",
            "Pod",
            "metadata",
            metadata,
            "spec",
            spec,
            "status",
            Map.of("phase", phase)));
  }

  private static List<Map<String, Object>> containers(
      List<PodShape.Container> containers, Value written) {
    List<Map<String, Object>> list = new ArrayList<>();
    for (PodShape.Container container : containers) {
      Map<String, Object> json =
          new HashMap<>(container.sidecar() ? Map.of("restartPolicy", "Always") : Map.of());
      written.elements().stream()
          .filter(one -> one.get("name").scalar().orElse("").equals(container.name()))
          .forEach(one -> json.putAll(JsonMerge.membersOf(one)));
      json.put("name", container.name());
      json.put("resources", json(container.spec()));
      list.add(json);
    }
    return list;
  }

  /** Adds those of a StatefulSet's claim templates. */
  private static List<Object> volumes(Draft draft, Value written) {
    List<Object> volumes = new ArrayList<>();
    Set<String> claims = new LinkedHashSet<>(draft.pod().volumes().claims());
    for (Value volume : written.elements()) {
      volume.json().ifPresent(volumes::add);
      volume.at("persistentVolumeClaim.claimName").scalar().ifPresent(claims::remove);
    }
    claims.forEach(
        claim ->
            volumes.add(
                Map.of("name", claim, "persistentVolumeClaim", Map.of("claimName", claim))));
    return volumes;
  }

  private static Map<String, Object> json(Requirements resources) {
    return Maps.filterValues(
        Map.of("requests", json(resources.requests()), "limits", json(resources.limits())),
        side -> !side.equals(Map.of()));
  }

  private static Map<String, String> json(Map<String, Quantity> amounts) {
    return Map.copyOf(Maps.transformValues(amounts, Quantity::toString));
  }
}
