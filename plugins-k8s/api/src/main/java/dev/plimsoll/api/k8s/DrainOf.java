package dev.plimsoll.api.k8s;

import dev.plimsoll.spi.resolver.Question;
import java.util.List;

/**
 * Asks where the pods that a drain of some nodes evicts could go. They are placed one after
 * another, in the order of the answer. The first time that it is asked, the host starts to keep the
 * fields of pods that scheduling reads.
 *
 * @param nodes the names of the nodes
 */
public record DrainOf(List<String> nodes) implements Question<List<Placement>> {
  /** Copies the names. */
  public DrainOf {
    nodes = List.copyOf(nodes);
  }
}
