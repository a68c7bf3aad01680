package dev.plimsoll.render.internal;

import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.View;
import dev.plimsoll.spi.resolver.Reason;
import java.util.Optional;

/** A view that writes nothing, and only notes which table a report shows as its main one. */
public final class MainRows implements View {
  private final boolean wide;
  private final boolean headings;
  private Optional<Table<?>> table = Optional.empty();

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
