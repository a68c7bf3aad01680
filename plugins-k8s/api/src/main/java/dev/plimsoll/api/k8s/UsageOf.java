package dev.plimsoll.api.k8s;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Question;
import java.util.Map;

/**
 * Asks what a pod uses now, by resource: cores of {@code cpu}, and bytes of {@code memory}, {@code
 * ephemeral-storage} and {@code storage}. A resource that is left out is not known. To replace the
 * built-in sources, answer this at a priority above 0.
 *
 * @param pod the pod, with its UID
 * @param node the node that it runs on
 */
public record UsageOf(ObjectRef pod, String node) implements Question<Map<String, Quantity>> {
  /** The source works, but has nothing on this pod. */
  public static final String NO_USAGE = "NoUsage";
}
