package dev.plimsoll.api.k8s;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Question;
import java.util.List;

/**
 * Asks for the pods that a workload selects, in its own namespace if it has one. A CronJob's are
 * those of its Jobs.
 *
 * @param workload any object with a selector, in its spec or its scale subresource
 */
public record PodsOf(ObjectRef workload) implements Question<List<ObjectRef>> {
  /** It has no selector, or an empty one, which is never taken to mean every pod. */
  public static final String NO_SELECTOR = "NoSelector";
}
