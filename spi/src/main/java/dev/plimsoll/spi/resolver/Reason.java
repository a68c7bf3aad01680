package dev.plimsoll.spi.resolver;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.KubeObject;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why there is no answer, or what to know about one. Programs decide by its code and its
 * {@linkplain #detail details}, and never by its message. Two reasons are equal if their code,
 * message and fix are. Immutable.
 */
public final class Reason {
  /** A source refused, so nothing is known. */
  public static final String DENIED = "Denied";

  /** A source could not be read, so nothing is known. */
  public static final String UNAVAILABLE = "Unavailable";

  /** A setting that the answer needs is missing or wrong, so nothing is known. */
  public static final String MISCONFIGURED = "Misconfigured";

  /** An object has a field of the wrong type or syntax. */
  public static final String MALFORMED = "Malformed";

  /** The object that was asked about does not exist. */
  public static final String NOT_FOUND = "NotFound";

  /** No plugin answers this question. */
  public static final String UNANSWERED = "Unanswered";

  /** A plugin threw. An answer that has this reason is from a resolver of lower priority. */
  public static final String PLUGIN_FAILED = "PluginFailed";

  private final String code;
  private final String message;
  private final String fix;
  private final List<Object> details;

  /**
   * Creates a reason with no details.
   *
   * @param code a stable word for programs, such as {@code NotFound}
   * @param message what is the matter, naming the objects
   * @param fix what would mend it, or empty
   */
  public Reason(String code, String message, String fix) {
    this(code, message, fix, List.of());
  }

  private Reason(String code, String message, String fix, List<Object> details) {
    this.code = requireNonNull(code, "code");
    this.message = requireNonNull(message, "message");
    this.fix = requireNonNull(fix, "fix");
    this.details = details;
  }

  /**
   * Returns the reason that a source could not be looked at. If the failure is one source's own,
   * its {@link SourceStatus} is a detail.
   */
  public static Reason of(PlimsollException failure) {
    String code =
        switch (failure.code()) {
          case DENIED -> DENIED;
          case INVALID_PLUGIN, PLUGIN_FAILED -> PLUGIN_FAILED;
          case INVALID_SETTINGS -> MISCONFIGURED;
          case INVALID_ARGUMENT, INVALID_INPUT, UNAVAILABLE -> UNAVAILABLE;
        };
    Reason reason = new Reason(code, failure.getMessage(), "");
    return failure.source().map(reason::with).orElse(reason);
  }

  /** Returns the reason that an object cannot be understood. */
  public static Reason malformed(KubeObject object, String problem) {
    return new Reason(
        MALFORMED,
        object.ref()
            + object.origin().map(origin -> " (" + origin + ")").orElse("")
            + ": "
            + problem,
        "Correct that field.");
  }

  /** Returns a stable word for programs, such as {@code NotFound}. */
  public String code() {
    return code;
  }

  /** Returns what is the matter, for people. */
  public String message() {
    return message;
  }

  /** Returns what would mend it, or empty. */
  public String fix() {
    return fix;
  }

  /**
   * Returns a copy with one more fact for programs, which must be immutable. It is never printed.
   */
  public Reason with(Object detail) {
    return new Reason(
        code,
        message,
        fix,
        Stream.concat(Stream.of(requireNonNull(detail)), details.stream()).toList());
  }

  /** Returns the detail of a type that was added last, if there is one. */
  public <T> Optional<T> detail(Class<T> type) {
    return details.stream().filter(type::isInstance).map(type::cast).findFirst();
  }

  /** Returns the exception for a caller that cannot go on without an answer. */
  public PlimsollException toFailure() {
    PlimsollException failure =
        new PlimsollException(
            switch (code) {
              case DENIED -> PlimsollException.Code.DENIED;
              case UNAVAILABLE -> PlimsollException.Code.UNAVAILABLE;
              case MISCONFIGURED, UNANSWERED -> PlimsollException.Code.INVALID_SETTINGS;
              case PLUGIN_FAILED -> PlimsollException.Code.PLUGIN_FAILED;
              default -> PlimsollException.Code.INVALID_INPUT;
            },
            message);
    return detail(SourceStatus.class).map(failure::ofSource).orElse(failure);
  }

  /** Returns whether it says that we could not look, rather than something about the cluster. */
  public boolean isFailure() {
    return Set.of(DENIED, UNAVAILABLE, MISCONFIGURED, UNANSWERED, PLUGIN_FAILED).contains(code);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Reason that
        && code.equals(that.code)
        && message.equals(that.message)
        && fix.equals(that.fix);
  }

  @Override
  public int hashCode() {
    return Objects.hash(code, message, fix);
  }

  @Override
  public String toString() {
    return "Reason[code=" + code + ", message=" + message + ", fix=" + fix + "]";
  }
}
