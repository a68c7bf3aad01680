package dev.plimsoll.k8s.simulation.internal.cluster;

import com.google.common.base.Joiner;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.api.k8s.SimulationRule;
import dev.plimsoll.k8s.model.LimitRanges;
import dev.plimsoll.k8s.model.NodeState;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.model.PodResources;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.toolkit.OwnerWalk;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;

/**
 * What one question read of the cluster, which all its runs share. Nodes and pods are read at once,
 * and every other type when it is first needed. What cannot be read is noted as a gap. Not
 * thread-safe.
 */
public final class Picture {
  /** The annotations, with their values, by which a pod asks node autoscalers to leave it be. */
  public static final Map<String, String> DO_NOT_DISRUPT =
      ImmutableMap.of(
          "karpenter.sh/do-not-disrupt", "true",
          "karpenter.sh/do-not-evict", "true",
          "cluster-autoscaler.kubernetes.io/safe-to-evict", "false");

  public static final Projection NODE_FIELDS =
      NodeState.FIELDS.and(Projection.of("status.capacity"));
  public static final Projection POD_FIELDS =
      Pod.FIELDS
          .and(
              Projection.of(
                  "metadata.creationTimestamp", "metadata.finalizers", "status.nominatedNodeName"))
          .and(Projection.annotations(DO_NOT_DISRUPT.keySet().toArray(String[]::new)));

  private static final Projection SCALE = Projection.of("spec.replicas");

  /**
   * A pod that has not finished.
   *
   * @param defect why it cannot be understood, in which case it takes no room
   */
  public record Entry(
      KubeObject object,
      Draft draft,
      Demand demand,
      boolean ready,
      boolean terminating,
      Optional<Reason> defect) {}

  /** A node that could be understood. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared, nor changed.
  public record Host(KubeObject object, NodeState state, long[] allocatable, long slots) {}

  public final Listers listers;
  public final Instant now;
  public final Resources resources = new Resources();
  public final List<SimulationRule> rules;

  final HeapReserve heap;
  private final boolean exhaustive;
  private final List<Host> hosts = new ArrayList<>();
  private final List<Entry> entries = new ArrayList<>();
  private final List<Reason> unreadNodes = new ArrayList<>();
  private final Set<String> withUnreadPods = new HashSet<>();
  private final boolean oneNamespace;
  private final Set<Reason> gaps = new LinkedHashSet<>();
  private final Map<List<Object>, Optional<?>> known = new HashMap<>();
  private final Map<ObjectRef, List<ObjectRef>> owners = new HashMap<>();
  private final Map<List<Object>, Lister> declared = new HashMap<>();

  public Picture(
      Listers listers,
      Instant now,
      List<SimulationRule> rules,
      List<KubeObject> nodes,
      List<KubeObject> pods) {
    this.listers = listers;
    this.now = listers.coverage().moment().orElse(now);
    this.rules = rules;
    heap = new HeapReserve(pods.size(), HeapReserve::freeBytes);
    exhaustive = listers.coverage().isExhaustive();
    oneNamespace = listers.namespace().isPresent();
    listers
        .namespace()
        .ifPresent(
            only ->
                gaps.add(
                    new Reason(Reason.UNAVAILABLE, "only namespace " + only + " is read", "")));
    nodes.forEach(this::addNode);
    Map<Optional<ObjectRef>, Entry> siblings = new HashMap<>();
    Interner<String> nodeNames = Interners.newStrongInterner();
    pods.forEach(pod -> addPod(pod, siblings, nodeNames));
  }

  private void addNode(KubeObject object) {
    try {
      requireLabels(object);
      NodeState state = NodeState.of(object);
      Quantity slots = state.allocatable().get(Resources.PODS);
      // To the scheduler a node that states no count of pods takes none; in a file it was left out.
      long unstated = exhaustive ? 0 : Integer.MAX_VALUE;
      hosts.add(
          new Host(
              object,
              state,
              resources.amounts(state.allocatable()),
              slots == null ? unstated : slots.amount().longValue()));
    } catch (MalformedException e) {
      Reason reason = Reason.malformed(object, e.getMessage());
      unreadNodes.add(reason);
      gaps.add(reason);
    }
  }

  /** A replica shares with the one before it all that they have in common. */
  private void addPod(
      KubeObject object, Map<Optional<ObjectRef>, Entry> siblings, Interner<String> nodeNames) {
    heap.check();
    String node = "";
    Optional<ObjectRef> controller = object.controller();
    try {
      node = nodeNames.intern(object.field("spec.nodeName").scalar().orElse(""));
      if (PodResources.isFinished(object)) {
        return;
      }
      requireLabels(object);
      Optional<Entry> sibling = Optional.ofNullable(siblings.get(controller));
      Pod pod = Pod.of(object, sibling.map(other -> other.draft.pod()));
      Optional<Entry> twin = sibling.filter(other -> other.draft.pod().equals(pod));
      Entry entry =
          new Entry(
              object,
              new Draft(
                  object.name(),
                  sibling.map(other -> other.draft.controller()).orElse(controller),
                  twin.map(other -> other.draft.pod()).orElse(pod),
                  node,
                  object.field(""),
                  object.origin(),
                  true),
              twin.map(Entry::demand).orElseGet(() -> resources.demandOf(pod)),
              !node.isEmpty() && Pod.readiness(object).orElse(true),
              object.field("metadata.deletionTimestamp").isPresent(),
              Optional.empty());
      entries.add(entry);
      siblings.put(controller, entry);
    } catch (MalformedException e) {
      Reason reason = Reason.malformed(object, e.getMessage());
      Pod blank = Pod.ofTemplate(object.namespace(), Map.of(), Value.of(null));
      Draft draft =
          new Draft(object.name(), controller, blank, node, Value.of(null), object.origin(), true);
      entries.add(
          new Entry(object, draft, resources.demandOf(blank), false, false, Optional.of(reason)));
      withUnreadPods.add(node);
      gaps.add(reason);
    }
  }

