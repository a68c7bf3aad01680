package dev.plimsoll.spi.report;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.ObjectRef;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Rows of any type, and the columns that are read from them. The rows are not copied and a cell is
 * made each time that it is needed, so a list that computes its elements keeps a large table small.
 * Immutable.
 *
 * @param <T> the type of its rows
 */
public final class Table<T> {
  private final List<T> rows;
  private final List<Column<T>> columns;
  private final Optional<Function<T, ObjectRef>> subject;
  private final boolean truncated;

  private Table(
      List<T> rows,
      List<Column<T>> columns,
      Optional<Function<T, ObjectRef>> subject,
      boolean truncated) {
    this.rows = rows;
    this.columns = columns;
    this.subject = subject;
    this.truncated = truncated;
  }

  /** Returns a table with no columns yet. The list must not change afterwards. */
  public static <T> Table<T> of(List<T> rows) {
    return new Table<>(requireNonNull(rows), List.of(), Optional.empty(), false);
  }

  /**
   * Returns a copy with one more column.
   *
   * @param field its name in lower camel case, from which its heading is made
   * @param value gives anything that {@link Fields} can hold
   */
  public Table<T> column(String field, Unit unit, Function<T, ? extends @Nullable Object> value) {
    List<Column<T>> more = new ArrayList<>(columns);
    more.add(new Column<>(field, unit, value));
    return new Table<>(rows, List.copyOf(more), subject, truncated);
  }

  /** Returns a copy whose last column has this heading. */
  public Table<T> titled(String title) {
    return withLast(column -> column.titled(title));
  }

  /** Returns a copy whose last column people see as this text. Programs still get its value. */
  public Table<T> shownAs(Function<T, String> text) {
    return withLast(column -> column.shownAs(text));
  }

  /** Returns a copy whose last column a terminal shows only under {@code -o wide}. */
  public Table<T> wide() {
    return withLast(Column::wide);
  }

  /** Returns a copy whose last column a terminal leaves blank where it would only repeat. */
  public Table<T> grouping() {
    return withLast(Column::grouping);
  }

  private Table<T> withLast(UnaryOperator<Column<T>> change) {
    if (columns.isEmpty()) {
      throw new IllegalStateException("add a column first");
    }
    List<Column<T>> changed = new ArrayList<>(columns);
    changed.add(change.apply(changed.remove(changed.size() - 1)));
    return new Table<>(rows, List.copyOf(changed), subject, truncated);
  }

  /**
   * Returns a copy that knows which object each row is about, for {@code -o name} and {@code -L}.
   */
  public Table<T> about(Function<T, ObjectRef> object) {
    return new Table<>(rows, columns, Optional.of(object), truncated);
  }

  /** Returns a copy with only the first rows. If there were more, a reader is told. */
  public Table<T> limit(int most) {
    return rows.size() <= most ? this : new Table<>(rows.subList(0, most), columns, subject, true);
  }

  /**
   * Returns a copy that is sorted by {@link Option#SORT_BY} and cut by {@link Option#TOP}, where
   * those were given.
   *
   * @throws PlimsollException if it has no such column
   */
  public Table<T> arrangedBy(Arguments arguments) {
    return arguments
        .find(Option.SORT_BY)
        .map(name -> sortedBy(columnCalled(name)::sortValue, false))
        .orElse(this)
        .limit(arguments.find(Option.TOP).orElse(Integer.MAX_VALUE));
  }

  /** A user may type a column's field or its heading, and kubectl's leading dot. */
  private Column<T> columnCalled(String name) {
    String bare = name.replaceFirst("^\\.", "");
    return columns.stream()
        .filter(
            column ->
                column.field().equalsIgnoreCase(bare) || column.title().equalsIgnoreCase(bare))
        .findFirst()
        .orElseThrow(
            () ->
                PlimsollException.invalidArgument(
                    "--sort-by: choose one of "
                        + columns.stream().map(Column::field).collect(joining(", "))));
  }

  /** Returns its rows. */
  public List<T> rows() {
    return rows;
  }

  /** Returns its columns, in order. */
  public List<Column<T>> columns() {
    return columns;
  }

  /** Returns what gives the object that a row is about, if rows are about objects. */
  public Optional<Function<T, ObjectRef>> subject() {
    return subject;
  }

  /** Returns whether rows were left out by a limit. */
  public boolean isTruncated() {
    return truncated;
  }

  /** Returns a row as a JSON object, with a field for each column. */
  public Fields fieldsOf(T row) {
    Fields fields = new Fields();
    columns.forEach(column -> fields.put(column.field(), column.value(row)));
    return fields;
  }

  /** Returns every row as a JSON object, each made when it is reached. */
  public Iterable<Fields> asFields() {
    return new AbstractList<>() {
      @Override
      public Fields get(int index) {
        return fieldsOf(rows.get(index));
      }

      @Override
      public int size() {
        return rows.size();
      }
    };
  }

  /**
   * Returns a copy that is sorted by a value of each row: amounts largest first, and texts as a
   * person counts, with node-9 before node-10. What is not known comes last either way, and equal
   * rows keep their order.
   */
  public Table<T> sortedBy(Function<T, ? extends @Nullable Object> value, boolean reverse) {
    List<T> sorted =
        rows.stream()
            .map(row -> new Ranked<>(row, SortValue.of(Fields.unwrap(value.apply(row)))))
            .sorted(comparing(Ranked::value, SortValue.order(reverse)))
            .map(Ranked::row)
            .toList();
    return new Table<>(sorted, columns, subject, truncated);
  }

  private record Ranked<T>(T row, SortValue value) {}
}
