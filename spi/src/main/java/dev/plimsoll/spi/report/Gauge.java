package dev.plimsoll.spi.report;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A metric that a server reads from a column of a report's table. Each row is a sample: rows with
 * the same labels are summed, and one whose value is not known is left out. A name that ends in
 * {@code _total} is exposed as a counter. Immutable.
 */
public final class Gauge {
  private static final Pattern NAME = Pattern.compile("[a-zA-Z][a-zA-Z0-9_]*");

  /** Four resources on each of Kubernetes' 5,000 nodes make 20,000. */
  private static final int MOST_SERIES = 100_000;

  /** What a host says of each source. */
  public static final Gauge SOURCE_SYNCED =
      of(
          "plimsoll_source_synced",
          "1 if the picture from this source is current.",
          "value",
          "source");

  /** What a host says of each report whose gauges it has. */
  public static final Gauge REPORT_COMPLETE =
      of(
          "plimsoll_report_complete",
          "1 if this report's gauges are whole and current.",
          "value",
          "report");

  private final String name;
  private final String help;
  private final String column;
  private final List<String> labels;
  private final Optional<String> table;

  private Gauge(
      String name, String help, String column, List<String> labels, Optional<String> table) {
    this.name = name;
    this.help = requireNonNull(help);
    this.column = requireNonNull(column);
    this.labels = labels;
    this.table = table;
  }

  /**
   * Returns a gauge of the result's own table.
   *
   * @param name the metric's whole name, such as {@code plimsoll_cost_cores}
   * @param column the column that has the value
   * @param labels the columns that become labels, under their own names
   */
  public static Gauge of(String name, String help, String column, String... labels) {
    for (String word : Stream.concat(Stream.of(name), Stream.of(labels)).toList()) {
      if (!NAME.matcher(word).matches()) {
        throw new IllegalArgumentException(
            "a metric or a label is named by letters, digits and underscores, not \"" + word + '"');
      }
    }
    return new Gauge(name, help, column, List.of(labels), Optional.empty());
  }

  /** Returns a copy that reads the table given to {@link Result#withGaugeTable} under this name. */
  public Gauge from(String gaugeTable) {
    return new Gauge(name, help, column, labels, Optional.of(gaugeTable));
  }

  /** Returns the metric's name. */
  public String name() {
    return name;
  }

  /** Returns one line of help. */
  public String help() {
    return help;
  }

  /** Returns the column that has the value. */
  public String column() {
    return column;
  }

  /** Returns the columns that become labels. */
  public List<String> labels() {
    return labels;
  }

  /**
   * Returns its samples in a table, by the values of their {@link #labels}.
   *
   * @throws IllegalArgumentException if the table lacks a column, or has too many series
   */
  public <T> Map<List<String>, Double> samplesIn(Table<T> figures) {
    Column<T> value = columnOf(figures, column);
    List<Column<T>> columns = labels.stream().map(label -> columnOf(figures, label)).toList();
    Map<List<String>, Double> samples = new HashMap<>();
    for (T row : figures.rows()) {
      Object amount =
          value.value(row) instanceof Boolean flag ? (Object) (flag ? 1 : 0) : value.value(row);
      if (amount instanceof Number known) {
        List<String> texts =
            columns.stream()
                .map(label -> label.value(row) == null ? "" : Unit.TEXT.format(label.value(row)))
                .toList();
        samples.merge(texts, known.doubleValue(), Double::sum);
      }
      if (samples.size() > MOST_SERIES) {
        throw new IllegalArgumentException(name + " has over " + MOST_SERIES + " series");
      }
    }
    return samples;
  }

  private static <T> Column<T> columnOf(Table<T> figures, String field) {
    return figures.columns().stream()
        .filter(one -> one.field().equals(field))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("its table has no column " + field));
  }

  Optional<String> table() {
    return table;
  }
}
