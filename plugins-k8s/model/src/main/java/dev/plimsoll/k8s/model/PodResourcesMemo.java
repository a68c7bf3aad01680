package dev.plimsoll.k8s.model;

import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.toolkit.Memo;
import java.util.List;

/** Remembers what recent pods count for, since replicas count for the same. Thread-safe. */
public final class PodResourcesMemo {
  private final Memo<List<Object>, PodResources> recent = new Memo<>(4096);

  /** Returns what {@link PodResources#of} would. */
  public PodResources of(KubeObject pod) {
    return recent.get(PodResources.inputsOf(pod), inputs -> PodResources.of(pod));
  }
}
