package dev.plimsoll.api.k8s.vpa;

import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.resolver.Question;

/**
 * Asks for every problem with the VPAs of both kinds. There is no answer if a built-in type that
 * the audit needs cannot be read. A custom type that cannot be read is among the skipped checks,
 * and among the reasons beside the answer.
 *
 * @param selector which VPAs to check, by their labels
 */
public record AuditOf(LabelSelector selector) implements Question<Audit> {}
