package dev.plimsoll.api.k8s.vpa;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Question;
import java.util.List;

/**
 * Asks for the pods that a VPA of either kind controls, or would if its mode were not Off.
 *
 * @param autoscaler the VPA
 */
public record PodsOfAutoscaler(ObjectRef autoscaler) implements Question<List<ObjectRef>> {}
