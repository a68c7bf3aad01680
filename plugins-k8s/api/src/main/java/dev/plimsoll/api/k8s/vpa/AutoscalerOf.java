package dev.plimsoll.api.k8s.vpa;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.resolver.Question;

/**
 * Asks which VPA controls a pod: Kubernetes' if one does, else Katalyst's. With no answer, the
 * reasons say why the near misses do not.
 *
 * @param pod the pod
 */
public record AutoscalerOf(ObjectRef pod) implements Question<ObjectRef> {
  /** Kubernetes' VPA. */
  public static final ResourceKind VPA =
      ResourceKind.of("autoscaling.k8s.io", "VerticalPodAutoscaler");
}
