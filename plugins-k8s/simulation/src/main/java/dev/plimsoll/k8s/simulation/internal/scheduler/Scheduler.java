package dev.plimsoll.k8s.simulation.internal.scheduler;

import static java.util.Comparator.comparingLong;

import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.k8s.model.Constraints;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.model.Taint;
import dev.plimsoll.k8s.simulation.internal.cluster.Budgets;
import dev.plimsoll.k8s.simulation.internal.cluster.Chance;
import dev.plimsoll.k8s.simulation.internal.cluster.Claims;
import dev.plimsoll.k8s.simulation.internal.cluster.Cluster;
import dev.plimsoll.k8s.simulation.internal.cluster.Demand;
import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Resources;
import dev.plimsoll.k8s.simulation.internal.cluster.Story;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Does kube-scheduler's part in one run: it filters, scores, binds and preempts. */
public final class Scheduler {
  /**
   * The scheduler scores every node of a cluster up to this size, and only a sample of a larger
   * one.
   */
  private static final int SMALL_CLUSTER = 100;

  private static final int SAMPLE = 24;

  /**
   * A pod that had fewer nodes to choose from might have found none, had others chosen otherwise.
   */
  private static final int AMPLE = 8;

  private final Cluster cluster;
  private final Claims claims;
  private final Budgets budgets;
  private final Chance chance;
  private List<Resident> stuck = new ArrayList<>();
  private final List<Resident> delayed = new ArrayList<>();
  private Set<String> favoured = Set.of();
  private int openingsSeen;
  private int placementsSeen;
  private int nextNode;
  private long work;
  private boolean tight;

  /** The most that any node has had left of CPU and of memory in this round. */
  private long @Nullable [] mostFree;

  public Scheduler(Cluster cluster, Claims claims, Budgets budgets) {
    this.cluster = cluster;
    this.claims = claims;
    this.budgets = budgets;
    chance = cluster.chance;
  }

  /**
   * Has it choose a node for a workload's new pod wherever it can, since a later step is worst so.
   */
  public void favour(Set<String> workloadsAndNodes) {
    favoured = workloadsAndNodes;
  }

  /** Returns how a workload and a node are named to {@link #favour}. */
  public static String pair(ObjectRef workload, Node node) {
    return workload + " " + node.name();
  }

  /**
   * Tries the pods that are new, and those that a change may have helped. Returns whether any was
   * placed.
   */
  public boolean round() {
    List<Resident> queue = takeQueue();
    int before = cluster.placements();
    mostFree = null;
    Set<Pod> refused = new HashSet<>();
    for (Resident pod : queue) {
      if (!pod.isActive()) {
        continue;
      }
      if (chance.delays()) {
        delayed.add(pod);
      } else if (isLikeOneOf(refused, pod) || !schedule(new Attempt(pod, cluster, claims))) {
        stuck.add(pod);
        if (pod.pod().volumes().ephemeral().isEmpty() && cluster.chance.doubts().isEmpty()) {
          refused.add(pod.pod());
        }
      }
    }
    return cluster.placements() > before;
  }

  private static boolean isLikeOneOf(Set<Pod> refused, Resident pod) {
    return !refused.isEmpty() && refused.contains(pod.pod());
  }

  private List<Resident> takeQueue() {
    boolean opened = cluster.openings() != openingsSeen;
    boolean placed = cluster.placements() != placementsSeen;
    openingsSeen = cluster.openings();
    placementsSeen = cluster.placements();
    Map<Boolean, List<Resident>> due =
        stuck.stream()
            .collect(
                Collectors.partitioningBy(
                    pod -> opened || (placed && dependsOnOtherPods(pod.pod()))));
    stuck = new ArrayList<>(due.getOrDefault(false, List.of()));
    List<Resident> queue = new ArrayList<>(due.getOrDefault(true, List.of()));
    queue.addAll(delayed);
    delayed.clear();
    queue.addAll(cluster.takeArrivals());
    List<Resident> ordered = chance.shuffled(queue);
    ordered.sort(
        comparingLong((Resident pod) -> -pod.priority())
            .thenComparing(Scheduler::age)
            .thenComparing(pod -> pod.pod().constraints().nodeAffinity().pin().isEmpty())
            .thenComparingLong(pod -> chance.orderBySize() * pod.demand().size()));
    return ordered;
  }

  /** Pods that were waiting come in their order, and one that has preempted others before them. */
  private static String age(Resident pod) {
    if (pod.entry == null) {
      return "~";
    }
    Value json = pod.draft().json();
    return json.at("status.nominatedNodeName").isPresent()
        ? ""
        : String.valueOf(json.at("metadata.creationTimestamp").json().orElse("}"));
  }

  private static boolean dependsOnOtherPods(Pod pod) {
    return !pod.constraints().affinity().isEmpty() || !pod.constraints().spread().isEmpty();
  }

  private boolean schedule(Attempt attempt) {
    Resident pod = attempt.resident();
    boolean mayPreempt = mayPreempt(attempt);
    if (!mayPreempt && isTooLarge(pod.demand())) {
      return false;
    }
    List<Filter> filters = attempt.filters();
    List<Filter> doubts =
        filters.stream().filter(filter -> filter.effect() == Filter.Effect.DOUBTS).toList();
    List<Node> feasible = feasible(attempt, filters);
    List<Node> certain =
        doubts.isEmpty()
            ? feasible
            : feasible.stream()
                .filter(node -> doubts.stream().noneMatch(doubt -> doubt.catches().test(node)))
                .toList();
    Optional<Node> node =
        feasible.isEmpty()
            ? Optional.of(attempt)
                .filter(any -> mayPreempt)
                .flatMap(any -> preempt(attempt, filters, doubts))
            : Optional.of(choose(attempt, certain.isEmpty() ? feasible : certain))
                .filter(chosen -> turnsOutWell(pod, chosen, doubts));
    node.ifPresent(
        chosen -> {
          tight |= certain.size() < AMPLE && attempt.nodes().size() > 1;
          claims.bind(pod.draft(), chosen);
          cluster.bind(pod, chosen);
        });
    return node.isPresent();
  }

