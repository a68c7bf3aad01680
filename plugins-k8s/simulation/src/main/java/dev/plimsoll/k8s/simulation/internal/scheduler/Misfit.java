package dev.plimsoll.k8s.simulation.internal.scheduler;

import dev.plimsoll.api.k8s.Placement;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * Why a pod has no node, and the smallest change that was seen to give it one.
 *
 * @param lacking what it requests of each resource that the nearest miss has too little of
 */
public record Misfit(
    List<Placement.Obstacle> obstacles,
    Optional<String> nearestMiss,
    Optional<String> pool,
    List<String> smallestChange,
    Map<String, Quantity> lacking) {
  public static final Misfit NONE =
      new Misfit(List.of(), Optional.empty(), Optional.empty(), List.of(), Map.of());

  /** One thing in a pod's way. */
  public record Obstacle(Reason reason, OptionalInt nodes) implements Placement.Obstacle {}

  /** Returns a copy with reasons that are about the pod, and about no particular nodes. */
  public Misfit with(Collection<Reason> reasons) {
    List<Placement.Obstacle> all = new ArrayList<>(obstacles);
    reasons.stream()
        .filter(reason -> obstacles.stream().noneMatch(known -> known.reason().equals(reason)))
        .forEach(reason -> all.add(new Obstacle(reason, OptionalInt.empty())));
    return new Misfit(List.copyOf(all), nearestMiss, pool, smallestChange, lacking);
  }
}
