package dev.plimsoll.api.k8s;

import dev.plimsoll.spi.resolver.Question;

/**
 * Asks how full a node is. The cost is that of its own pods, whatever the size of the cluster. What
 * could not be learned of a pod is among the reasons that come with the answer.
 *
 * @param node its name
 */
public record NodeSummaryOf(String node) implements Question<NodeSummary> {}
