package dev.plimsoll.render;

import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.databind.SequenceWriter;
import tools.jackson.dataformat.csv.CsvMapper;
import tools.jackson.dataformat.csv.CsvWriteFeature;

/** Writes a table's exact values as CSV. */
final class Csv {
  private static final Pattern FORMULA = Pattern.compile("\\s*[=+\\-@]");

  private Csv() {}

  static <T> void write(Table<T> table, boolean header, Writer out) {
    CsvMapper mapper =
        CsvMapper.builder()
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .enable(CsvWriteFeature.STRICT_CHECK_FOR_QUOTING)
            .build();
    try (SequenceWriter lines = mapper.writer().writeValues(out)) {
      if (header) {
        lines.write(table.columns().stream().map(column -> cell(column.field())).toList());
      }
      for (T row : table.rows()) {
        lines.write(table.columns().stream().map(column -> cell(column.value(row))).toList());
      }
    }
  }

  /** A leading apostrophe keeps a spreadsheet from running text as a formula. */
  private static String cell(@Nullable Object value) {
    if (value == null || value instanceof Number) {
      return value instanceof BigDecimal exact
          ? exact.toPlainString()
          : Objects.toString(value, "");
    }
    String text = Unit.TEXT.format(value);
    return (FORMULA.matcher(text).lookingAt() ? "'" : "") + Text.printable(text);
  }
}
