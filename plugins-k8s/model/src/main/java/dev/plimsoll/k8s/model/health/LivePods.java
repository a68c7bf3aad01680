package dev.plimsoll.k8s.model.health;

import static java.util.Comparator.naturalOrder;

import com.google.common.base.Suppliers;
import dev.plimsoll.api.k8s.Check;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.k8s.model.PodResources;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.resolver.ResolverContext;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * The pods that exist, by workload, for the length of one question. Those that manifests would
 * bring are not among them. It reads only what is asked for. Not thread-safe.
 */
public final class LivePods {
  private final Listers listers;
  private final Clock clock;
  private final Lister pods;
  private final Lister nodes;
  private final Lister replicaSets;
  private final Map<ObjectRef, ObjectRef> workloads = new HashMap<>();
  private final Map<String, Map<ObjectRef, List<PodStanding>>> byNamespace = new HashMap<>();
  private final Supplier<Instant> now = Suppliers.memoize(this::moment);
  private final Supplier<Map<String, ObjectRef>> down = Suppliers.memoize(this::findDownNodes);

  /** Takes the fields of pods that the caller reads beside those of {@link PodStanding}. */
  private LivePods(ResolverContext context, Projection more) {
    listers = context.listers().withoutForecasts();
    clock = context.clock();
    pods = listers.lister(Kinds.POD, PodStanding.FIELDS.and(more));
    nodes = listers.lister(Kinds.NODE, StatusCondition.FIELDS);
    replicaSets = listers.lister(Kinds.REPLICA_SET, Projection.NONE);
  }

  /** Declares the fields now, with more of pods', and returns what makes one for each question. */
  public static Supplier<LivePods> declared(ResolverContext context, Projection more) {
    Supplier<LivePods> each = () -> new LivePods(context, more);
    LivePods unused = each.get();
    return each;
  }

  public Lister lister() {
    return pods;
  }

  /** Returns the pods on a node that have not finished. */
  public List<PodStanding> on(String node) {
    return unfinished(pods.by(Index.NODE, node));
  }

  /** Returns the pods that have no node. */
  public List<KubeObject> unbound() {
    return pods.by(Index.NODE, "");
  }

  /** Returns a workload's pods that have not finished. */
  public List<PodStanding> of(ObjectRef workload) {
    return byNamespace
        .computeIfAbsent(workload.namespace(), this::group)
        .getOrDefault(named(workload), List.of());
  }

  private Map<ObjectRef, List<PodStanding>> group(String namespace) {
    Map<ObjectRef, List<PodStanding>> groups = new HashMap<>();
    for (PodStanding pod : unfinished(pods.inNamespace(namespace))) {
      groups.computeIfAbsent(named(workloadOf(pod.object())), first -> new ArrayList<>()).add(pod);
    }
    return groups;
  }

  /** One that is malformed is left out, so that it does not spoil the answer on its neighbours. */
  public static List<PodStanding> unfinished(List<KubeObject> pods) {
    List<PodStanding> found = new ArrayList<>();
    for (KubeObject pod : pods) {
      if (pod.field("status").json().orElse(Map.of()) instanceof Map
          && !PodResources.isFinished(pod)) {
        found.add(new PodStanding(pod));
      }
    }
    return found;
  }

  /**
   * Returns a reference by which a workload is the same in a manifest, an owner and the cluster.
   */
  public static ObjectRef named(ObjectRef workload) {
    return Check.Key.of("", workload).object();
  }

  /** Returns a pod's controller, or that one's if it is a ReplicaSet, or else the pod. */
  public ObjectRef workloadOf(KubeObject pod) {
    return pod.controller()
        .filter(owner -> !owner.kind().equals(Kinds.NODE.kind()))
        .map(owner -> workloads.computeIfAbsent(owner, this::above))
        .orElseGet(pod::ref);
  }

  /** An owner only puts pods under a heading, so one that cannot be read is no gap. */
  private ObjectRef above(ObjectRef owner) {
    try {
      return owner.resourceKind().anyVersion().equals(Kinds.REPLICA_SET)
          ? replicaSets.get(owner).flatMap(KubeObject::controller).orElse(owner)
          : owner;
    } catch (PlimsollException e) {
      return owner;
    }
  }

  /** Returns the nodes that are known not to be ready, by name. */
  public Map<String, ObjectRef> downNodes() {
    return down.get();
  }

  /** The check of nodes says so if they cannot be read. */
  private Map<String, ObjectRef> findDownNodes() {
    Map<String, ObjectRef> found = new TreeMap<>();
    try {
      nodes.all().stream()
          .filter(LivePods::isDown)
          .forEach(node -> found.put(node.name(), node.ref()));
      return found;
    } catch (PlimsollException | MalformedException e) {
      return found;
    }
  }

  /** A node in a manifest has no conditions, and is not down. */
  public static boolean isDown(KubeObject node) {
    StatusCondition ready = StatusCondition.of(node, "Ready");
    return ready.json().isPresent() && !ready.isTrue();
  }

  /**
   * Returns the time that the objects show, which for a dump is the newest in its pods and nodes.
   */
  public Instant now() {
    return now.get();
  }

  private Instant moment() {
    if (listers.coverage().isExhaustive()) {
      return listers.coverage().moment().orElseGet(clock::instant);
    }
    String beat = "lastHeartbeatTime";
    Stream<Optional<Instant>> ofNodes =
        listers.lister(Kinds.NODE, Projection.of("status.conditions." + beat)).all().stream()
            .map(
                node ->
                    timeIn(
                        () ->
                            node.field("status.conditions").elements().stream()
                                .flatMap(
                                    condition -> StatusCondition.time(condition.get(beat)).stream())
                                .max(naturalOrder())));
    return Stream.concat(
            ofNodes, pods.all().stream().map(pod -> timeIn(new PodStanding(pod)::changed)))
        .flatMap(Optional::stream)
        .max(naturalOrder())
        .orElseGet(clock::instant);
  }

  private static Optional<Instant> timeIn(Supplier<Optional<Instant>> read) {
    try {
      return read.get();
    } catch (MalformedException e) {
      return Optional.empty();
    }
  }
}
