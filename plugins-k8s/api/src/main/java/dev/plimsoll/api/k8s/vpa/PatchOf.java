package dev.plimsoll.api.k8s.vpa;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Question;

/**
 * Asks for the JSON patch that gives a new pod what Kubernetes' VPA proposes, without any startup
 * boost. It is {@code []} while there is no recommendation. There is no answer if no VPA controls
 * the pod, if the VPA is in mode Off, or if the API server would refuse those resources. Quotas and
 * nodes are not read; {@link ExplanationOf} judges those.
 *
 * <pre>{@code
 * Optional<String> patch = plimsoll.given(pod).resolve(new PatchOf(pod.ref())).answer();
 * }</pre>
 *
 * @param pod the pod
 */
public record PatchOf(ObjectRef pod) implements Question<String> {}
