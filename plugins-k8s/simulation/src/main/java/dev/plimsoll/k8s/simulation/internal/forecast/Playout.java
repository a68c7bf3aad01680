package dev.plimsoll.k8s.simulation.internal.forecast;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.api.k8s.Scenario;
import dev.plimsoll.k8s.simulation.internal.admission.AdmissionChain;
import dev.plimsoll.k8s.simulation.internal.admission.QuotaAccounts;
import dev.plimsoll.k8s.simulation.internal.cluster.Budgets;
import dev.plimsoll.k8s.simulation.internal.cluster.Chance;
import dev.plimsoll.k8s.simulation.internal.cluster.Claims;
import dev.plimsoll.k8s.simulation.internal.cluster.Cluster;
import dev.plimsoll.k8s.simulation.internal.cluster.Draft;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Picture;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Story;
import dev.plimsoll.k8s.simulation.internal.controllers.ControllerManager;
import dev.plimsoll.k8s.simulation.internal.controllers.PodFactory;
import dev.plimsoll.k8s.simulation.internal.eviction.Adoption;
import dev.plimsoll.k8s.simulation.internal.eviction.Drain;
import dev.plimsoll.k8s.simulation.internal.eviction.Outage;
import dev.plimsoll.k8s.simulation.internal.scheduler.Margins;
import dev.plimsoll.k8s.simulation.internal.scheduler.Scheduler;
import dev.plimsoll.spi.lister.ObjectRef;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * One way in which a scenario could go: the cluster's own loop, run after each change until it
 * rests.
 */
public final class Playout {
  public static final int MOST_RUNS = 64;

  /** These are the hopeful run, the fearful one, and one with large pods first. */
  public static final int FEWEST_RUNS = 3;

  /** With fewer, that all agree on a pod does not show that it was not luck. */
  private static final int ENOUGH_RUNS = 16;

  /** About how many nodes and pods a forecast's runs may look at: some tenths of a second. */
  private static final long EFFORT = 1_500_000;

  public final Cluster cluster;
  public final Claims claims;
  final QuotaAccounts quotas;
  public final Scheduler scheduler;

  private final Setup setup;
  private final Picture picture;
  public final AdmissionChain admission;
  private final PodFactory factory;
  private final ControllerManager controllers;
  public final Drain drain;
  private final Set<ObjectRef> released;

  public Playout(Setup setup, Chance chance) {
    this.setup = setup;
    picture = setup.picture();
    boolean admitsNewPods = !chance.waives(Chance.Waiver.EVERYTHING) && !setup.newPods().isEmpty();
    cluster = new Cluster(picture, chance, entry -> !admitsNewPods || !isNew(entry));
    claims = new Claims(cluster);
    quotas = new QuotaAccounts(cluster, claims);
    admission = new AdmissionChain(cluster, quotas);
    factory = new PodFactory(cluster, claims, quotas, admission);
    controllers = new ControllerManager(factory, setup.released());
    released = controllers.released();
    Budgets budgets = new Budgets(cluster, released);
    scheduler = new Scheduler(cluster, claims, budgets);
    drain = new Drain(cluster, budgets);
    List.of(budgets, quotas, controllers).forEach(cluster::listen);
  }

  private boolean isNew(Picture.Entry entry) {
    return entry.defect().isEmpty() && setup.newPods().contains(entry.object().ref());
  }

  /**
   * Plays it out, up to where the real cluster would rest.
   *
   * @param surgeless the workloads for which to try a rollout without a surge
   */
  public Playout play(Set<ObjectRef> surgeless) {
    Scenario scenario = setup.scenario();
    List<Node> joined = new ArrayList<>(nodes(setup.newNodes()));
    scenario
        .added()
        .forEach(
            (like, count) ->
                IntStream.range(0, count)
                    .forEach(n -> joined.add(cluster.join(cluster.node(like).orElseThrow()))));
    if (!joined.isEmpty()) {
      controllers.welcome(joined);
      settle();
    }
    if (!cluster.chance.waives(Chance.Waiver.EVERYTHING)) {
      cluster.resume();
      settle();
      picture.entries().stream()
          .filter(entry -> !setup.newPods().isEmpty() && isNew(entry))
          .forEach(this::createBarePod);
    }
    favourClosingNodes();
    setup
        .released()
        .forEach(
            workload ->
                controllers.release(workload, surgeless.contains(controllers.refOf(workload))));
    settle();
    scheduler.favour(Set.of());
    if (scenario.adoptsProposals()) {
      Adoption.carryOut(cluster, admission, quotas);
      settle();
    }
    Outage.strike(cluster, nodes(scenario.lost()));
    settle();
    if (!scenario.drained().isEmpty()) {
      drain.start(nodes(Sets.difference(scenario.drained(), scenario.lost())));
      settle();
      drain.noteBlocked();
    }
    controllers.reportUnfinished();
    return this;
  }

