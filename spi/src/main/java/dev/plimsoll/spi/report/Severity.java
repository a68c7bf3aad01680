package dev.plimsoll.spi.report;

/** How bad the worst thing is that a result has found. The least comes first. */
public enum Severity {
  /** Nothing is wrong. */
  NONE,
  /** Something deserves a look. */
  WARNING,
  /** Something is broken. */
  ERROR
}
