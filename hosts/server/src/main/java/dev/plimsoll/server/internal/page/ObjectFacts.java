package dev.plimsoll.server.internal.page;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.lister.KubeObject;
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
import dev.plimsoll.spi.report.Table;
import java.util.List;
import java.util.TreeMap;

/** What the page needs to know of one object in order to lead on from it. */
final class ObjectFacts {
  private static final Option<String> TYPE =
      Option.of(Setting.text("type", "A kind or a resource, with its group."));
  private static final Option<String> NAME = Option.operand("name", "The object's name.");

  private ObjectFacts() {}

  static Report among(Explorable kinds) {
    return Report.named("object", "Says what an object is, and where.")
        .reads(Report.Source.OBJECTS)
        .options(TYPE, Option.NAMESPACE, NAME)
        .from(
            (arguments, context) ->
                Result.of(Table.of(List.of())).withFields(facts(kinds, arguments, context)));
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
      facts
          .put("labels", new TreeMap<>(object.labels()))
          .putAll(kinds.factsOf(object.ref(), context));
    }
    return new Fields().put("object", facts);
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

    ObjectRef wanted =
        ObjectRef.of(kind, arguments.find(Option.NAMESPACE).orElse(""), arguments.get(NAME));
    return context
        .listers()
        .lister(kind, Projection.NONE)
        .get(wanted)
        .orElseThrow(() -> notFound("there is no " + wanted));
  }

  private static PlimsollException notFound(String message) {
    return new PlimsollException(PlimsollException.Code.INVALID_INPUT, message);
  }
}
