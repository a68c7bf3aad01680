package dev.plimsoll.k8s.simulation.internal.plan;

import com.google.common.base.CaseFormat;
import dev.plimsoll.spi.resolver.Reason;

/** The codes of a plan's own reasons. It passes on those of forecasts too. */
enum PlanCode {
  CONTROL_PLANE,
  VIRTUAL_NODE,
  SCALE_DOWN_DISABLED,
  NEW_NODE,
  HEADROOM,
  SURVIVAL,
  SEARCH_CUT_SHORT;

  Reason because(String message) {
    return because(message, "");
  }

  Reason because(String message, String fix) {
    return new Reason(CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.UPPER_CAMEL, name()), message, fix);
  }
}