  private static void requireLabels(KubeObject object) {
    if (object.defect().isPresent()) {
      throw new MalformedException(object.defect().get());
    }
  }

  public List<Host> hosts() {
    return hosts;
  }

  /** Returns the pods, by namespace and name. */
  public List<Entry> entries() {
    return entries;
  }

  /** Returns whether an object that it lacks does not exist. */
  public boolean isExhaustive() {
    return exhaustive;
  }

  /** Returns why some nodes are left out. */
  public List<Reason> unreadNodes() {
    return unreadNodes;
  }

  /** Returns whether pods may hold room on a node that could not be counted. */
  public boolean hasUnreadPods(String node) {
    return oneNamespace || withUnreadPods.contains(node);
  }

  public boolean hasUnreadPods() {
    return oneNamespace || !withUnreadPods.isEmpty();
  }

  public Lister lister(ResourceKind kind, Projection fields) {
    return declared.computeIfAbsent(List.of(kind, fields), first -> listers.lister(kind, fields));
  }

  /**
   * Reads something once for all runs. If it cannot be read, that is a gap, and it gives nothing.
   *
   * @param key what tells it from all else that is read, and names it in a message
   */
  @SuppressWarnings("unchecked") // A key is used for one type of thing.
  public <T> Optional<T> read(List<Object> key, Supplier<T> reading) {
    Optional<?> found = known.get(key);
    if (found == null) {
      found = Optional.empty();
      try {
        found = Optional.of(reading.get());
      } catch (PlimsollException e) {
        gaps.add(Reason.of(e));
      } catch (MalformedException e) {
        gaps.add(
            new Reason(
                Reason.MALFORMED,
                Joiner.on(' ').join(key) + ": " + e.getMessage(),
                "Correct that field."));
      }
      known.put(key, found);
    }
    return (Optional<T>) found;
  }

  /** Returns the owners from a pod's controller up, as far as Kubernetes' own kinds go. */
  public List<ObjectRef> ownersFrom(ObjectRef controller) {
    return owners.computeIfAbsent(
        controller,
        first ->
            Lists.asList(
                controller,
                OwnerWalk.from(controller, this::controllerOf, ObjectRef::toString)
                    .owners()
                    .toArray(ObjectRef[]::new)));
  }

