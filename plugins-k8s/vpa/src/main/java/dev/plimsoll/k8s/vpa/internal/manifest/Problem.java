package dev.plimsoll.k8s.vpa.internal.manifest;

import dev.plimsoll.k8s.vpa.internal.Code;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;

/** One reason why a manifest would not be applied as it is written, and how to mend it. */
record Problem(String what, String fix) {
  Reason in(ObjectRef object) {
    return Code.NOT_APPLIABLE.because(object + " cannot be applied as it is written: " + what, fix);
  }
}
