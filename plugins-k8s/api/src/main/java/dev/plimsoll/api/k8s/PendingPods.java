package dev.plimsoll.api.k8s;

import dev.plimsoll.spi.resolver.Question;
import java.util.List;

/**
 * Asks about every pod that waits for a node, by namespace and name. Each is judged alone, against
 * the cluster as it is. The first time that it is asked, the host starts to keep the fields of pods
 * that scheduling reads.
 */
public record PendingPods() implements Question<List<Placement>> {}