  /** Owners only put pods under a heading, so one that cannot be read is no gap. */
  private Optional<ObjectRef> controllerOf(ObjectRef owner) {
    ResourceKind kind = owner.resourceKind().anyVersion();
    try {
      return kind.equals(Kinds.REPLICA_SET) || kind.equals(Kinds.JOB)
          ? lister(kind, Projection.NONE).get(owner).flatMap(KubeObject::controller)
          : Optional.empty();
    } catch (PlimsollException e) {
      return Optional.empty();
    }
  }

  /** Returns the workload of a controller's pods: a ReplicaSet's owner, or else the controller. */
  public ObjectRef workloadOf(ObjectRef controller) {
    if (!controller.kind().equals(Kinds.REPLICA_SET.kind())) {
      return controller;
    }
    List<ObjectRef> chain = ownersFrom(controller);
    return chain.get(Math.min(1, chain.size() - 1));
  }

  /** Returns the workload of a pod, which is the pod itself if nothing controls it. */
  public ObjectRef workloadOf(Draft draft, ObjectRef pod) {
    return draft.controller().map(this::workloadOf).orElse(pod);
  }

  /** Returns how many pods a workload wants, if it says. */
  public OptionalLong replicasOf(ObjectRef workload) {
    ResourceKind kind = workload.resourceKind().anyVersion();
    return this.<OptionalLong>read(
            List.of("replicas of", workload),
            () ->
                lister(kind, SCALE)
                    .get(workload)
                    .map(found -> found.field("spec.replicas").integer())
                    .orElse(OptionalLong.empty()))
        .orElse(OptionalLong.empty());
  }

  public Optional<LimitRanges> limitRangesOf(String namespace) {
    return read(
        List.of("LimitRanges in", namespace),
        () -> LimitRanges.of(lister(LimitRanges.KIND, LimitRanges.FIELDS).inNamespace(namespace)));
  }

  /** Returns the namespaces that have some labels, if the labels of all are known. */
  Optional<Set<String>> namespacesMatching(LabelSelector selector) {
    return this.<Optional<Set<String>>>read(
            List.of("namespaces with", selector), () -> selectNamespaces(selector))
        .flatMap(found -> found);
  }

  private Optional<Set<String>> selectNamespaces(LabelSelector selector) {
    Set<String> all = new HashSet<>();
    Set<String> matching = new HashSet<>();
    for (KubeObject namespace : lister(Kinds.NAMESPACE, Projection.NONE).all()) {
      // The API server gives each namespace this label, which one in a manifest lacks.
      Map<String, String> labels = new HashMap<>(namespace.labels());
      labels.put("kubernetes.io/metadata.name", namespace.name());
      all.add(namespace.name());
      if (selector.matches(labels)) {
        matching.add(namespace.name());
      }
    }
    return Optional.of(matching)
        .filter(
            any ->
                exhaustive
                    || entries.stream().allMatch(pod -> all.contains(pod.object.namespace())));
  }

  /** Returns a pod as plugins' rules see it. */
  public SimulationRule.Candidate candidate(Draft draft) {
    return new Candidate(this, draft);
  }

  private record Candidate(Picture picture, Draft draft) implements SimulationRule.Candidate {
    @Override
    public String namespace() {
      return draft.pod().namespace();
    }

    @Override
    public String name() {
      return draft.name();
    }

    @Override
    public Map<String, String> labels() {
      return draft.pod().labels();
    }

    @Override
    public List<ObjectRef> owners() {
      return draft.controller().map(picture::ownersFrom).orElse(List.of());
    }

    @Override
    public Map<String, Requirements> containers() {
      Map<String, Requirements> containers = new LinkedHashMap<>();
      draft.pod().shape().containers().forEach(one -> containers.put(one.name(), one.spec()));
      return containers;
    }

    @Override
    public String scheduler() {
      return draft.pod().constraints().scheduler();
    }
  }

  public void addGap(Reason gap) {
    gaps.add(gap);
  }

  /** Returns what could not be read so far. */
  public List<Reason> gaps() {
    return List.copyOf(gaps);
  }
}
