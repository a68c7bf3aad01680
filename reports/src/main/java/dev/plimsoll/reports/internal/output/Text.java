package dev.plimsoll.reports.internal.output;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/** Makes a cluster's bytes and text safe to show. */
public final class Text {
  private Text() {}

  /** Returns the bytes as text, with {@code \xNN} for each that is not UTF-8. */
  public static String of(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    CharBuffer out = CharBuffer.allocate(4 * bytes.length);
    CharsetDecoder decoder = UTF_8.newDecoder();
    while (decoder.decode(in, out, true).isError()) {
      out.put("\\x%02x".formatted(in.get()));
    }
    return out.flip().toString();
  }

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
