package dev.plimsoll.reports.internal.output;

/** The values of {@code -o}. */
public enum Format {
  TABLE,
  JSON,
  YAML,
  CSV,
  HTML
}
