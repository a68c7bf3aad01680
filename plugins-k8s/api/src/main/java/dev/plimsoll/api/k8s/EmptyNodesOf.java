package dev.plimsoll.api.k8s;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.resolver.Question;
import java.util.Map;

/**
 * Asks for today's nodes as they would be with only their DaemonSets' pods and their static pods,
 * and neither cordoned nor unwell.
 *
 * @param node the one node to read, or empty for all
 */
public record EmptyNodesOf(String node) implements Question<EmptyNodesOf.EmptyNodes> {
  /** Says whether a pod could ever run on them. Not thread-safe. */
  @FunctionalInterface
  public interface EmptyNodes {
    /**
     * Judges a pod that does not exist yet. Pod affinity and spread are not applied, since they
     * depend on the pods that were taken away.
     *
     * @param workload the pod's controller. If it is a DaemonSet, its present pods make way too
     * @param spec the spec of a pod or of a template
     * @param requests what the pod as a whole would request
     */
    Placement judge(ObjectRef workload, Value spec, Map<String, Quantity> requests);
  }
}
