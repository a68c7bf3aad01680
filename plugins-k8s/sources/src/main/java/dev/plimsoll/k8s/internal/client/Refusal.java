package dev.plimsoll.k8s.internal.client;

import dev.plimsoll.spi.PlimsollException;
import java.net.HttpURLConnection;
import java.time.Duration;

/** The status with which the server refused a request. It is the cause of the failure. */
public final class Refusal extends Exception {
  private static final long serialVersionUID = 1L;

  private final int status;
  private final Duration retryAfter;

  Refusal(int status, Duration retryAfter) {
    super("HTTP " + status, null, false, false);
    this.status = status;
    this.retryAfter = retryAfter;
  }

  /** Returns whether the server refused with this HTTP status. */
  public static boolean hasStatus(PlimsollException failure, int status) {
    return failure.getCause() instanceof Refusal refusal && refusal.status == status;
  }

  /**
   * Returns whether a type that gets this answer may have been removed. Its rights often go with
   * it, and a 403 comes before a 404.
   */
  public static boolean mayBeGone(PlimsollException failure) {
    return hasStatus(failure, HttpURLConnection.HTTP_NOT_FOUND)
        || hasStatus(failure, HttpURLConnection.HTTP_FORBIDDEN);
  }

  /**
   * Returns whether a request failed for want of a connection, or of an answer that can be read.
   */
  public static boolean isUnanswered(PlimsollException failure) {
    return failure.code() == PlimsollException.Code.UNAVAILABLE
        && !(failure.getCause() instanceof Refusal);
  }

  /** Returns how long the server asked to be left alone, which is zero if it did not ask. */
  public static Duration retryAfter(PlimsollException failure) {
    return failure.getCause() instanceof Refusal refusal ? refusal.retryAfter : Duration.ZERO;
  }

  PlimsollException asFailure(String doing, String message) {
    String why =
        status == HttpURLConnection.HTTP_UNAUTHORIZED
            ? "the API server did not accept the credentials; they may have expired"
            : message.isEmpty() ? "HTTP " + status : message;
    boolean denied =
        status == HttpURLConnection.HTTP_UNAUTHORIZED || status == HttpURLConnection.HTTP_FORBIDDEN;
    return new PlimsollException(
        denied ? PlimsollException.Code.DENIED : PlimsollException.Code.UNAVAILABLE,
        "cannot " + doing + ": " + why,
        this);
  }
}
