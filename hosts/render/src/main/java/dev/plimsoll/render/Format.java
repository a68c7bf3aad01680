package dev.plimsoll.render;

/** The formats of a report. All but the last four suit any. */
public enum Format {
  TABLE,
  WIDE,
  MARKDOWN,
  NAME,
  JSON,
  YAML,
  CSV,
  SARIF,
  GITHUB,
  SCRIPT,
  PATCH;

  /** Returns whether it shows a report's view, which is for people. */
  public boolean isView() {
    return this == TABLE || this == WIDE || this == MARKDOWN;
  }

  /** Returns whether it shows only a result's diagnostics, to a code review. */
  public boolean isReview() {
    return this == SARIF || this == GITHUB;
  }
}
