package dev.plimsoll.server.internal.parts;

import dev.plimsoll.spi.report.Result;
import java.time.Duration;

/**
 * A report's newest result.
 *
 * @param age how long ago its figures were last known to be true
 * @param renewing whether a newer one is being made
 */
public record Glance(Result result, Duration age, boolean renewing) {
  /** When a result is made again. */
  public enum Renewal {
    /** After twenty times as long as a run takes, up to a minute. */
    USUAL,
    /**
     * The same up to ten minutes, for a report that may read a whole store or simulate a cluster.
     */
    SPARING,
    /** At once. */
    NOW
  }
}