  /**
   * Goes on past whatever held pods back, so that each is seen to fit or not: it evicts those that
   * budgets keep, and makes again those that no controller would.
   */
  public void overrule() {
    if (drain.force()) {
      settle();
    }
    for (Story story : cluster.stories()) {
      if (story.isAbandoned() && story.resident().isEmpty()) {
        cluster.submit(story.draft().named(story.draft().name(), ""), story);
      }
    }
    settle();
    scheduler.noteWaysIn();
  }

  /** Returns how many runs like this one a forecast can afford. */
  int affordableRuns() {
    long cost =
        scheduler.work() + 10L * cluster.residents().size() + 50L * cluster.stories().size() + 1;
    return (int) Math.max(FEWEST_RUNS, Math.min(MOST_RUNS, EFFORT / cost));
  }

  /** Returns the pods whose fate was a close thing, if a forecast has too few runs to show that. */
  public List<Story> narrowEscapes() {
    return affordableRuns() < ENOUGH_RUNS ? Margins.narrowIn(cluster, claims) : List.of();
  }

  /** Returns whether a pod that could have gone anywhere has gone to a node that joined. */
  boolean isOnNewNode(Story story) {
    return story
            .node()
            .filter(node -> node.added || setup.newNodes().contains(node.name()))
            .isPresent()
        && story.resident().filter(Resident::belongsToNode).isEmpty();
  }

  private List<Node> nodes(Set<String> names) {
    return names.stream().sorted().flatMap(name -> cluster.node(name).stream()).toList();
  }

  private void createBarePod(Picture.Entry entry) {
    Draft read = entry.draft();
    Draft draft =
        new Draft(
            read.name(), read.controller(), read.pod(), "", read.json(), read.origin(), false);
    factory.create(draft, cluster.open(draft, entry.object().ref(), Placement.Cause.WAITING));
  }

  /** In the run that is shown, a release does not happen to move its pods out of harm's way. */
  private void favourClosingNodes() {
    if (cluster.chance.isFirst() && !released.isEmpty()) {
      Set<String> pairs = new HashSet<>();
      for (Node node : nodes(Sets.union(setup.scenario().drained(), setup.scenario().lost()))) {
        node.pods()
            .forEach(
                pod -> pairs.add(Scheduler.pair(picture.workloadOf(pod.draft(), pod.ref()), node)));
      }
      scheduler.favour(pairs);
    }
  }

  private void settle() {
    boolean moved = true;
    while (moved) {
      int openings = cluster.openings();
      moved = drain.round();
      moved |= controllers.round();
      moved |= scheduler.round();
      moved |= cluster.reap();
      moved |= cluster.chance.hasDelayed() || cluster.openings() != openings;
    }
  }

  /**
   * Returns how each workload stands that has been released, or has had a pod in need of a node.
   */
  Map<ObjectRef, WorkloadCount> counts() {
    Set<ObjectRef> touched = new LinkedHashSet<>(released);
    Set<ObjectRef> changed = new HashSet<>(released);
    Set<ObjectRef> open = new HashSet<>();
    for (Story story : cluster.stories()) {
      touched.add(story.workload);
      if (story.cause() != Placement.Cause.WAITING) {
        changed.add(story.workload);
      }
      if (story.node().isEmpty() && story.isOpen()) {
        open.add(story.workload);
      }
    }
    Multiset<ObjectRef> running = HashMultiset.create();
    Multiset<ObjectRef> surviving = HashMultiset.create();
    for (Resident pod : touched.isEmpty() ? List.<Resident>of() : cluster.residents()) {
      ObjectRef workload = pod.draft().controller().map(picture::workloadOf).orElseGet(pod::ref);
      running.add(workload, pod.isRunning() ? 1 : 0);
      surviving.add(workload, survives(pod) ? 1 : 0);
    }
    return Maps.toMap(
        touched,
        workload ->
            new WorkloadCount(
                workload,
                changed.contains(workload) ? controllers.replicasOf(workload) : 0,
                surviving.count(workload),
                open.contains(workload)
                    ? OptionalInt.empty()
                    : OptionalInt.of(running.count(workload)),
                changed.contains(workload)));
  }

  private boolean survives(Resident pod) {
    return pod.entry != null
        && !pod.entry.terminating()
        && cluster
            .node(pod.entry.draft().node())
            .filter(node -> !node.isClosed() && !node.state().isNotReady())
            .isPresent();
  }
}
