package dev.plimsoll.reports.internal.storage;

import java.util.List;
import java.util.Locale;

/** The values of {@code --by}: what one row stands for. */
public enum Grouping {
  RESOURCE,
  NAMESPACE,
  KEY;

  String field() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Returns the fields that identify a row. */
  List<String> columns() {
    return this == KEY ? List.of("key", "resource", "namespace") : List.of(field());
  }
}
