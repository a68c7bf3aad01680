package dev.plimsoll.api.k8s.vpa;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Question;

/**
 * Asks what autoscaling will do to a pod. The reasons that come with the answer say why.
 *
 * @param pod the pod
 */
public record ExplanationOf(ObjectRef pod) implements Question<Explanation> {}
