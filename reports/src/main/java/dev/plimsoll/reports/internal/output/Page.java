package dev.plimsoll.reports.internal.output;

import java.io.PrintWriter;

/** Text for a person. Nothing written through it can control the terminal. */
public final class Page {
  private static final int WIDTH = 96;

  private final PrintWriter out;
  private boolean started;
  private boolean gap;

  Page(PrintWriter out) {
    this.out = out;
  }

  public Page line(String text) {
    if (gap) {
      out.println();
    }
    out.println(Text.printable(text));
    started = true;
    gap = false;
    return this;
  }

  /** Writes prose, wrapped, with every line after the first indented. */
  public Page paragraph(String text, String indent) {
    String rest = text;
    while (rest.length() > WIDTH && rest.lastIndexOf(' ', WIDTH) > indent.length() + 8) {
      int end = rest.lastIndexOf(' ', WIDTH);
      line(rest.substring(0, end));
      rest = indent + rest.substring(end + 1);
    }
    return line(rest);
  }

  /** Writes a table, or nothing if it has no rows. */
  public Page table(Table<?> table) {
    table.lines().forEach(this::line);
    return this;
  }

  /** Puts one empty line between what came before and what comes next, if both exist. */
  public Page gap() {
    gap = started;
    return this;
  }
}
