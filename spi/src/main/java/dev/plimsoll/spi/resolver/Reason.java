package dev.plimsoll.spi.resolver;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;
import static dev.plimsoll.spi.PlimsollException.Code.INVALID_SETTINGS;
import static dev.plimsoll.spi.PlimsollException.Code.PLUGIN_FAILED;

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

  /** An object has a field of the wrong type or syntax. */
  public static final String MALFORMED = "Malformed";

  /** The object that was asked about does not exist. */
  public static final String NOT_FOUND = "NotFound";

  /** No plugin answers this question. */
  public static final String UNANSWERED = "Unanswered";

  /** A resolver threw. */
  public static final String PLUGIN_FAILED = "PluginFailed";

  /** Returns the reason that a source could not be looked at. */
  public static Reason of(PlimsollException failure) {
    String code =
        switch (failure.code()) {
          case DENIED -> DENIED;
          case PLUGIN_FAILED -> PLUGIN_FAILED;
          case INVALID_INPUT, INVALID_SETTINGS, UNAVAILABLE -> UNAVAILABLE;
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
          default -> PlimsollException.Code.PLUGIN_FAILED;
        },
        message);
  }

  /** Returns whether it says that we could not look, rather than something about the cluster. */
  public boolean isFailure() {
    return Set.of(DENIED, UNAVAILABLE, UNANSWERED, PLUGIN_FAILED).contains(code);
  }
}
