package dev.plimsoll.spi;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A failure whose message is fit to show to the user, with a code for programs to act on. */
public final class PlimsollException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Why something failed. More codes may be added. */
  public enum Code {
    /** A setting is unknown, malformed, missing or in conflict with another. */
    INVALID_SETTINGS,
    /** A file or an argument cannot be used as it is. */
    INVALID_INPUT,
    /** A source could not be reached, or did not answer in time. */
    UNAVAILABLE,
    /** A source refused the credentials or the request. */
    DENIED,
    /** A plugin could not be loaded, or is in conflict with another. */
    INVALID_PLUGIN,
    /** A plugin that was at work threw something other than this exception. */
    PLUGIN_FAILED,
    /** A report was given an argument that it does not take, or a value that makes no sense. */
    INVALID_ARGUMENT
  }

  /** Why it failed. */
  private final Code code;

  private final transient @Nullable SourceStatus source;

  /** Creates a failure that has no underlying exception. */
  public PlimsollException(Code code, String message) {
    this(code, message, null);
  }

  /** Creates a failure that keeps the exception it translates. */
  public PlimsollException(Code code, String message, @Nullable Throwable cause) {
    this(code, message, cause, null);
  }

  private PlimsollException(
      Code code, String message, @Nullable Throwable cause, @Nullable SourceStatus source) {
    super(message, cause);
    this.code = code;
    this.source = source;
  }

  /** Returns one failure that lists all problems, each worded as {@code name: what is wrong}. */
  public static PlimsollException invalidSettings(List<String> problems) {
    String count = problems.size() == 1 ? "1 problem" : problems.size() + " problems";
    return new PlimsollException(
        Code.INVALID_SETTINGS, count + " in the settings:\n  " + String.join("\n  ", problems));
  }

  /** Returns the same failure as that of a source, whose status then says as much. */
  public PlimsollException ofSource(SourceStatus status) {
    return new PlimsollException(code, getMessage(), this, requireNonNull(status));
  }

  /** Returns the status of the source whose own failure this is, if it is one's. */
  public Optional<SourceStatus> source() {
    return Optional.ofNullable(source);
  }

  /** Returns why it failed. */
  public Code code() {
    return code;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  /** Returns the failure for an argument of a report that cannot be used. */
  public static PlimsollException invalidArgument(String problem) {
    return new PlimsollException(Code.INVALID_ARGUMENT, problem);
  }
}
