package dev.plimsoll.k8s.internal.files;

import org.jspecify.annotations.Nullable;

/**
 * A cursor over a file's documents. It can step into a value or read it whole, which lets a List of
 * any size be taken an item at a time. Each {@code next} method moves to a value, if there is one.
 */
interface Documents {
  boolean nextDocument();

  /** Steps into the current value if it is an object, and says whether it was. */
  boolean enterObject();

  /** Returns the next member's name, or null after the last. */
  @Nullable String nextMember();

  /** Steps into the current value if it is a list, and says whether it was. */
  boolean enterList();

  boolean nextElement();

  /** Reads the current value as mutable maps and lists. */
  @Nullable Object read();

  /** Returns the line on which the current value starts. */
  int line();
}
