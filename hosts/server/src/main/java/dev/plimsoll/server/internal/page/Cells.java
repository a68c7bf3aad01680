package dev.plimsoll.server.internal.page;

import com.google.common.collect.Lists;
import dev.plimsoll.render.MainRows;
import dev.plimsoll.spi.report.Column;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.toolkit.paging.Paging;
import java.util.List;
import java.util.function.Function;

/** Any report's main table as a document, so that the page needs to know nothing of the report. */
public final class Cells {
  private Cells() {}

  /**
   * A row has the {@code texts} to show, the {@code values} to sort by, and its {@code subject}.
   */
  public static Fields of(Result result, Paging paging) {
    boolean wide = paging.arguments().get(Paging.WIDE);
    return of(MainRows.of(result, wide, true).orElse(result.table()), wide)
        .put("warnings", result.warnings());
  }

  private static <T> Fields of(Table<T> table, boolean wide) {
    List<Column<T>> columns =
        table.columns().stream()
            .filter(column -> (wide || !column.isWide()) && !column.title().isEmpty())
            .toList();
    Function<T, Fields> cells =
        row ->
            new Fields()
                .put("subject", table.subject().map(subject -> subject.apply(row)))
                .put("texts", Lists.transform(columns, column -> column.text(row)))
                .put("values", valuesOf(row, columns));
    return new Fields()
        .put(
            "table",
            new Fields()
                .put("columns", Lists.transform(columns, Cells::describe))
                .put("hasWideColumns", table.columns().stream().anyMatch(Column::isWide))
                .put("truncated", table.isTruncated()))
        .put("rows", Lists.transform(table.rows(), cells::apply));
  }

  private static <T> Fields valuesOf(T row, List<Column<T>> columns) {
    Fields values = new Fields();
    columns.forEach(column -> values.put(column.field(), column.value(row)));
    return values;
  }

  private static Fields describe(Column<?> column) {
    return new Fields()
        .put("field", column.field())
        .put("title", column.title())
        .put("unit", column.unit());
  }
}
