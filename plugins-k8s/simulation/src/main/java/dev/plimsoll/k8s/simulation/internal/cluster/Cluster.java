package dev.plimsoll.k8s.simulation.internal.cluster;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Multimap;
import com.google.common.collect.Sets;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.k8s.model.AffinityTerm;
import dev.plimsoll.k8s.model.NodeState;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.model.PodSelector;
import dev.plimsoll.k8s.model.Pools;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The nodes and pods of one run, and the part of the kubelets: a pod that has a node is ready at
 * once, and one that is deleted goes in a later round. Not thread-safe.
 */
public final class Cluster {
  /** Hears of what happens to pods, but not of the trials that are undone. */
  public interface Listener {
    default void started(Resident pod) {}

    /**
     * A pod has been deleted.
     *
     * @param need its need of a replacement, unless its own controller deleted it
     */
    default void deleted(Resident pod, boolean wasReady, Optional<Story> need) {}

    default void gone(Resident pod) {}
  }

  /** How far a pod's deletion may be from its deadline, and be taken to be on its way. */
  private static final Duration GRACE = Duration.ofMinutes(5);

  private static final String HOSTNAME = "kubernetes.io/hostname";
  private static final Reason LINGERS =
      ForecastCode.TERMINATING_PODS.because(
          "pods that are being deleted may keep their room for a long time");

  public final Picture picture;
  public final Chance chance;
  public final Census census = new Census(this::selectorOf);

  private final List<Node> nodes = new ArrayList<>();
  private final Map<String, Node> byName = new HashMap<>();
  private final List<Resident> residents = new ArrayList<>();
  private final List<Story> stories = new ArrayList<>();
  private final Multimap<ObjectRef, Reason> incidents = LinkedHashMultimap.create();
  private final List<Listener> listeners = new ArrayList<>();
  private final Map<String, List<Resident>> claimUsers = new HashMap<>();
  private final Map<List<Object>, Integer> domains = new HashMap<>();
  private final List<Resident> pinned = new ArrayList<>();
  private List<Resident> arrivals = new ArrayList<>();
  private List<Resident> dying = new ArrayList<>();
  private long lowestPriority = Long.MAX_VALUE;
  private int placements;
  private int openings;

  /**
   * Builds it as it was read.
   *
   * @param stays says which pods are in it
   */
  public Cluster(Picture picture, Chance chance, Predicate<Picture.Entry> stays) {
    this.picture = picture;
    this.chance = chance;
    picture.hosts().forEach(host -> add(new Node(host, host.state(), false)));
    for (Picture.Entry entry : picture.entries()) {
      if (stays.test(entry)) {
        Resident pod = new Resident(entry);
        residents.add(pod);
        Node node = byName.get(entry.draft().node());
        if (node != null) {
          attach(pod, node);
        }
      }
    }
  }

  /**
   * Returns it with only some of the pods that belong to their nodes, and with every node in good
   * health.
   */
  public static Cluster emptied(Picture picture, Predicate<Picture.Entry> stays) {
    Cluster cluster =
        new Cluster(
            picture,
            new Chance(0, Chance.Waiver.NONE),
            entry -> new Resident(entry).belongsToNode() && stays.test(entry));
    cluster.nodes.forEach(node -> node.become(node.state().recovered()));
    return cluster;
  }

  private Node add(Node node) {
    nodes.add(node);
    byName.put(node.name(), node);
    return node;
  }

  public void listen(Listener listener) {
    listeners.add(listener);
  }

  /** Puts the pods that have no node in the scheduler's queue, and lets the terminating ones go. */
  public void resume() {
    for (Resident pod : Iterables.filter(residents, one -> one.entry != null)) {
      if (pod.terminating) {
        if (pod.node == null || !lingers(pod) || chance.hopes(LINGERS)) {
          dying.add(pod);
        }
      } else if (pod.draft.node().isEmpty()) {
        Story story = open(pod.draft, pod.ref(), Placement.Cause.WAITING);
        follow(story, pod);
        Optional<Reason> defect = requireNonNull(pod.entry).defect();
        defect.ifPresentOrElse(story::mayFit, () -> arrivals.add(pod));
      }
    }
    reap();
  }

  /**
   * Returns whether a pod that was read as terminating is overdue, has long to go, or has no
   * kubelet.
   */
  private boolean lingers(Resident pod) {
    return untilDeadline(pod).abs().compareTo(GRACE) > 0
        || (pod.node != null && pod.node.state().isNotReady());
  }

  /** Returns whether a pod that was read as terminating should have gone some time ago. */
  public boolean isOverdue(Resident pod) {
    return untilDeadline(pod).plus(GRACE).isNegative();
  }

  private Duration untilDeadline(Resident pod) {
    try {
      return pod.draft
          .json()
          .at("metadata.deletionTimestamp")
          .scalar()
          .map(time -> Duration.between(picture.now, OffsetDateTime.parse(time)))
          .orElse(Duration.ZERO);
    } catch (DateTimeParseException | MalformedException e) {
      return Duration.ofDays(1);
    }
  }

