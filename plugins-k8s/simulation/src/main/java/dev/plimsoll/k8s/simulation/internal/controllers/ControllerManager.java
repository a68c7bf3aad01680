package dev.plimsoll.k8s.simulation.internal.controllers;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.k8s.model.workload.ReplicasResolver;
import dev.plimsoll.k8s.simulation.internal.cluster.Cluster;
import dev.plimsoll.k8s.simulation.internal.cluster.Draft;
import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Picture;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Story;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Does kube-controller-manager's part in one run. A workload gets its controller when the scenario
 * first touches it, so what was amiss before is not mended along the way.
 */
public final class ControllerManager implements Cluster.Listener {
  private final PodFactory factory;
  private final Cluster cluster;
  private final Picture picture;
  private final Map<List<String>, List<Resident>> podsAtFirst = new HashMap<>();
  private final Map<List<String>, ObjectRef> refs = new HashMap<>();
  private final Map<ObjectRef, Controller> controllers = new LinkedHashMap<>();
  private final Set<ObjectRef> due = new LinkedHashSet<>();

  /** The workloads that wait for a quota, by namespace, which any pod that goes may free. */
  private final SetMultimap<String, ObjectRef> refused = LinkedHashMultimap.create();

  private final Set<ObjectRef> released = new LinkedHashSet<>();

  public ControllerManager(PodFactory factory, List<WorkloadSpec> manifests) {
    this.factory = factory;
    cluster = factory.cluster;
    picture = factory.picture;
    manifests.forEach(workload -> released.add(refOf(workload)));
  }

  /** Returns the workloads of the manifests, as their pods name them. */
  public Set<ObjectRef> released() {
    return released;
  }

  /** A manifest has no UID until it has been applied, and so a workload is known by its name. */
  private static List<String> keyOf(ObjectRef workload) {
    return List.of(workload.kind(), workload.namespace(), workload.name());
  }

  /** Returns the pods that a workload had at the start, those that have gone since too. */
  public List<Resident> podsOf(ObjectRef workload) {
    if (podsAtFirst.isEmpty()) {
      Map<ObjectRef, List<Resident>> byController = new HashMap<>();
      for (Resident pod : cluster.residents()) {
        if (pod.entry != null) {
          pod.draft()
              .controller()
              .ifPresent(
                  controller -> byController.computeIfAbsent(controller, this::listFor).add(pod));
        }
      }
    }
    return podsAtFirst.getOrDefault(keyOf(workload), List.of());
  }

  private List<Resident> listFor(ObjectRef controller) {
    ObjectRef workload = picture.workloadOf(controller);
    refs.putIfAbsent(keyOf(workload), workload);
    return podsAtFirst.computeIfAbsent(keyOf(workload), first -> new ArrayList<>());
  }

  /** Returns a workload as its pods name it. */
  public ObjectRef refOf(WorkloadSpec workload) {
    ObjectRef own = workload.object().ref();
    return podsOf(own).isEmpty() ? own : requireNonNull(refs.get(keyOf(own)));
  }

  private List<Resident> activePodsOf(ObjectRef workload) {
    return podsOf(workload).stream().filter(Resident::isActive).toList();
  }

  /**
   * Gives the nodes that are new their DaemonSets' pods, but not those of the DaemonSets that are
   * released.
   */
  public void welcome(List<Node> nodes) {
    Map<ObjectRef, Optional<WorkloadSpec>> all = new LinkedHashMap<>();
    WorkloadSpec.daemonSets(picture)
        .forEach(daemonSet -> all.put(refOf(daemonSet), Optional.of(daemonSet)));
    for (Node node : nodes) {
      for (Resident pod : cluster.node(node.host.object().name()).orElseThrow().pods()) {
        Optional<ObjectRef> daemonSet =
            pod.draft().controller().filter(owner -> owner.kind().equals(Kinds.DAEMON_SET.kind()));
        if (daemonSet.isPresent()) {
          all.putIfAbsent(daemonSet.get(), Optional.empty());
        } else if (node.added && pod.belongsToNode()) {
          Draft copy = pod.draft().named(pod.draft().name() + "-" + node.name(), node.name());
          cluster.submit(copy, cluster.open(copy));
        }
      }
    }
    all.keySet().removeAll(released);
    all.forEach(
        (ref, daemonSet) -> {
          if (daemonSet.isPresent() || !activePodsOf(ref).isEmpty()) {
            DaemonSetController controller =
                new DaemonSetController(factory, ref, daemonSet, activePodsOf(ref));
            nodes.forEach(controller::cover);
            start(ref, controller);
          }
        });
  }

  /** Has a workload's controller carry out its manifest. */
  public void release(WorkloadSpec workload, boolean surgeless) {
    ObjectRef ref = refOf(workload);
    Controller controller = workload.checked(() -> controllerOf(workload, ref, surgeless));
    start(ref, controller);
    workload.checked(controller::sync);
  }

