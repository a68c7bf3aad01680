package dev.plimsoll.render.internal;

/** The formats that every report has. */
public enum Format {
  TABLE,
  WIDE,
  MARKDOWN,
  NAME,
  JSON,
  YAML,
  CSV;

  /** Returns whether it shows a report's view, which is for people. */
  public boolean isView() {
    return this == TABLE || this == WIDE || this == MARKDOWN;
  }
}
