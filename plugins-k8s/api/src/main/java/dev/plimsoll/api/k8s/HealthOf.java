package dev.plimsoll.api.k8s;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.ResolverProvider;
import java.util.List;

/**
 * Asks what is broken or about to break. To add findings to {@code plimsoll check}, provide a rule
 * with {@link ResolverProvider#rule}. Any manifests lie over the objects that the rule reads.
 *
 * @param scenario changes to try, which a rule that simulates nothing may leave aside
 * @param namespace the one that is of interest; empty for all
 */
public record HealthOf(Scenario scenario, String namespace) implements Question<List<Check>> {
  /** The whole cluster as it is. */
  public static final HealthOf CLUSTER = new HealthOf(Scenario.NONE, "");

  /** Returns whether an object is of interest, as one that has no namespace always is. */
  public boolean covers(ObjectRef object) {
    return namespace.isEmpty()
        || object.namespace().isEmpty()
        || object.namespace().equals(namespace);
  }
}
