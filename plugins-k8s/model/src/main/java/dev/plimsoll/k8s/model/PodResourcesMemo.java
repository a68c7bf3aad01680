package dev.plimsoll.k8s.model;

import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.toolkit.Memo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Remembers what recent pods count for, since replicas count for the same. Thread-safe. */
public final class PodResourcesMemo {
  /** Replicas have one controller, whose hash is far cheaper than that of their resources. */
  private record Inputs(int controller, List<Object> values) {
    @Override
    public int hashCode() {
      return controller;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Inputs that
          && controller == that.controller
          && values.equals(that.values);
    }
  }

  private final Memo<Inputs, PodResources> recent = new Memo<>(4096);

  /** Returns what {@link PodResources#of} would. */
  public PodResources of(KubeObject pod) {
    return recent.get(
        new Inputs(pod.controller().hashCode(), PodResources.inputsOf(pod)),
        inputs -> PodResources.of(pod));
  }
}