  private Controller controllerOf(WorkloadSpec workload, ObjectRef ref, boolean surgeless) {
    if (workload.is(Kinds.DAEMON_SET)) {
      DaemonSetController controller =
          new DaemonSetController(factory, ref, Optional.of(workload), activePodsOf(ref));
      controller.release(workload, surgeless);
      return controller;
    }
    return workload.is(Kinds.STATEFUL_SET) || workload.is(Kinds.JOB)
        ? controllerOf(ref, Optional.of(workload), List.of())
        : new DeploymentController(factory, workload, ref, activePodsOf(ref), surgeless);
  }

  /** Takes a pod that has just been deleted, and that the controller is yet to hear of. */
  private Controller controllerOf(
      ObjectRef ref, Optional<WorkloadSpec> workload, List<Resident> deleted) {
    ResourceKind kind = ref.resourceKind().anyVersion();
    if (kind.equals(Kinds.STATEFUL_SET)) {
      return new StatefulSetController(
          factory, ref, workload, podsOf(ref).stream().filter(pod -> !pod.isGone()).toList());
    }
    List<Resident> pods =
        List.copyOf(Sets.newLinkedHashSet(Iterables.concat(activePodsOf(ref), deleted)));
    if (kind.equals(Kinds.DAEMON_SET)) {
      return new DaemonSetController(factory, ref, workload, pods);
    }
    return kind.equals(Kinds.JOB)
        ? new JobController(factory, ref, workload, pods)
        : new ReplicaGroup(factory, ref, pods, () -> pods.get(0).draft());
  }

  private void start(ObjectRef workload, Controller controller) {
    controllers.put(workload, controller);
    due.add(workload);
  }

  @Override
  public void deleted(Resident pod, boolean wasReady, Optional<Story> need) {
    need.ifPresent(story -> replace(pod, story));
    // On a node that has failed, it stops counting against its quotas although it never goes.
    gone(pod);
  }

  private void replace(Resident pod, Story story) {
    Optional<Reason> objection =
        picture.rules.stream()
            .flatMap(rule -> rule.whyNotReplaced(picture.candidate(pod.draft())).stream())
            .findFirst();
    if (pod.draft().controller().isEmpty()
        || pod.draft().controller().get().kind().equals(Kinds.NODE.kind())
        || objection.isPresent()) {
      story.note(
          objection.orElse(
              ForecastCode.BARE_POD.because(
                  "no controller would make it again, and kubectl drain deletes it only with"
                      + " --force")));
      story.abandon();
      return;
    }
    ObjectRef ref = story.workload;
    if (!controllers.containsKey(ref)) {
      boolean byItsSpec = !pod.draft().controller().get().kind().equals(Kinds.REPLICA_SET.kind());
      start(
          ref,
          controllerOf(
              ref, byItsSpec ? WorkloadSpec.of(ref, picture) : Optional.empty(), List.of(pod)));
    }
    requireNonNull(controllers.get(ref)).lost(pod, story);
  }

  @Override
  public void started(Resident pod) {
    // A StatefulSet's later pods may have been waiting for this one.
    pod.draft()
        .controller()
        .filter(
            owner ->
                owner.kind().equals(Kinds.STATEFUL_SET.kind())
                    && !controllers.containsKey(owner)
                    && !released.contains(owner))
        .ifPresent(
            owner -> start(owner, controllerOf(owner, WorkloadSpec.of(owner, picture), List.of())));
    wake(pod);
  }

  @Override
  public void gone(Resident pod) {
    wake(pod);
    due.addAll(refused.get(pod.pod().namespace()));
  }

  private void wake(Resident pod) {
    if (!controllers.isEmpty()) {
      pod.draft()
          .controller()
          .map(picture::workloadOf)
          .filter(controllers::containsKey)
          .ifPresent(due::add);
    }
  }

  /** Lets each controller that has news take its next steps, and returns whether any had news. */
  public boolean round() {
    List<ObjectRef> now = cluster.chance.shuffled(due);
    due.clear();
    for (ObjectRef workload : now) {
      int refusals = factory.refusals();
      if (cluster.chance.delays() || requireNonNull(controllers.get(workload)).sync()) {
        due.add(workload);
      }
      if (factory.refusals() > refusals) {
        refused.put(workload.namespace(), workload);
      }
    }
    return !now.isEmpty();
  }

  /** Notes the rollouts that have not finished. */
  public void reportUnfinished() {
    controllers.forEach(
        (workload, controller) ->
            controller.unfinished().ifPresent(reason -> cluster.report(workload, reason)));
  }

  /** Returns how many pods a workload wants. */
  public int replicasOf(ObjectRef workload) {
    Controller controller = controllers.get(workload);
    OptionalLong known = controller == null ? OptionalLong.empty() : controller.replicas();
    ResourceKind kind = workload.resourceKind().anyVersion();
    if (known.isEmpty() && ReplicasResolver.BUILT_IN.contains(kind)) {
      known = picture.replicasOf(workload);
    }
    return (int)
        known.orElseGet(
            () ->
                Math.max(
                    1,
                    podsOf(workload).stream()
                        .filter(pod -> !requireNonNull(pod.entry).terminating())
                        .count()));
  }
}
