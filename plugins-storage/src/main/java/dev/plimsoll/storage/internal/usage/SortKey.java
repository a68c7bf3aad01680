package dev.plimsoll.storage.internal.usage;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;

import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.storage.Usage;
import dev.plimsoll.toolkit.Names;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The values of {@code --sort-by}, which are the JSON's field names. Numbers go largest first. */
enum SortKey {
  TOTAL_BYTES(Usage::totalBytes),
  OBJECTS(Usage::objects),
  KEY_BYTES(Usage::keyBytes),
  VALUE_BYTES(Usage::valueBytes),
  AVERAGE_BYTES(Usage::averageBytes),
  HISTORY_BYTES(usage -> usage.historyBytes().orElse(0)),
  LIST_SEATS(Usage::valueBytes),
  WRITES_PER_SECOND(Usage::totalBytes),
  WRITTEN_BYTES_PER_SECOND(Usage::totalBytes),
  NAME(usage -> 0);

  @SuppressWarnings("ImmutableEnumChecker") // All are pure functions.
  private final ToLongFunction<Usage> figure;

  SortKey(ToLongFunction<Usage> figure) {
    this.figure = figure;
  }

  /** Takes a field with or without kubectl's leading dot, or the title of a table's column. */
  static SortKey parse(String text) {
    String word = text.replaceAll("[^A-Za-z]", "").toLowerCase(Locale.ROOT);
    return switch (word) {
      case "resource", "namespace", "key", "writer", "owner", "family", "field" -> NAME;
      case "size", "bytes", "share" -> TOTAL_BYTES;
      case "keys" -> KEY_BYTES;
      case "values" -> VALUE_BYTES;
      case "average" -> AVERAGE_BYTES;
      case "history" -> HISTORY_BYTES;
      case "seats" -> LIST_SEATS;
      case "writes" -> WRITES_PER_SECOND;
      default -> Names.parse(SortKey.class, word);
    };
  }

  String field() {
    return Names.of(this);
  }

  boolean isRate() {
    return this == WRITES_PER_SECOND || this == WRITTEN_BYTES_PER_SECOND;
  }

  Comparator<Usage> ofUsage() {
    return comparingLong(figure).reversed();
  }

  /** Rows of equal figures go by name, as the ledger's keys do. */
  List<Row> first(int limit, Stream<Row> rows, KeyGrouping by) {
    ToLongFunction<Row> first =
        switch (this) {
          case LIST_SEATS -> row -> row.listSeats(Integer.MAX_VALUE).orElse(0);
          case AVERAGE_BYTES -> row -> row.averageBytes().orElse(0);
          case WRITES_PER_SECOND -> row -> row.writes().count();
          case WRITTEN_BYTES_PER_SECOND -> row -> row.writes().bytes();
          default -> row -> 0;
        };
    Comparator<Row> byName =
        comparing((Row row) -> row.group().name())
            .thenComparing(row -> row.group().resource())
            .thenComparing(row -> row.group().label(by));
    return Table.of(rows.sorted(byName).toList())
        .sortedBy(row -> figure.applyAsLong(row.usage()), false)
        .sortedBy(first::applyAsLong, false)
        .limit(limit)
        .rows();
  }
}
