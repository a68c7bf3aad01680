package dev.plimsoll.k8s.model.report;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Diagnostic;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.resolver.Reason;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Decides which of a report's findings a reviewer is shown, and lays them out. */
public record Review(Arguments arguments, ReportContext context) {
  public static final Option<List<String>> IGNORE =
      Option.of(
              Setting.of(
                  "ignore",
                  "Leave out findings with this code. Repeatable.",
                  codes -> List.of(codes.split(","))))
          .withLabel("CODE");

  /** Its value is the codes, separated by commas, that are not to be reported on that object. */
  private static final String ANNOTATION = "plimsoll.dev/ignore";

  /** Whoever has findings on a type declares these, so that the type is not listed again. */
  public static final Projection FIELDS = Projection.annotations(ANNOTATION);

  /** Returns whether {@link #IGNORE} names a reason's code. */
  public boolean isIgnored(Reason reason) {
    return arguments.all(IGNORE).stream()
        .flatMap(List::stream)
        .map(String::strip)
        .anyMatch(reason.code()::equalsIgnoreCase);
  }

  /** Returns whether the object of a finding names its code. */
  public boolean isSilenced(Diagnostic finding) {
    String codes =
        objectOf(finding)
            .flatMap(
                object ->
                    ifReadable(() -> object.field("metadata.annotations").get(ANNOTATION).json()))
            .map(value -> value instanceof String text ? text : "")
            .orElse("");
    return Stream.of(codes.split("[,\\s]+")).anyMatch(finding.reason().code()::equalsIgnoreCase);
  }

  /** A finding may be on a Lease that is missing, and looking for that would list them all. */
  public Optional<KubeObject> objectOf(Diagnostic finding) {
    ObjectRef ref = finding.object();
    return ref.uid().isEmpty() && finding.origin().isEmpty()
        ? Optional.empty()
        : ifReadable(
            () -> context.listers().lister(ref.resourceKind().anyVersion(), FIELDS).get(ref));
  }

  /** Whoever found it has already said so if an object is malformed or its type is denied. */
  public static <T> Optional<T> ifReadable(Supplier<Optional<T>> read) {
    try {
      return read.get();
    } catch (MalformedException | PlimsollException e) {
      return Optional.empty();
    }
  }

  /** Returns the columns that all findings have. */
  public static <T> Table<T> table(List<T> rows, Function<T, Diagnostic> finding) {
    Function<T, ObjectRef> object = finding.andThen(Diagnostic::object);
    Function<T, Reason> reason = finding.andThen(Diagnostic::reason);
    return Table.of(rows)
        .about(object)
        .column("severity", Unit.TEXT, finding.andThen(Diagnostic::severity))
        .column("code", Unit.TEXT, reason.andThen(Reason::code))
        .column("kind", Unit.TEXT, object.andThen(ObjectRef::kind))
        .column("namespace", Unit.TEXT, object.andThen(ref -> Fields.unlessEmpty(ref.namespace())))
        .column("name", Unit.TEXT, object.andThen(ObjectRef::name))
        .column("file", Unit.TEXT, finding.andThen(found -> found.origin().map(Origin::file)))
        .wide()
        .column("line", Unit.TEXT, finding.andThen(found -> found.origin().map(Origin::line)))
        .wide()
        .column("message", Unit.TEXT, reason.andThen(Reason::message))
        .column("fix", Unit.TEXT, reason.andThen(why -> Fields.unlessEmpty(why.fix())))
        .wide();
  }
}
