package dev.plimsoll.reports.internal.output;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Rows and the columns to show of them. */
public final class Table<T> {
  /** One cell longer than this does not push the other rows' columns aside. */
  private static final int WIDEST = 100;

  private record Column<T>(String title, Function<T, String> cell, boolean alignRight) {}

  private final List<T> rows;
  private final List<Column<T>> columns = new ArrayList<>();

  public Table(List<T> rows) {
    this.rows = rows;
  }

  public Table<T> left(String title, Function<T, String> cell) {
    columns.add(new Column<>(title, cell, false));
    return this;
  }

  public Table<T> right(String title, Function<T, String> cell) {
    columns.add(new Column<>(title, cell, true));
    return this;
  }

  /** Makes each cell twice rather than keep them all. */
  Stream<String> lines() {
    if (rows.isEmpty()) {
      return Stream.empty();
    }
    int[] widths = new int[columns.size()];
    cells()
        .forEach(
            cells ->
                Arrays.setAll(
                    widths, i -> Math.max(widths[i], Math.min(WIDEST, width(cells.get(i))))));
    return cells()
        .map(
            cells ->
                IntStream.range(0, widths.length)
                    .mapToObj(
                        i -> {
                          String padding = " ".repeat(Math.max(0, widths[i] - width(cells.get(i))));
                          return columns.get(i).alignRight
                              ? padding + cells.get(i)
                              : cells.get(i) + padding;
                        })
                    .collect(joining("  "))
                    .stripTrailing());
  }

  private Stream<List<String>> cells() {
    return Stream.concat(
        Stream.of(columns.stream().map(Column::title).toList()),
        rows.stream()
            .map(
                row ->
                    columns.stream()
                        .map(column -> Text.printable(column.cell.apply(row)))
                        .toList()));
  }

  private static int width(String text) {
    return text.codePointCount(0, text.length());
  }
}