  /** Notes something that befalls a workload, and no one pod that needs a node. */
  public void report(ObjectRef workload, Reason reason) {
    incidents.put(workload, reason);
  }

  public Multimap<ObjectRef, Reason> incidents() {
    return incidents;
  }

  public List<Node> nodes() {
    return nodes;
  }

  public Optional<Node> node(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  /** Returns every pod that was read or made, those that have gone too. */
  public List<Resident> residents() {
    return residents;
  }

  public List<Story> stories() {
    return stories.stream().filter(story -> !story.dropped).toList();
  }

  /** Returns an empty and healthy node like another, which is not in the cluster. */
  public Node nodeLike(Node like, String name) {
    NodeState state = like.host.state().recovered();
    Map<String, String> labels = new HashMap<>(state.labels());
    // Drivers of local volumes have labels of their own for the host.
    String host = labels.getOrDefault(HOSTNAME, like.name());
    labels.replaceAll(
        (key, value) ->
            key.equals(HOSTNAME)
                    || (value.equals(host)
                        && !Pools.LABELS.contains(key)
                        && key.matches(".*/(node|nodename|hostname)"))
                ? name
                : value);
    return new Node(
        like.host,
        new NodeState(name, labels, state.allocatable(), state.ready(), false, state.taints()),
        true);
  }

  /** Has a node like another join. */
  public Node join(Node like) {
    String name =
        IntStream.iterate(nodes.size() - picture.hosts().size() + 1, n -> n + 1)
            .mapToObj(n -> like.name() + "-new-" + n)
            .filter(free -> !byName.containsKey(free))
            .findFirst()
            .orElseThrow();
    nodesChanged();
    return add(nodeLike(like, name));
  }

  /** Changes a node's state, and returns what changes it back. */
  public Runnable change(Node node, UnaryOperator<NodeState> change) {
    NodeState before = node.state();
    node.become(change.apply(before));
    nodesChanged();
    return () -> {
      node.become(before);
      nodesChanged();
    };
  }

  /** Takes a node out of service: its pods no longer count as having a place. */
  public void close(Node node, UnaryOperator<NodeState> change) {
    node.closed = true;
    change(node, change);
  }

  private void nodesChanged() {
    census.forget();
    domains.clear();
    openings++;
  }

  /** Returns how many domains the nodes within a scope are in. */
  public int domains(String topologyKey, Census.Scope scope) {
    return domains.computeIfAbsent(
        List.of(topologyKey, scope),
        first ->
            (int)
                nodes.stream()
                    .filter(scope::includes)
                    .map(node -> node.domain(topologyKey))
                    .distinct()
                    .count());
  }

  /** Starts the story of a pod that needs a node. */
  public Story open(Draft draft, ObjectRef pod, Placement.Cause cause) {
    Story story = new Story(pod, picture.workloadOf(draft, pod), cause, draft);
    stories.add(story);
    return story;
  }

  /** Starts the story of a pod that a controller wants to make. */
  public Story open(Draft draft) {
    return open(
        draft,
        new ObjectRef("v1", "Pod", draft.pod().namespace(), draft.name(), ""),
        Placement.Cause.MADE);
  }

  /** Returns the story of a pod that has to leave its node. */
  public Story displace(Resident pod, Placement.Cause cause) {
    Story story = pod.story;
    if (story == null) {
      story = open(pod.draft, pod.ref(), cause);
      follow(story, pod);
    }
    if (story.from.isEmpty() && pod.node != null) {
      story.cause = cause;
      story.from = pod.node.name();
      story.starts = pod.ready || pod.node.state().isNotReady();
    }
    return story;
  }

  private static void follow(Story story, Resident pod) {
    story.resident = pod;
    story.draft = pod.draft;
    pod.story = story;
  }

  /** Returns a pod that is not in the cluster, for a trial. */
  public Resident imagine(Draft draft) {
    return new Resident(draft, picture.resources.demandOf(draft.pod()));
  }

  /**
   * Adds a pod that has been admitted. One that names a node passes the scheduler by, but that
   * node's kubelet refuses it, and each one like it, until it has room.
   */
  public Resident submit(Draft draft, Story story) {
    Resident pod = imagine(draft);
    pod.starts = story.starts;
    residents.add(pod);
    follow(story, pod);
    if (draft.node().isEmpty()) {
      arrivals.add(pod);
    } else if (!isTakenByKubelet(pod)) {
      pinned.add(pod);
    }
    return pod;
  }

  private boolean isTakenByKubelet(Resident pod) {
    Optional<Node> node =
        node(pod.draft.node())
            .filter(
                named ->
                    pod.isActive()
                        && named.hasRoomFor(pod.demand)
                        && pod.pod().hostPorts().stream().noneMatch(named::isTaken)
                        && pod.pod().constraints().selects(named.state()));
    node.ifPresent(named -> bind(pod, named));
    return node.isPresent();
  }

  /** Returns the pods that have come to need the scheduler since this was last called. */
  public List<Resident> takeArrivals() {
    List<Resident> taken = arrivals;
    arrivals = new ArrayList<>();
    return taken;
  }

  public void bind(Resident pod, Node node) {
    attach(pod, node);
    placements++;
    pod.story().ifPresent(story -> story.turn = placements);
    if (pod.starts && !node.state().isNotReady()) {
      pod.ready = true;
      listeners.forEach(listener -> listener.started(pod));
    }
  }

  /** Counts a pod on a node, and tells nobody. */
  public void attach(Resident pod, Node node) {
    pod.node = node;
    lowestPriority = Math.min(lowestPriority, pod.priority());
    count(pod, node, 1);
  }

  /** Undoes {@link #attach}. */
  public void detach(Resident pod) {
    count(pod, requireNonNull(pod.node), -1);
    pod.node = null;
  }

  private void count(Resident pod, Node node, int sign) {
    picture.heap.check();
    node.count(pod, sign);
    census.count(pod, node, sign);
    for (String claim : pod.draft.claims()) {
      List<Resident> users =
          claimUsers.computeIfAbsent(
              pod.pod().namespace() + "/" + claim, first -> new ArrayList<>(1));
      if (sign > 0) {
        users.add(pod);
      } else {
        users.remove(pod);
      }
    }
  }

  /** Gives a pod other resources where it is, whether or not they fit. */
  public void resize(Resident pod, Pod resized) {
    Node node = pod.node;
    if (node != null) {
      detach(pod);
    }
    pod.draft = pod.draft.with(resized);
    pod.demand = picture.resources.demandOf(resized);
    pod.story().ifPresent(story -> story.draft = pod.draft);
    if (node != null) {
      attach(pod, node);
    }
    openings++;
  }

  /** Deletes a pod that its controller no longer wants. */
  public void retire(Resident pod) {
    pod.story()
        .ifPresent(
            story -> {
              story.resident = null;
              story.drop();
            });
    delete(pod, Optional.empty(), true);
  }

  /**
   * Deletes a pod against its controller's wish.
   *
   * @param goes false if no kubelet is left to end it
   */
  public void evict(Resident pod, Placement.Cause cause, boolean goes) {
    Story story = displace(pod, cause);
    story.resident = null;
    story.turn = Integer.MAX_VALUE;
    delete(pod, Optional.of(story), goes);
  }

  private void delete(Resident pod, Optional<Story> need, boolean goes) {
    boolean wasReady = pod.isReady();
    Node node = pod.node;
    if (node != null) {
      census.count(pod, node, -1);
    }
    pod.terminating = true;
    pod.story = null;
    if (node != null) {
      census.count(pod, node, 1);
    }
    openings++;
    listeners.forEach(listener -> listener.deleted(pod, wasReady, need));
    if (node == null) {
      remove(pod);
    } else if (goes) {
      dying.add(pod);
    }
  }

  /** Ends a pod that has been deleted, at once. */
  public void remove(Resident pod) {
    if (!pod.gone) {
      if (pod.node != null) {
        detach(pod);
      }
      pod.gone = true;
      openings++;
      listeners.forEach(listener -> listener.gone(pod));
    }
  }

  /** Ends the pods that have been deleted, and returns whether there were any. */
  public boolean reap() {
    List<Resident> due = dying;
    dying = new ArrayList<>();
    for (Resident pod : due) {
      if (chance.delays()) {
        dying.add(pod);
      } else {
        remove(pod);
      }
    }
    pinned.removeIf(this::isTakenByKubelet);
    return !due.isEmpty();
  }

  /** Returns a number that grows whenever a pod is placed. */
  public int placements() {
    return placements;
  }

  /** Returns a number that grows whenever a node may have come to take more. */
  public int openings() {
    return openings;
  }

  /** Returns whether any pod that has had a node has a priority below this one. */
  public boolean hasPodsBelow(long priority) {
    return lowestPriority < priority;
  }

  /** Returns the pods on nodes that have a claim. The list follows the cluster. */
  public List<Resident> usersOf(String namespace, String claim) {
    return claimUsers.computeIfAbsent(namespace + "/" + claim, first -> new ArrayList<>(1));
  }

  private PodSelector selectorOf(AffinityTerm term) {
    if (term.namespaceLabels().isEmpty()) {
      return term.pods();
    }
    Optional<Set<String>> selected = picture.namespacesMatching(term.namespaceLabels().get());
    if (selected.isEmpty()
        && chance.hopes(
            ForecastCode.NAMESPACES_UNKNOWN.because(
                "an affinity term selects namespaces by their labels, which are not known"))) {
      return term.pods();
    }
    return new PodSelector(
        selected.map(more -> Set.copyOf(Sets.union(more, term.pods().namespaces().orElseThrow()))),
        term.pods().labels());
  }
}
