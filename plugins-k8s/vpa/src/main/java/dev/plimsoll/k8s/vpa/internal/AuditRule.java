package dev.plimsoll.k8s.vpa.internal;

import dev.plimsoll.spi.lister.KubeObject;

/** One of the audit's built-in rules, which checks one VPA. */
@FunctionalInterface
public interface AuditRule {
  void check(KubeObject vpa, Findings findings);
}
