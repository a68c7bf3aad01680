package dev.plimsoll.render;

import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.View;
import dev.plimsoll.spi.resolver.Reason;
import java.io.PrintWriter;

/** A view as plain text, none of which can control the terminal. */
final class TerminalView implements View {
  private static final int WIDTH = 96;

  private final PrintWriter out;
  private final boolean wide;
  private final LabelColumns labels;
  private boolean started;
  private boolean gap;

  TerminalView(PrintWriter out, boolean wide, LabelColumns labels) {
    this.out = out;
    this.wide = wide;
    this.labels = labels;
  }

  @Override
  public boolean isWide() {
    return wide;
  }

  @Override
  public boolean hasHeadings() {
    return true;
  }

  @Override
  public View line(String text) {
    if (gap) {
      out.println();
    }
    out.println(Text.printable(text));
    started = true;
    gap = false;
    return this;
  }

  @Override
  public View paragraph(String text) {
    return wrap(text, "  ");
  }

  @Override
  public View reason(Reason reason) {
    paragraph(reason.code() + ": " + reason.message());
    return reason.fix().isEmpty() ? this : wrap("  Fix: " + reason.fix(), "       ");
  }

  private View wrap(String text, String indent) {
    String start = "";
    int from = 0;
    while (start.length() + text.length() - from > WIDTH) {
      int end = text.lastIndexOf(' ', from + WIDTH - start.length());
      if (end <= from + indent.length()) {
        break;
      }
      line(start + text.substring(from, end));
      start = indent;
      from = end + 1;
    }
    return line(start + text.substring(from));
  }

  @Override
  public View command(String command) {
    return line("    " + command);
  }

  @Override
  public View rows(Table<?> table) {
    return table(labels.addTo(table));
  }

  @Override
  public View table(Table<?> table) {
    new Grid<>(table, wide, true).forEachLine(this::line);
    return table.isTruncated() ? line(truncation(table)) : this;
  }

  static String truncation(Table<?> table) {
    return "(the first " + table.rows().size() + " rows; --top 0 shows all)";
  }

  @Override
  public View gap() {
    gap = started;
    return this;
  }
}
