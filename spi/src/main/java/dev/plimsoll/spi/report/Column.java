package dev.plimsoll.spi.report;

import static java.util.Objects.requireNonNull;

import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One column of a {@link Table}. Immutable.
 *
 * @param <T> the type of the table's rows
 */
public final class Column<T> {
  private final String field;
  private final Unit unit;
  private final Function<T, ? extends @Nullable Object> value;
  private final String title;
  private final Function<T, String> text;
  private final boolean wide;
  private final boolean grouping;

  Column(String field, Unit unit, Function<T, ? extends @Nullable Object> value) {
    this(
        field,
        unit,
        value,
        field.replaceAll("(?<=[a-z])(?=[A-Z])", " ").toUpperCase(Locale.ROOT),
        row -> unit.format(value.apply(row)),
        false,
        false);
  }

  private Column(
      String field,
      Unit unit,
      Function<T, ? extends @Nullable Object> value,
      String title,
      Function<T, String> text,
      boolean wide,
      boolean grouping) {
    this.field = field;
    this.unit = requireNonNull(unit);
    this.value = requireNonNull(value);
    this.title = title;
    this.text = text;
    this.wide = wide;
    this.grouping = grouping;
  }

  Column<T> titled(String other) {
    return new Column<>(field, unit, value, other, text, wide, grouping);
  }

  Column<T> shownAs(Function<T, String> other) {
    return new Column<>(field, unit, value, title, other, wide, grouping);
  }

  Column<T> wide() {
    return new Column<>(field, unit, value, title, text, true, grouping);
  }

  Column<T> grouping() {
    return new Column<>(field, unit, value, title, text, wide, true);
  }

  /** Returns its name for programs: in JSON, in CSV, and to {@code --sort-by}. */
  public String field() {
    return field;
  }

  /** Returns its heading for people. */
  public String title() {
    return title;
  }

  /** Returns what its values are. */
  public Unit unit() {
    return unit;
  }

  /** Returns a row's value, or null if that is not known. */
  public @Nullable Object value(T row) {
    return Fields.unwrap(value.apply(row));
  }

  /** Returns a row's value as a person reads it. */
  public String text(T row) {
    return text.apply(row);
  }

  /** Returns whether a terminal shows it only under {@code -o wide}. */
  public boolean isWide() {
    return wide;
  }

  /** Returns whether a terminal leaves it blank while it and such columns before it repeat. */
  public boolean isGrouping() {
    return grouping;
  }

  /** A number in a column of text sorts as text. */
  @Nullable Object sortValue(T row) {
    Object known = value(row);
    return unit == Unit.TEXT && known != null ? unit.format(known) : known;
  }
}
