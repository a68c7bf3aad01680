package dev.plimsoll.server.internal.page;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.PodsOf;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.List;
import java.util.TreeMap;

/** What the page needs to know of one object in order to lead on from it. */
final class ObjectFacts {
  private static final Option<String> TYPE =
      Option.of(Setting.text("type", "A kind or a resource, with its group."));
  private static final Option<String> NAME = Option.operand("name", "The object's name.");
  private static final Projection PLACEMENT = Projection.of("spec.nodeName", "status.phase");

  private ObjectFacts() {}

  static Report among(Explorable kinds) {
    return declare("object", "Says what an object is, and where.")
        .from((arguments, context) -> Lookups.resultOf(facts(kinds, arguments, context)));
  }

  static Report podsAmong(Explorable kinds) {
    return declare("pods", "Lists a workload's pods, with their nodes.")
        .from((arguments, context) -> pods(kinds, arguments, context));
  }

  private static Report.Builder declare(String name, String description) {
    return Report.named(name, description)
        .reads(Report.Source.OBJECTS)
        .is(Report.Trait.ON_DEMAND)
        .options(TYPE, Option.NAMESPACE, NAME);
  }

  /** Of a type that may not be read, it gives only what discovery says. */
  private static Fields facts(Explorable kinds, Arguments arguments, ReportContext context) {
    ResourceType type = type(arguments, context);
    ResourceKind kind = type.kind().anyVersion();
    Fields facts =
        new Fields()
            .put("kind", kind.kind())
            .put("type", kind.toString())
            .put("resource", type.name())
            .put("namespaced", type.namespaced())
            .put("scalable", type.scalable())
            .put("explorable", kinds.includes(type));
    if (kinds.includes(type)) {
      KubeObject object = find(type, arguments, context);
      facts.put("labels", new TreeMap<>(object.labels()));
      if (kind.equals(Kinds.POD)) {
        facts.putAll(placement(object));
      } else if (Autoscalers.KINDS.contains(kind)) {
        facts.put("autoscaler", Autoscalers.describe(object, context));
      }
    }
    return new Fields().put("object", facts);
  }

  private static Result pods(Explorable kinds, Arguments arguments, ReportContext context) {
    ResourceType type = type(arguments, context);
    if (!kinds.includes(type)) {
      throw PlimsollException.invalidArgument(type.kind() + " is not a workload");
    }
    Resolution<List<ObjectRef>> selected =
        context.require(new PodsOf(find(type, arguments, context).ref()));
    Lister lister = context.listers().lister(Kinds.POD, PLACEMENT);
    List<KubeObject> pods =
        selected.answer().orElse(List.of()).stream()
            .flatMap(pod -> lister.get(pod).stream())
            .toList();
    return Lookups.resultOf(
        new Fields()
            .put("rows", Lists.transform(pods, pod -> Fields.of(pod.ref()).putAll(placement(pod))))
            .put("reasons", selected.reasons()),
        pods);
  }

  private static Fields placement(KubeObject pod) {
    return new Fields()
        .put("node", pod.field("spec.nodeName").scalar().flatMap(Fields::unlessEmpty))
        .put("phase", pod.field("status.phase").scalar());
  }

  private static ResourceType type(Arguments arguments, ReportContext context) {
    String wanted = arguments.get(TYPE);
    return context.listers().types().stream()
        .filter(type -> type.name().equals(wanted) || type.kind().toString().equals(wanted))
        .findFirst()
        .orElseThrow(() -> notFound("no type " + wanted + " is known"));
  }

  private static KubeObject find(ResourceType type, Arguments arguments, ReportContext context) {
    ResourceKind kind = type.kind().anyVersion();
    Projection fields =
        kind.equals(Kinds.POD)
            ? PLACEMENT
            : Autoscalers.KINDS.contains(kind) ? Autoscalers.FIELDS : Projection.NONE;
    ObjectRef wanted =
        ObjectRef.of(kind, arguments.find(Option.NAMESPACE).orElse(""), arguments.get(NAME));
    return context
        .listers()
        .lister(kind, fields)
        .get(wanted)
        .orElseThrow(() -> notFound("there is no " + wanted));
  }

  private static PlimsollException notFound(String message) {
    return new PlimsollException(PlimsollException.Code.INVALID_INPUT, message);
  }
}
