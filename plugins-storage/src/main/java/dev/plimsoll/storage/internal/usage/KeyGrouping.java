package dev.plimsoll.storage.internal.usage;

import java.util.Locale;

/** The values of {@code --by}: what one row stands for. */
enum KeyGrouping {
  RESOURCE,
  NAMESPACE,
  KEY,
  WRITER,
  OWNER,
  FAMILY,
  FIELD;

  /** Returns the JSON field that names a row. */
  String field() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns whether a row lies within one resource, and says which beside its own name. */
  boolean isWithinResource() {
    return this == KEY || this == FAMILY || this == FIELD;
  }

  /** Returns whether the sizes are not enough, and the stored values have to be read. */
  boolean readsValues() {
    return this == WRITER || this == OWNER || this == FIELD;
  }

  /** Returns whether the writes to a row are known. */
  boolean hasRates() {
    return this == RESOURCE || this == NAMESPACE || this == KEY;
  }
}
