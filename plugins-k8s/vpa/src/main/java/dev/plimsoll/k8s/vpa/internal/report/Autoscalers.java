package dev.plimsoll.k8s.vpa.internal.report;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.api.k8s.vpa.PodsOfAutoscaler;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Every VPA of either kind, with its mode, its target and how many pods it has. */
public final class Autoscalers {
  private static final List<ResourceKind> KINDS = List.of(AutoscalerOf.VPA, Katalyst.VPA);
  private static final Projection FIELDS = Projection.of("spec.targetRef", "spec.updatePolicy");

  public static final Report REPORT =
      Report.named("autoscalers", "Lists the VPAs.")
          .reads(Report.Source.OBJECTS)
          .is(Report.Trait.ON_DEMAND)
          .from((arguments, context) -> run(context));

  private record Row(KubeObject vpa, Optional<Integer> podCount, List<Reason> reasons) {
    static Row of(KubeObject vpa, ReportContext context) {
      Resolution<List<ObjectRef>> pods = context.resolve(new PodsOfAutoscaler(vpa.ref()));
      boolean couldLook = pods.reasons().stream().noneMatch(Reason::isFailure);
      return new Row(
          vpa,
          pods.answer().map(List::size).or(() -> Optional.of(0).filter(none -> couldLook)),
          pods.reasons());
    }

    Fields toJson() {
      Fields json = Fields.of(vpa.ref()).put("podCount", podCount).put("reasons", reasons);
      try {
        return json.put("mode", modeOf(vpa)).put("target", targetOf(vpa));
      } catch (MalformedException e) {
        // The resolver has given that among the reasons.
        return json;
      }
    }
  }

  private Autoscalers() {}

  private static Result run(ReportContext context) {
    List<Row> rows = new ArrayList<>();
    for (ResourceKind kind : KINDS) {
      try {
        context.listers().lister(kind, FIELDS).all().forEach(vpa -> rows.add(Row.of(vpa, context)));
      } catch (PlimsollException e) {
        context.incomplete(Reason.of(e));
      }
    }
    return Result.of(Table.of(rows))
        .withFields(new Fields().put("rows", Lists.transform(rows, Row::toJson)));
  }

  public static Fields facts(ObjectRef vpa, ReportContext context) {
    return new Fields()
        .put(
            "autoscaler",
            context
                .listers()
                .lister(vpa.resourceKind().anyVersion(), FIELDS)
                .get(vpa)
                .map(found -> Row.of(found, context).toJson()));
  }

  /** YAML reads an Off without quotes as false. */
  private static String modeOf(KubeObject vpa) {
    boolean katalyst = vpa.ref().resourceKind().anyVersion().equals(Katalyst.VPA);
    Value mode =
        vpa.field("spec.updatePolicy").get(katalyst ? "podUpdatingStrategy" : "updateMode");
    return mode.json().equals(Optional.of(false))
        ? "Off"
        : mode.scalar().orElse(katalyst ? "Off" : "Recreate");
  }

  static Optional<ObjectRef> targetOf(KubeObject vpa) {
    Value target = vpa.field("spec.targetRef");
    return Fields.unlessEmpty(target.get("name").text())
        .map(
            name ->
                new ObjectRef(
                    target.get("apiVersion").text(),
                    target.get("kind").text(),
                    vpa.namespace(),
                    name,
                    ""));
  }
}
