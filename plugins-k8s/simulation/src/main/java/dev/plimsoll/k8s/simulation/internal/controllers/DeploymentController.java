package dev.plimsoll.k8s.simulation.internal.controllers;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.k8s.model.CountOrPercent;
import dev.plimsoll.k8s.simulation.internal.cluster.Chance;
import dev.plimsoll.k8s.simulation.internal.cluster.Draft;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Story;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Reason;
import java.math.RoundingMode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** Scales and rolls out a released Deployment. It only scales a ReplicaSet or a new Job. */
final class DeploymentController implements Controller {
  private static final String HASH = "pod-template-hash";
  private static final Value QUARTER = Value.of("25%");

  private final long replicas;
  private final long surge;
  private final long unavailable;
  private final boolean recreates;
  private final List<Resident> before;
  private final ReplicaGroup old;
  private final ReplicaGroup updated;

  /** Takes whether to try a strategy that removes an old pod before it makes a new one. */
  DeploymentController(
      PodFactory factory,
      WorkloadSpec workload,
      ObjectRef ref,
      List<Resident> pods,
      boolean surgeless) {
    boolean isDeployment = workload.is(Kinds.DEPLOYMENT);
    boolean paused = workload.spec("paused").isTrue() && workload.applied().isPresent();
    boolean rolls = isDeployment && workload.rollsOut() && !paused;
    Optional<Resident> sibling = pods.stream().findFirst();
    Supplier<Draft> fresh =
        () ->
            factory.fromTemplate(
                workload, ref, isDeployment ? Map.of(HASH, "new") : Map.of(), sibling);
    Supplier<Draft> copy =
        () -> sibling.map(pod -> factory.copyOf(pod.draft(), "")).orElseGet(fresh);
    before = rolls ? pods : List.of();
    old = new ReplicaGroup(factory, ref, before, copy);
    updated =
        new ReplicaGroup(
            factory, ref, rolls ? List.of() : pods, workload.rollsOut() && !paused ? fresh : copy);

    replicas = workload.replicas();
    recreates =
        workload.spec("strategy.type").text().equals("Recreate")
            || factory.chance.waives(Chance.Waiver.EVERYTHING);
    surge = surgeless ? 0 : bound(workload, "maxSurge", RoundingMode.UP);
    unavailable =
        surgeless
            ? 1
            : Math.max(bound(workload, "maxUnavailable", RoundingMode.DOWN), surge == 0 ? 1 : 0);
    // A change of the count is carried out on the old ReplicaSet, before the rollout starts.
    old.want(before.isEmpty() || recreates ? 0 : replicas);
  }

  private long bound(WorkloadSpec workload, String name, RoundingMode rounding) {
    Value field = workload.spec("strategy.rollingUpdate." + name);
    return CountOrPercent.of(field.isPresent() ? field : QUARTER, replicas, rounding);
  }

  @Override
  public boolean sync() {
    boolean changed = old.sync();
    if (recreates) {
      updated.want(before.stream().allMatch(Resident::isGone) ? replicas : 0);
      return updated.sync() || changed;
    }
    long were = old.wanted();
    updated.want(Math.min(replicas, Math.max(updated.wanted(), replicas + surge - were)));
    changed |= updated.sync();
    long oldReady = old.ready();
    long newReady = updated.ready();
    long fewest = replicas - unavailable;
    long unhealthy = Math.min(were - oldReady, were + newReady - fewest);
    if (were + newReady > fewest) {
      old.want(Math.max(0, were - unhealthy - Math.max(0, oldReady + newReady - fewest)));
    }
    return old.sync() || changed || old.wanted() < were;
  }

  @Override
  public void lost(Resident pod, Story need) {
    (old.has(pod) ? old : updated).lost(pod, need);
  }

  @Override
  public OptionalLong replicas() {
    return OptionalLong.of(replicas);
  }

  @Override
  public Optional<Reason> unfinished() {
    boolean done = before.isEmpty() || (old.wanted() == 0 && updated.wanted() == replicas);
    return done ? Optional.empty() : Optional.of(Controller.blockedAt(updated.ready(), replicas));
  }
}
