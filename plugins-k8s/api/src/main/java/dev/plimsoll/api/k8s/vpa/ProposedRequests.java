package dev.plimsoll.api.k8s.vpa;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Question;
import java.util.Map;

/**
 * Asks what pods would request, as the scheduler counts it, if every VPA's recommendation were
 * applied, also in mode Off. The answer is by pod and then by resource, and lacks the pods that no
 * VPA would size.
 */
public record ProposedRequests() implements Question<Map<ObjectRef, Map<String, Quantity>>> {}
