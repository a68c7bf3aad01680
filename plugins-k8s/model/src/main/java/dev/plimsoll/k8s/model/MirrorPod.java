package dev.plimsoll.k8s.model;

import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import java.util.Optional;

/** The object that stands in the API for a static pod, which its kubelet runs from a file. */
public final class MirrorPod {
  private static final String ANNOTATION = "kubernetes.io/config.mirror";

  public static final Projection FIELDS = Projection.annotations(ANNOTATION);

  private MirrorPod() {}

  public static boolean is(KubeObject pod) {
    return staticUid(pod).isPresent();
  }

  /** Returns the UID by which the kubelet knows the static pod. The mirror's own is another. */
  public static Optional<String> staticUid(KubeObject pod) {
    return pod.annotation(ANNOTATION);
  }
}
