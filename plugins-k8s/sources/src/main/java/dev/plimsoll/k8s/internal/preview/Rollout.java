package dev.plimsoll.k8s.internal.preview;

import static java.util.Comparator.comparing;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.k8s.internal.files.Defaults;
import dev.plimsoll.k8s.model.PodResources;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What applying one workload's manifest does to its pods. If the template changes, every pod is
 * replaced; if only the count does, pods are added or removed. Only a DaemonSet's new pods have
 * nodes yet; {@link Binding} finds the others'.
 */
record Rollout(Applied workload, Listers cluster) {
  static final List<ResourceKind> KINDS =
      List.of(
          Kinds.DEPLOYMENT,
          Kinds.STATEFUL_SET,
          Kinds.DAEMON_SET,
          Kinds.REPLICA_SET,
          Kinds.REPLICATION_CONTROLLER,
          Kinds.JOB);
  static final Projection LIVE_FIELDS = Projection.of("spec.template");

  /** The most pods that Kubernetes supports in a cluster. */
  private static final int MOST_PODS = 150_000;

  private static final Projection POD_FIELDS = Projection.of("spec.nodeName", "status.phase");
  private static final Projection NODE_FIELDS = Projection.of("spec.taints");

  /** Returns the pods that it adds, and for each that it removes, what hides it. */
  List<Manifest> pods() {
    Manifest after = workload.result();
    Value template = after.json().at("spec.template");
    boolean isJob = workload.kind().equals(Kinds.JOB);
    // A Job's template cannot be changed, so applying one that exists starts nothing.
    if (!template.get("spec").isPresent() || (isJob && workload.live().isPresent())) {
      return List.of();
    }
    List<KubeObject> running = workload.live().map(this::podsOf).orElse(List.of());
    boolean unchanged =
        workload
            .live()
            .filter(live -> PodTemplates.isUnchanged(template, live.field("spec.template")))
            .isPresent();
    List<Manifest> pods = new ArrayList<>();
    if (workload.kind().equals(Kinds.DAEMON_SET)) {
      if (!unchanged) {
        running.forEach(pod -> pods.add(hidden(pod)));
        nodesFor(template.get("spec"), running)
            .forEach(node -> pods.add(newPod(after, pods.size(), Optional.of(node))));
      }
      return pods;
    }
    long wanted = after.json().at(isJob ? "spec.parallelism" : "spec.replicas").integer().orElse(1);
    if (wanted > MOST_PODS) {
      throw new PlimsollException(
          PlimsollException.Code.INVALID_INPUT,
          workload.kind() + " " + after.name() + " asks for more than " + MOST_PODS + " pods");
    }
    if (unchanged
        && workload.live().orElseThrow().field("spec.replicas").integer().orElse(1) == wanted) {
      return List.of();
    }
    int kept = unchanged ? (int) Math.max(0, Math.min(wanted, running.size())) : 0;
    running.stream().skip(kept).forEach(pod -> pods.add(hidden(pod)));
    for (int ordinal = kept; ordinal < wanted; ordinal++) {
      pods.add(newPod(after, ordinal, Optional.empty()));
    }
    return pods;
  }

  /** They come in the order of a StatefulSet's ordinals, in which the last are removed first. */
  private List<KubeObject> podsOf(KubeObject live) {
    List<KubeObject> owners = new ArrayList<>(List.of(live));
    if (workload.kind().equals(Kinds.DEPLOYMENT)) {
      owners.addAll(
          cluster.lister(Kinds.REPLICA_SET, Projection.NONE).by(Index.OWNER_UID, live.ref().uid()));
    }
    Lister pods = cluster.lister(Kinds.POD, POD_FIELDS);
    return owners.stream()
        .flatMap(owner -> pods.by(Index.OWNER_UID, owner.ref().uid()).stream())
        .filter(pod -> !PodResources.isFinished(pod))
        .sorted(comparing((KubeObject pod) -> pod.name().length()).thenComparing(KubeObject::name))
        .toList();
  }

  /**
   * A DaemonSet that has pods keeps their nodes. One that has none goes by its node selector and
   * the taints.
   */
  private List<String> nodesFor(Value spec, List<KubeObject> running) {
    List<String> used =
        running.stream()
            .map(pod -> pod.field("spec.nodeName").text())
            .filter(node -> !node.isEmpty())
            .distinct()
            .toList();
    if (!used.isEmpty()) {
      return used;
    }
    LabelSelector selector = LabelSelector.from(spec.get("nodeSelector"));
    return cluster.lister(Kinds.NODE, NODE_FIELDS).all().stream()
        .filter(
            node ->
                selector.matches(node.labels())
                    && node.field("spec.taints").elements().stream()
                        .allMatch(taint -> admitsDaemon(taint, spec)))
        .map(KubeObject::name)
        .toList();
  }

  /** The DaemonSet controller adds tolerations for the taints that Kubernetes itself sets. */
  private static boolean admitsDaemon(Value taint, Value spec) {
    String key = taint.get("key").text();
    return taint.get("effect").text().equals("PreferNoSchedule")
        || key.startsWith("node.kubernetes.io/")
        || spec.get("tolerations").elements().stream()
            .map(toleration -> toleration.get("key").text())
            .anyMatch(tolerated -> tolerated.isEmpty() || tolerated.equals(key));
  }

  private Manifest newPod(Manifest owner, int ordinal, Optional<String> node) {
    Value template = owner.json().at("spec.template");
    boolean stateful = workload.kind().equals(Kinds.STATEFUL_SET);
    String name = owner.name() + (stateful ? "-" : "-new-") + ordinal;
    Map<String, Object> spec = Applied.members(template.get("spec"));
    node.ifPresent(bound -> spec.put("nodeName", bound));
    List<Object> volumes = new ArrayList<>();
    template.at("spec.volumes").elements().forEach(volume -> volume.json().ifPresent(volumes::add));
    for (Value claim : owner.json().at("spec.volumeClaimTemplates").elements()) {
      String claimName = claim.at("metadata.name").text();
      volumes.add(
          Map.of(
              "name",
              claimName,
              "persistentVolumeClaim",
              Map.of("claimName", claimName + "-" + name)));
    }
    spec.put("volumes", volumes);
    Map<String, Object> metadata = Applied.members(template.get("metadata"));
    metadata.put("namespace", owner.namespace());
    metadata.put("name", name);
    metadata.put(
        "ownerReferences",
        List.of(
            Map.of(
                "apiVersion",
                owner.json().get("apiVersion").text(),
                "kind",
                workload.kind().kind(),
                "name",
                owner.name(),
                "uid",
                owner.json().at("metadata.uid").text(),
                "controller",
                true)));
    return new Manifest(
        Defaults.ofPod(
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
                Map.of("phase", "Pending"))),
        owner.origin());
  }

  private static Manifest hidden(KubeObject pod) {
    return new Manifest(
        Value.of(
            Map.of(
                "$patch",
                "delete",
                "metadata",
                Map.of("namespace", pod.namespace(), "name", pod.name()))),
        Optional.empty());
  }
}
