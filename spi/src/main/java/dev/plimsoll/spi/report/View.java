package dev.plimsoll.spi.report;

import dev.plimsoll.spi.resolver.Reason;

/**
 * Where a result is written for a person: a terminal, or a Markdown document. Whatever is written
 * stays text, and can neither control the terminal nor become markup. Each method returns this
 * view. Hosts implement it; methods may be added.
 */
public interface View {
  /** Returns whether the reader asked for every detail, with {@code -o wide}. */
  boolean isWide();

  /**
   * Returns false under {@code --no-headers}, when a script reads the rows and wants no totals
   * among them.
   */
  boolean hasHeadings();

  /** Writes one line as it is. */
  View line(String text);

  /** Writes prose, wrapped to the width of a terminal. */
  View paragraph(String text);

  /** Writes a reason's code, message and fix. */
  View reason(Reason reason);

  /** Writes a shell command, unwrapped so that it can be copied. */
  View command(String command);

  /**
   * Writes the result's main table, or nothing if it has no rows. It is the table that {@code -L}
   * adds to, and all that {@code --no-headers} leaves.
   */
  View rows(Table<?> table);

  /** Writes any other table, or nothing if it has no rows. */
  View table(Table<?> table);

  /** Puts one empty line between what came before and what comes next, if both exist. */
  View gap();
}
