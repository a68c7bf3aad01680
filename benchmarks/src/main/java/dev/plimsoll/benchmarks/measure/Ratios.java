package dev.plimsoll.benchmarks.measure;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoublePredicate;

/** A table of figures, each divided by the one that it is compared with. */
public final class Ratios {
  /** What a ratio should be. */
  public record Target(String text, DoublePredicate test) {
    public static final Target NONE = new Target("", ratio -> true);

    public static Target atLeast(double least) {
      return new Target("≥ " + format(least), ratio -> ratio >= least);
    }

    public static Target atMost(double most) {
      return new Target("≤ " + format(most), ratio -> ratio <= most);
    }
  }

  /**
   * One comparison, in which the first figure is divided by the second. Its error and its
   * allocation may be empty.
   */
  public record Row(
      String what,
      String unit,
      double first,
      double second,
      String error,
      String allocation,
      Target target) {
    public double ratio() {
      return first / second;
    }
  }

  private final List<Row> rows = new ArrayList<>();

  /** Adds a row, unless a figure is NaN because its benchmark was not chosen. */
  public void add(String what, String unit, double first, double second, Target target) {
    if (!Double.isNaN(first) && !Double.isNaN(second)) {
      rows.add(new Row(what, unit, first, second, "", "", target));
    }
  }

  /** Adds a row of nanoseconds that were measured several times, and the bytes of the last. */
  public void add(String what, Samples samples, Contestant.Bout last, Target target) {
    rows.add(
        new Row(
            what,
            "ns",
            samples.first(),
            samples.second(),
            samples.spread(),
            last.allocation(),
            target));
  }

  public List<Row> rows() {
    return List.copyOf(rows);
  }

  /** Returns it as Markdown that also reads well in a terminal. */
  @Override
  public String toString() {
    boolean withErrors = rows.stream().anyMatch(row -> !row.allocation.isEmpty());
    String line =
        "| %-"
            + rows.stream().mapToInt(row -> row.what.length()).max().orElse(1)
            + "s | %12s | %12s | %8s |"
            + (withErrors ? " %5$-16s | %6$-24s |" : "")
            + " %7$-14s |%n";
    StringBuilder table =
        new StringBuilder(
            line.formatted("A : B", "A", "B", "A / B", "error", "allocated", "target"));
    table.append(line.formatted("", "", "", "", "", "", "").replace(' ', '-'));
    for (Row row : rows) {
      table.append(
          line.formatted(
              row.what,
              format(row.first) + " " + row.unit,
              format(row.second) + " " + row.unit,
              format(row.ratio()),
              row.error,
              row.allocation,
              row.target.text + (row.target.test.test(row.ratio()) ? "" : ", missed")));
    }
    return table.toString();
  }

  /** Returns nanoseconds in the unit that suits them. */
  public static String time(double nanos) {
    return nanos >= 1e8
        ? format(nanos / 1e9) + " s"
        : nanos >= 1e3 ? format(nanos / 1e3) + " µs" : format(nanos) + " ns";
  }

  private static String format(double figure) {
    if (!Double.isFinite(figure) || figure >= 1_000) {
      return String.format(Locale.ROOT, "%,.0f", figure);
    }
    return BigDecimal.valueOf(figure)
        .round(new MathContext(3))
        .setScale(3, RoundingMode.HALF_UP)
        .stripTrailingZeros()
        .toPlainString();
  }
}
