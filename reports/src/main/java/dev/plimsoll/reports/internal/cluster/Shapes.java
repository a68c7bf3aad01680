package dev.plimsoll.reports.internal.cluster;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.reports.internal.output.Fields;
import dev.plimsoll.reports.internal.output.Page;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import java.util.List;
import java.util.Optional;

/** The JSON of references and reasons, which is the same in every result. */
public final class Shapes {
  public static final List<String> REFERENCE =
      List.of("apiVersion", "kind", "namespace", "name", "uid");

  private Shapes() {}

  public static Fields of(ObjectRef ref) {
    return new Fields()
        .put("apiVersion", ref.apiVersion())
        .put("kind", ref.kind())
        .put("namespace", unlessEmpty(ref.namespace()))
        .put("name", ref.name())
        .put("uid", unlessEmpty(ref.uid()));
  }

  public static Fields of(Reason reason) {
    return new Fields()
        .put("code", reason.code())
        .put("message", reason.message())
        .put("fix", unlessEmpty(reason.fix()));
  }

  public static List<Fields> references(List<ObjectRef> refs) {
    return refs.stream().map(Shapes::of).toList();
  }

  public static List<Fields> reasons(List<Reason> reasons) {
    return reasons.stream().map(Shapes::of).toList();
  }

  public static String codes(List<Reason> reasons) {
    return reasons.stream().map(Reason::code).distinct().collect(joining(" "));
  }

  public static Optional<String> unlessEmpty(String text) {
    return Optional.of(text).filter(given -> !given.isEmpty());
  }

  /** Writes a reason for a person. */
  public static void write(Reason reason, Page page) {
    page.paragraph(reason.code() + ": " + reason.message(), "  ");
    unlessEmpty(reason.fix()).ifPresent(fix -> page.paragraph("  Fix: " + fix, "       "));
  }
}
