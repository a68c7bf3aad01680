package dev.plimsoll.core.internal.feed;

import dev.plimsoll.spi.lister.KubeObject;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A pod by name, on a node that it is or was on. It holds a state of the pod, which costs less than
 * the name would, but any other state of that name is as good.
 */
record PodAt(String node, KubeObject pod) {
  static PodAt of(KubeObject pod) {
    return new PodAt(pod.field("spec.nodeName").json().map(Object::toString).orElse(""), pod);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof PodAt that
        && node.equals(that.node)
        && pod.namespace().equals(that.pod.namespace())
        && pod.name().equals(that.pod.name());
  }

  @Override
  public int hashCode() {
    return Objects.hash(node, pod.namespace(), pod.name());
  }
}
