package dev.plimsoll.k8s.model.report;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.ReportContext;
import java.util.List;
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
    return Option.operand("object", description)
        .withLabel(label)
        .withCompleter(ObjectOperand::complete);
  }

  /** Returns a completer of the names of one kind's objects. */
  public static Option.Completer namesOf(ResourceKind kind) {
    return (earlier, typed, context) -> names(context, kind, "");
  }

  private static List<String> complete(List<String> earlier, String typed, ReportContext context) {
    int slash = typed.indexOf('/');
    if (slash >= 0) {
      return names(
          context,
          context.selection().kind(typed.substring(0, slash)),
          typed.substring(0, slash + 1));
    }
    if (!earlier.isEmpty() && !earlier.get(0).contains("/")) {
      return names(context, context.selection().kind(earlier.get(0)), "");
    }
    return context.listers().types().stream().map(ResourceType::name).toList();
  }

  private static List<String> names(ReportContext context, ResourceKind kind, String prefix) {
    return context.selection().all(kind).stream().map(object -> prefix + object.name()).toList();
  }
}
