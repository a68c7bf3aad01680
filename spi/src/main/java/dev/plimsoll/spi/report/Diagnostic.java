package dev.plimsoll.spi.report;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Origin;
import dev.plimsoll.spi.resolver.Reason;
import java.util.Optional;

/** Something that is wrong with an object, as a code review shows it. Immutable. */
public final class Diagnostic {
  private final Severity severity;
  private final Reason reason;
  private final ObjectRef object;
  private final Optional<Origin> origin;

  private Diagnostic(Severity severity, Reason reason, ObjectRef object, Optional<Origin> origin) {
    this.severity = requireNonNull(severity);
    this.reason = requireNonNull(reason);
    this.object = requireNonNull(object);
    this.origin = requireNonNull(origin);
  }

  /** Returns a diagnostic, which is shown at a file's line if it has an origin. */
  public static Diagnostic of(
      Severity severity, Reason reason, ObjectRef object, Optional<Origin> origin) {
    return new Diagnostic(severity, reason, object, origin);
  }

  /** Returns how bad it is. */
  public Severity severity() {
    return severity;
  }

  /** Returns what is wrong, and how to mend it. */
  public Reason reason() {
    return reason;
  }

  /** Returns the object that it is about. */
  public ObjectRef object() {
    return object;
  }

  /** Returns the file and line to mend. */
  public Optional<Origin> origin() {
    return origin;
  }

  /** Returns where it is and how bad, such as {@code web.yaml:7: error in Pod shop/web}. */
  @Override
  public String toString() {
    return origin.map(place -> place + ": ").orElse("")
        + (severity == Severity.NONE ? "note" : Unit.TEXT.format(severity))
        + " in "
        + object;
  }
}
