package dev.plimsoll.k8s.simulation.internal.controllers;

import dev.plimsoll.k8s.simulation.internal.cluster.ForecastCode;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import dev.plimsoll.k8s.simulation.internal.cluster.Story;
import dev.plimsoll.spi.resolver.Reason;
import java.util.Optional;
import java.util.OptionalLong;

/** What keeps one workload's pods as they should be. */
interface Controller {
  /** Takes the next steps, and returns whether it made or deleted a pod. */
  boolean sync();

  /** Hears that one of its pods was deleted against its wish. */
  void lost(Resident pod, Story need);

  /** Returns how many pods it wants, if it has had to work that out. */
  OptionalLong replicas();

  /** Returns how far its rollout has come, if that is not all the way. */
  default Optional<Reason> unfinished() {
    return Optional.empty();
  }

  static Reason blockedAt(long updated, long wanted) {
    return ForecastCode.ROLLOUT_BLOCKED.because(
        updated == 0
            ? "the rollout cannot start, since its first new pod does not"
            : "the rollout stops with %,d of %,d pods updated".formatted(updated, wanted));
  }
}
