package dev.plimsoll.k8s.model.report;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.report.Option;
import java.util.Set;

/**
 * An operand that names objects as kubectl does: {@code TYPE}, {@code TYPE/NAME} or {@code TYPE
 * NAME}.
 */
public final class ObjectOperand {
  /** The kinds that a remote caller may name, beside those with a scale subresource. */
  public static final Set<ResourceKind> REMOTE_KINDS =
      Set.of(
          Kinds.POD, Kinds.DAEMON_SET, Kinds.JOB, Kinds.CRON_JOB, AutoscalerOf.VPA, Katalyst.VPA);

  private ObjectOperand() {}

  public static Option<String> of(String label, String description) {
    return Option.operand("object", description).withLabel(label).namingObjects();
  }
}
