package dev.plimsoll.spi.resolver;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import java.util.Set;

/**
 * Why there is no answer, or what to know about one.
 *
 * @param code a stable word for programs, such as {@code NotFound}
 * @param message what is the matter, naming the objects
 * @param fix what would mend it, or empty
 */
public record Reason(String code, String message, String fix) {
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

  /** Checks that no part is null. */
  public Reason {
    requireNonNull(code, "code");
    requireNonNull(message, "message");
    requireNonNull(fix, "fix");
  }

  /** Returns the reason that a source could not be looked at. */
  public static Reason of(PlimsollException failure) {
    String code =
        switch (failure.code()) {
          case DENIED -> DENIED;
          case INVALID_PLUGIN, PLUGIN_FAILED -> PLUGIN_FAILED;
          case INVALID_SETTINGS -> MISCONFIGURED;
          case INVALID_ARGUMENT, INVALID_INPUT, UNAVAILABLE -> UNAVAILABLE;
        };
    return new Reason(code, failure.getMessage(), "");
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

  /** Returns the exception for a caller that cannot go on without an answer. */
  public PlimsollException toFailure() {
    return new PlimsollException(
        switch (code) {
          case DENIED -> PlimsollException.Code.DENIED;
          case UNAVAILABLE -> PlimsollException.Code.UNAVAILABLE;
          case MISCONFIGURED, UNANSWERED -> PlimsollException.Code.INVALID_SETTINGS;
          case PLUGIN_FAILED -> PlimsollException.Code.PLUGIN_FAILED;
          default -> PlimsollException.Code.INVALID_INPUT;
        },
        message);
  }

  /** Returns whether it says that we could not look, rather than something about the cluster. */
  public boolean isFailure() {
    return Set.of(DENIED, UNAVAILABLE, MISCONFIGURED, UNANSWERED, PLUGIN_FAILED).contains(code);
  }
}
