package dev.plimsoll.k8s.internal.vpa;

import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.List;

/** What each kind of VPA answers, by its own controller's rules. With no VPA, it passes. */
public interface Autoscaler {
  Resolution<ObjectRef> autoscalerOf(KubeObject pod);

  Resolution<Outcome> explain(KubeObject pod);

  Resolution<List<ObjectRef>> podsOf(ObjectRef vpa);

  void audit(LabelSelector selector, Findings findings);
}
