package dev.plimsoll.render;

import static java.util.stream.Collectors.joining;

/** Makes a cluster's text safe to show in a terminal. */
public final class Text {
  private Text() {}

  /** Spells out the characters that would move the cursor, recolour or reorder a terminal. */
  public static String printable(String text) {
    if (text.codePoints().allMatch(Text::isPrintable)) {
      return text;
    }
    return text.codePoints()
        .mapToObj(
            c ->
                isPrintable(c)
                    ? Character.toString(c)
                    : c < 0x80 ? "\\x%02x".formatted(c) : "\\u%04x".formatted(c))
        .collect(joining());
  }

  static boolean isPrintable(int character) {
    int type = Character.getType(character);
    return type != Character.CONTROL
        && type != Character.FORMAT
        && type != Character.LINE_SEPARATOR
        && type != Character.PARAGRAPH_SEPARATOR;
  }
}
