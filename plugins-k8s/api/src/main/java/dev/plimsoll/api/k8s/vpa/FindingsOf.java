package dev.plimsoll.api.k8s.vpa;

import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.resolver.Question;
import dev.plimsoll.spi.resolver.ResolverProvider;
import java.util.List;

/**
 * Asks the audit's rules about one VPA, of either kind. To add a rule to the audit, provide it with
 * {@link ResolverProvider#rule}. What a rule could not look at is among the audit's skipped checks.
 *
 * @param autoscaler the VPA, with its {@code spec}. For another field, get it from a lister of your
 *     own
 */
public record FindingsOf(KubeObject autoscaler) implements Question<List<Audit.Finding>> {}
