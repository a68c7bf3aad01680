package dev.plimsoll.k8s.vpa.internal;

import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.List;

/** What each kind of VPA answers, by its own controller's rules. With no VPA, it passes. */
public interface Autoscaler {
  Resolution<ObjectRef> autoscalerOf(KubeObject pod);

  Resolution<Outcome> explain(KubeObject pod);

  Resolution<List<ObjectRef>> podsOf(ObjectRef vpa);

  /** Returns the lister of its VPAs. */
  Lister vpas();

  /**
   * Reads the built-in types that the rules will need for a VPA, so that being denied one of those
   * ends the audit. Being denied a custom type only makes the rule that needs it skip its check.
   */
  void readBuiltInTypes(KubeObject vpa);

  /** Checks what belongs to no one VPA, given those that the selector chose. */
  void auditSurroundings(List<KubeObject> chosen, LabelSelector selector, Findings findings);
}
