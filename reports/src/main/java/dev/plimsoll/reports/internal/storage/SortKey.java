package dev.plimsoll.reports.internal.storage;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CaseFormat;
import dev.plimsoll.spi.storage.Usage;
import java.util.Comparator;
import java.util.Locale;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The values of {@code --sort-by}, which are the JSON's field names. Numbers go largest first. */
public enum SortKey {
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
  public static SortKey parse(String text) {
    String word = text.replaceAll("[^A-Za-z]", "").toLowerCase(Locale.ROOT);
    return switch (word) {
      case "resource", "namespace", "key" -> NAME;
      case "size", "bytes", "share" -> TOTAL_BYTES;
      case "keys" -> KEY_BYTES;
      case "values" -> VALUE_BYTES;
      case "average" -> AVERAGE_BYTES;
      case "history" -> HISTORY_BYTES;
      case "seats" -> LIST_SEATS;
      case "writes" -> WRITES_PER_SECOND;
      default ->
          Stream.of(values())
              .filter(key -> key.field().equalsIgnoreCase(word))
              .findFirst()
              .orElseThrow(
                  () ->
                      new IllegalArgumentException(
                          "choose one of "
                              + Stream.of(values()).map(SortKey::field).collect(joining(", "))));
    };
  }

  public String field() {
    return CaseFormat.UPPER_UNDERSCORE.to(CaseFormat.LOWER_CAMEL, name());
  }

  public boolean isRate() {
    return this == WRITES_PER_SECOND || this == WRITTEN_BYTES_PER_SECOND;
  }

  Comparator<Usage> ofUsage() {
    return comparingLong(figure).reversed();
  }

  Comparator<Row> ofRows() {
    ToLongFunction<Row> first =
        switch (this) {
          case LIST_SEATS -> row -> row.listSeats().orElse(0);
          case WRITES_PER_SECOND -> row -> row.writes().count();
          case WRITTEN_BYTES_PER_SECOND -> row -> row.writes().bytes();
          default -> row -> 0;
        };
    return comparingLong(first)
        .reversed()
        .thenComparing(Row::usage, ofUsage())
        .thenComparing(Row::name);
  }
}
