package dev.plimsoll.k8s.vpa.internal.report;

import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.api.k8s.vpa.PodsOfAutoscaler;
import dev.plimsoll.k8s.model.report.References;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Selection;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.List;

/** {@code plimsoll vpa pods}. */
public final class VpaPodsReport {
  private static final List<ResourceKind> KINDS = List.of(AutoscalerOf.VPA, Katalyst.VPA);
  private static final Option<String> NAME =
      Option.operand("name", "The VPA; vpa/NAME or kvpa/NAME if both kinds have that name.")
          .naming(AutoscalerOf.VPA);

  public static final Report REPORT =
      Report.named("vpa pods", "Lists the pods that a VPA controls.")
          .reads(Report.Source.OBJECTS)
          .is(Report.Trait.ON_DEMAND)
          .asks(PodsOfAutoscaler.class)
          .options(NAME, Option.NAMESPACE)
          .remoteKinds(KINDS)
          .example("web -n shop", "The pods of VPA web")
          .example("web -o name", "The same, for kubectl to take")
          .from(VpaPodsReport::run);

  private VpaPodsReport() {}

  private static Result run(Arguments arguments, ReportContext context) {
    ObjectRef vpa =
        find(
            arguments.has(NAME) ? String.join("/", arguments.all(NAME)) : arguments.get(NAME),
            context.selection());
    Resolution<List<ObjectRef>> own = context.require(new PodsOfAutoscaler(vpa));
    Resolution<Boolean> legal =
        vpa.resourceKind().anyVersion().equals(Katalyst.VPA)
            ? context.resolve(new Katalyst.IsLegal(vpa))
            : Resolution.pass();
    List<ObjectRef> pods = own.answer().orElse(List.of());
    List<Reason> reasons = own.withReasonsOf(legal).reasons().stream().distinct().toList();
    return Result.of(References.table(pods, pod -> pod))
        .withFields(
            new Fields()
                .put("autoscaler", vpa)
                .put("pods", pods)
                .put("legal", legal.answer())
                .put("reasons", reasons))
        .withView(
            view -> {
              view.line(vpa + " has " + pods.size() + (pods.size() == 1 ? " pod." : " pods."))
                  .gap();
              view.rows(
                  Table.of(pods)
                      .about(pod -> pod)
                      .column("namespace", Unit.TEXT, ObjectRef::namespace)
                      .column("pod", Unit.TEXT, ObjectRef::name));
              reasons.forEach(view.gap()::reason);
            });
  }

  private static ObjectRef find(String name, Selection selection) {
    if (name.contains("/")) {
      ObjectRef object = selection.named(name).ref();
      if (!KINDS.contains(object.resourceKind().anyVersion())) {
        throw PlimsollException.invalidArgument(
            object + " is not a VPA; for a workload, use `vpa explain`");
      }
      return object;
    }
    ResourceKind kind =
        KINDS.stream()
            .filter(
                either -> selection.all(either).stream().anyMatch(vpa -> vpa.name().equals(name)))
            .findFirst()
            .orElse(AutoscalerOf.VPA);
    return selection.named(kind, name).ref();
  }
}
