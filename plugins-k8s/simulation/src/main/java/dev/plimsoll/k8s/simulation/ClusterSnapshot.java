package dev.plimsoll.k8s.simulation;

import dev.plimsoll.k8s.model.MirrorPod;
import dev.plimsoll.k8s.model.NodeState;
import dev.plimsoll.k8s.model.PodResources;
import dev.plimsoll.k8s.model.PodResourcesMemo;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The nodes and the unfinished pods as one question read them. Not thread-safe. */
final class ClusterSnapshot {
  /**
   * One pod.
   *
   * @param node empty if it has none
   * @param pod what the scheduler reads of it, or why that is malformed
   */
  record Entry(KubeObject object, String node, boolean terminating, Resolution<Pod> pod) {
    /** Returns whether it is a DaemonSet's pod or a static one, which no drain moves. */
    boolean belongsToNode() {
      return ClusterSnapshot.belongsToNode(object);
    }
  }

  static boolean belongsToNode(KubeObject object) {
    return MirrorPod.is(object)
        || object
            .controller()
            .filter(owner -> owner.kind().equals("DaemonSet") || owner.kind().equals("Node"))
            .isPresent();
  }

  private final Claims storage;
  private final Lister namespaces;
  private final boolean exhaustive;
  private final Optional<String> onlyNamespace;
  private final List<KubeObject> podObjects;
  private final List<NodeState> nodes = new ArrayList<>();
  private final List<Entry> entries = new ArrayList<>();
  private final List<Reason> unreadNodes = new ArrayList<>();
  private final Set<String> withUnreadPods = new HashSet<>();
  private final Map<String, List<Entry>> nominated = new HashMap<>();
  private final Map<LabelSelector, Optional<Set<String>>> selected = new HashMap<>();
  private final Map<String, Long> attachmentLimits = new HashMap<>();
  private final Set<Reason> gaps = new LinkedHashSet<>();
  private final PodResourcesMemo memo = new PodResourcesMemo();

  ClusterSnapshot(
      Listers listers,
      List<KubeObject> nodeObjects,
      List<KubeObject> podObjects,
      Lister namespaces,
      Claims storage) {
    this.storage = storage;
    this.namespaces = namespaces;
    this.podObjects = podObjects;
    exhaustive = listers.coverage().isExhaustive();
    onlyNamespace = listers.namespace();
    onlyNamespace.ifPresent(
        only ->
            gaps.add(new Reason(Reason.UNAVAILABLE, "only namespace " + only + " is read", "")));
    nodeObjects.forEach(this::addNode);
    podObjects.forEach(this::addPod);
  }

  private void addNode(KubeObject object) {
    try {
      requireLabels(object);
      nodes.add(NodeState.of(object));
    } catch (MalformedException e) {
      Reason reason = Reason.malformed(object, e.getMessage());
      unreadNodes.add(reason);
      gaps.add(reason);
    }
  }

  private void addPod(KubeObject object) {
    String node = "";
    try {
      node = object.field("spec.nodeName").scalar().orElse("");
      if (PodResources.isFinished(object)) {
        return;
      }
      Pod pod = read(object, object.name());
      Entry entry = new Entry(object, node, pod.terminating(), Resolution.of(pod));
      String nominee = object.field("status.nominatedNodeName").text();
      if (node.isEmpty() && !nominee.isEmpty()) {
        nominated.computeIfAbsent(nominee, first -> new ArrayList<>()).add(entry);
      }
      entries.add(entry);
    } catch (MalformedException e) {
      Reason reason = Reason.malformed(object, e.getMessage());
      entries.add(new Entry(object, node, false, Resolution.none(reason)));
      withUnreadPods.add(node);
      gaps.add(reason);
    }
  }

  private Pod read(KubeObject object, String name) {
    requireLabels(object);
    return Pod.of(
        object.namespace(),
        name,
        object.labels(),
        object.field("spec"),
        memo.of(object).requests(),
        object.field("metadata.deletionTimestamp").isPresent(),
        this::namespacesMatching);
  }

  private static void requireLabels(KubeObject object) {
    if (object.defect().isPresent()) {
      throw new MalformedException(object.defect().get());
    }
  }

  /** Returns the pod that a controller would make in place of one, taking it for a copy. */
  Resolution<Pod> replacementOf(Entry entry) {
    return entry.pod.map(pod -> pod.volumes().claims().isEmpty() ? pod : read(entry.object, ""));
  }

  Optional<Set<String>> namespacesMatching(LabelSelector selector) {
    return selected.computeIfAbsent(selector, this::selectNamespaces);
  }

  private Optional<Set<String>> selectNamespaces(LabelSelector selector) {
    Set<String> known = new HashSet<>();
    Set<String> matching = new HashSet<>();
    try {
      for (KubeObject namespace : namespaces.all()) {
        // The API server gives each namespace this label, which one in a manifest lacks.
        Map<String, String> labels = new HashMap<>(namespace.labels());
        labels.put("kubernetes.io/metadata.name", namespace.name());
        known.add(namespace.name());
        if (selector.matches(labels)) {
          matching.add(namespace.name());
        }
      }
    } catch (PlimsollException e) {
      gaps.add(Reason.of(e));
      return Optional.empty();
    }
    return exhaustive || podObjects.stream().allMatch(pod -> known.contains(pod.namespace()))
        ? Optional.of(matching)
        : Optional.empty();
  }

  List<NodeState> nodes() {
    return nodes;
  }

  /** Returns the pods, by namespace and name. */
  List<Entry> entries() {
    return entries;
  }

  /** To the scheduler a node that states no count of pods takes none; in a file it was left out. */
  long podsIfUnstated() {
    return exhaustive ? 0 : Integer.MAX_VALUE;
  }

  /** Returns why some nodes are left out. */
  List<Reason> unreadNodes() {
    return unreadNodes;
  }

  /** Returns whether pods may hold room on a node that could not be counted. */
  boolean hasUnreadPods(String node) {
    return onlyNamespace.isPresent() || withUnreadPods.contains(node);
  }

  boolean hasUnreadPods() {
    return onlyNamespace.isPresent() || !withUnreadPods.isEmpty();
  }

  /** Returns the waiting pods that preemption has promised each node to. */
  Map<String, List<Entry>> nominated() {
    return nominated;
  }

  Claim claim(String namespace, String name) {
    return storage.claim(namespace, name, gaps);
  }

  long attachmentLimit(String node) {
    return attachmentLimits.computeIfAbsent(node, first -> storage.attachmentLimit(node, gaps));
  }

  /** Notes something else that could not be read. */
  void addGap(Reason gap) {
    gaps.add(gap);
  }

  /** Returns what could not be read so far. */
  List<Reason> gaps() {
    return List.copyOf(gaps);
  }
}
