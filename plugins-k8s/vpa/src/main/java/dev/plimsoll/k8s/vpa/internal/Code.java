package dev.plimsoll.k8s.vpa.internal;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Every reason that the autoscalers' resolvers give, and what an audit makes of it. */
public enum Code {
  TARGET_MISSING(Severity.ERROR),
  TARGET_NOT_TOPMOST(Severity.ERROR),
  TARGET_NOT_SCALABLE(Severity.ERROR),
  TARGET_HAS_NO_SELECTOR(Severity.ERROR),
  SCALE_UNREADABLE(Severity.ERROR),
  OWNER_CYCLE(Severity.ERROR),
  NEGATIVE_QUANTITY(Severity.ERROR),
  REQUEST_ABOVE_LIMIT(Severity.ERROR),
  LIMIT_RANGE_VIOLATED(Severity.ERROR),
  HPA_CONFLICT(Severity.ERROR),
  AUTOSCALER_CONFLICT(Severity.ERROR),
  MALFORMED(Severity.ERROR),
  NOT_APPLIABLE(Severity.ERROR),
  POD_REFUSED(Severity.ERROR),
  QUOTA_EXCEEDED(Severity.ERROR),
  EVICTION_LOOP(Severity.ERROR),
  FITS_NO_NODE(Severity.ERROR),

  SELECTOR_MISMATCH(Severity.WARNING),
  SELECTOR_OVERLAP(Severity.WARNING),
  SUPERSEDED(Severity.WARNING),
  OWNER_MISSING(Severity.WARNING),
  STALE_ANNOTATION(Severity.WARNING),
  NO_RECOMMENDATION(Severity.WARNING),
  TOO_FEW_REPLICAS(Severity.WARNING),
  QOS_CHANGE(Severity.WARNING),
  RESIZE_INFEASIBLE(Severity.WARNING),
  EVICTION_BLOCKED(Severity.WARNING),
  ADMISSION_UNAVAILABLE(Severity.WARNING),
  MODE_UNSUPPORTED(Severity.WARNING),
  POLICY_MATCHES_NO_CONTAINER(Severity.WARNING),
  CONFIG_UNSUPPORTED(Severity.WARNING),
  LIMIT_CAPS_REQUEST(Severity.WARNING),
  FEATURE_GATE_OFF(Severity.WARNING),

  NO_AUTOSCALER(Severity.NONE),
  NO_CONTROLLER(Severity.NONE),
  MODE_OFF(Severity.NONE),
  MODE_INITIAL(Severity.NONE),
  CONTAINER_MODE_OFF(Severity.NONE),
  WITHIN_BOUNDS(Severity.NONE),
  TARGET_CAPPED(Severity.NONE),
  POD_EXCLUDED(Severity.NONE),
  STARTUP_BOOST(Severity.NONE),
  RESIZE_UNDER_WAY(Severity.NONE),
  RESIZE_RESTARTS(Severity.NONE),
  NOT_ENABLED(Severity.NONE),
  NO_PROFILE(Severity.NONE),

  DEFINITION_MISSING(Severity.SKIPPED),
  NO_PODS(Severity.SKIPPED),
  ADMISSION_UNKNOWN(Severity.SKIPPED),
  FEATURE_GATE_UNKNOWN(Severity.SKIPPED),
  NODES_UNKNOWN(Severity.SKIPPED),
  QUOTAS_UNKNOWN(Severity.SKIPPED),
  SCALED_OBJECTS_UNKNOWN(Severity.SKIPPED),
  SCHEMA_UNKNOWN(Severity.SKIPPED);

  public enum Severity {
    ERROR,
    WARNING,
    NONE,
    SKIPPED
  }

  private final Severity severity;
  private final String word;

  Code(Severity severity) {
    this.severity = severity;
    word = Lenient.word(this);
  }

  public static Severity severityOf(Reason reason) {
    return Stream.of(values())
        .filter(code -> code.is(reason))
        .map(code -> code.severity)
        .findFirst()
        .orElse(Severity.NONE);
  }

  public Reason because(String message, String fix) {
    return new Reason(word, message, fix);
  }

  /** Reads a type that one check alone needs. If that fails, this code says what is skipped. */
  public <T> Resolution<T> ifUnreadable(String check, Supplier<T> read) {
    try {
      return Resolution.of(read.get());
    } catch (PlimsollException e) {
      return Resolution.none(
          because(
              check + " was not checked: " + e.getMessage(), "Allow list and watch on that type."));
    }
  }

  public boolean is(Reason reason) {
    return reason.code().equals(word);
  }
}
