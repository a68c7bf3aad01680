package dev.plimsoll.render;

import dev.plimsoll.spi.report.Column;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Consumer;

/** Lays a table out in aligned columns. */
final class Grid<T> {
  /** One cell longer than this does not push the other rows' columns aside. */
  private static final int WIDEST = 100;

  private final List<T> rows;
  private final List<Column<T>> columns;
  private final boolean headings;

  /** Without headings it is for a script, which gets every cell of every row and no bars. */
  Grid(Table<T> table, boolean wide, boolean headings) {
    this.headings = headings;
    rows = table.rows();
    columns =
        table.columns().stream()
            .filter(column -> (wide || !column.isWide()) && (headings || !column.title().isEmpty()))
            .toList();
  }

  List<Column<T>> columns() {
    return columns;
  }

  /** Makes each cell twice, to measure it and to write it, rather than keep them all. */
  void forEachLine(Consumer<String> out) {
    int[] widths = new int[columns.size()];
    forEachRow(
        cells ->
            Arrays.setAll(widths, i -> Math.max(widths[i], Math.min(WIDEST, width(cells[i])))));
    forEachRow(
        cells -> {
          StringJoiner line = new StringJoiner("  ");
          for (int i = 0; i < cells.length; i++) {
            String padding = " ".repeat(Math.max(0, widths[i] - width(cells[i])));
            line.add(columns.get(i).unit() == Unit.TEXT ? cells[i] + padding : padding + cells[i]);
          }
          out.accept(line.toString().stripTrailing());
        });
  }

  /**
   * Passes on the headings and then each row, as printable text. There are none for an empty table.
   */
  void forEachRow(Consumer<String[]> out) {
    if (headings && !rows.isEmpty()) {
      out.accept(
          columns.stream().map(column -> Text.printable(column.title())).toArray(String[]::new));
    }
    String[] above = new String[columns.size()];
    for (T row : rows) {
      String[] cells = new String[columns.size()];
      boolean repeats = headings;
      for (int i = 0; i < cells.length; i++) {
        String text = Text.printable(columns.get(i).text(row));
        repeats &= columns.get(i).isGrouping() && text.equals(above[i]);
        above[i] = text;
        cells[i] = repeats ? "" : text;
      }
      out.accept(cells);
    }
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }
}
