package dev.plimsoll.render;

import dev.plimsoll.spi.report.Diagnostic;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.View;
import dev.plimsoll.spi.resolver.Reason;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A view that writes nothing, and only notes what a report shows: its main table, and its reasons.
 */
public final class MainRows implements View {
  private final boolean wide;
  private final boolean headings;
  private Optional<Table<?>> table = Optional.empty();

  private final Set<Reason> reasons = new HashSet<>();

  private MainRows(boolean wide, boolean headings) {
    this.wide = wide;
    this.headings = headings;
  }

  /** Returns the main table of a result's view, unless that view is all prose. */
  public static Optional<Table<?>> of(Result result, boolean wide, boolean headings) {
    MainRows view = new MainRows(wide, headings);
    result.writeTo(view);
    return view.table;
  }

  /** Returns the diagnostics whose reasons a result's view does not write. */
  static List<Diagnostic> unshown(Result result, boolean wide) {
    MainRows view = new MainRows(wide, true);
    if (!result.diagnostics().isEmpty()) {
      result.writeTo(view);
    }
    return result.diagnostics().stream()
        .filter(found -> !view.reasons.contains(found.reason()))
        .toList();
  }

  @Override
  public View rows(Table<?> rows) {
    table = table.or(() -> Optional.of(rows));
    return this;
  }

  @Override
  public boolean isWide() {
    return wide;
  }

  @Override
  public boolean hasHeadings() {
    return headings;
  }

  @Override
  public View line(String text) {
    return this;
  }

  @Override
  public View paragraph(String text) {
    return this;
  }

  @Override
  public View reason(Reason reason) {
    reasons.add(reason);
    return this;
  }

  @Override
  public View command(String command) {
    return this;
  }

  @Override
  public View table(Table<?> other) {
    return this;
  }

  @Override
  public View gap() {
    return this;
  }
}