  private boolean isTooLarge(Demand demand) {
    if (mostFree == null) {
      mostFree = new long[2];
      Arrays.setAll(
          mostFree,
          resource ->
              cluster.nodes().stream().mapToLong(node -> node.free(resource)).reduce(0, Math::max));
    }
    return demand.of(Resources.CPU) > mostFree[Resources.CPU]
        || demand.of(Resources.MEMORY) > mostFree[Resources.MEMORY];
  }

  /** As the scheduler does, each search goes on from where the last one stopped. */
  private List<Node> feasible(Attempt attempt, List<Filter> filters) {
    List<Node> nodes = attempt.nodes();
    boolean samples = nodes.size() > SMALL_CLUSTER;
    int start =
        samples ? (nextNode + (nextNode == 0 ? chance.pick(nodes.size()) : 0)) % nodes.size() : 0;
    List<Node> feasible = new ArrayList<>();
    Demand demand = attempt.resident().demand();
    boolean heedsCordons = !attempt.constraints().tolerations().cover(Taint.UNSCHEDULABLE);
    int tried = 0;
    while (tried < nodes.size() && !(samples && feasible.size() == SAMPLE)) {
      Node node = nodes.get((start + tried++) % nodes.size());
      if (mayTake(node, demand, heedsCordons) && Attempt.passes(node, filters)) {
        feasible.add(node);
      }
    }
    nextNode = samples ? start + tried : nextNode;
    work += tried + 2L * feasible.size();
    return feasible;
  }

  /** Spares the filters the nodes that the commonest of them would exclude. */
  private static boolean mayTake(Node node, Demand demand, boolean heedsCordons) {
    return demand.of(Resources.CPU) <= Math.max(0, node.free(Resources.CPU))
        && demand.of(Resources.MEMORY) <= Math.max(0, node.free(Resources.MEMORY))
        && !(heedsCordons && node.state().cordoned());
  }

  private Node choose(Attempt attempt, List<Node> nodes) {
    Optional<Story> story = attempt.resident().story().filter(any -> !favoured.isEmpty());
    return story
        .flatMap(
            own ->
                nodes.stream()
                    .filter(node -> favoured.contains(pair(own.workload, node)))
                    .findFirst())
        .orElseGet(() -> Scores.best(attempt, nodes));
  }

  private boolean turnsOutWell(Resident pod, Node node, List<Filter> doubts) {
    boolean well = true;
    for (Filter doubt : doubts) {
      if (doubt.catches().test(node)) {
        Reason reason = doubt.reason().apply(node);
        pod.story().ifPresent(story -> story.doubt(reason));
        well &= chance.hopes(reason);
      }
    }
    return well;
  }

  private boolean mayPreempt(Attempt attempt) {
    Constraints own = attempt.constraints();
    return !chance.waives(Chance.Waiver.EVERYTHING)
        && cluster.hasPodsBelow(own.priority().orElse(Long.MAX_VALUE))
        && own.mayPreempt();
  }

  private Optional<Node> preempt(Attempt attempt, List<Filter> filters, List<Filter> doubts) {
    Resident pod = attempt.resident();
    OptionalLong priority = attempt.constraints().priority();
    List<Filter> unsure = new ArrayList<>(doubts);
    if (priority.isEmpty()) {
      unsure.add(
          Filter.doubtingAll(
              ForecastCode.PREEMPTION.because(
                  "its priority class was not read, and may let it preempt other pods")));
    }
    work += 4L * attempt.nodes().size();
    return Preemption.find(attempt, priority.orElse(Integer.MAX_VALUE / 2), filters, budgets)
        .filter(found -> turnsOutWell(pod, found.node(), unsure))
        .map(found -> carryOut(found, pod));
  }

  private Node carryOut(Preemption preemption, Resident pod) {
    for (Resident victim : preemption.victims()) {
      if (victim.isActive()) {
        cluster
            .displace(victim, Placement.Cause.PREEMPTED)
            .note(ForecastCode.PREEMPTED.because("a pod of higher priority takes its room"));
        cluster.evict(victim, Placement.Cause.PREEMPTED, true);
      }
      cluster.remove(victim);
    }
    pod.story()
        .ifPresent(
            story ->
                story.note(ForecastCode.PREEMPTION.because("it preempts pods of lower priority")));
    mostFree = null;
    return preemption.node();
  }

  /** Notes what could yet get each pod that is left onto a node, although no run can show it. */
  public void noteWaysIn() {
    for (Resident pod : stuck) {
      // The API server refuses to bind a gated pod, whoever asks.
      Story story =
          pod.story().filter(any -> pod.pod().constraints().gates().isEmpty()).orElse(null);
      if (story != null) {
        NodeRules.otherScheduler(new Attempt(pod, cluster, claims)).ifPresent(story::mayFit);
        cluster.picture.unreadNodes().forEach(story::mayFit);
        if (dependsOnOtherPods(pod.pod()) && cluster.picture.hasUnreadPods()) {
          story.mayFit(
              ForecastCode.PODS_UNKNOWN.because(
                  "pods that could not be read may meet its constraints"));
        }
      }
    }
  }

  /** Returns about how many nodes it has looked at. */
  public long work() {
    return work;
  }

  /** Returns whether some pod had few nodes to choose from. */
  public boolean wasTight() {
    return tight;
  }
}
