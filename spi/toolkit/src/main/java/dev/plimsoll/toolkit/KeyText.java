package dev.plimsoll.toolkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/** Spells the keys of a store. */
public final class KeyText {
  private KeyText() {}

  /** A key need not be text, so each byte that is not UTF-8 is written as {@code \xNN}. */
  public static String of(byte[] key) {
    ByteBuffer in = ByteBuffer.wrap(key);
    CharBuffer out = CharBuffer.allocate(4 * key.length);
    CharsetDecoder decoder = UTF_8.newDecoder();
    while (decoder.decode(in, out, true).isError()) {
      out.put("\\x%02x".formatted(in.get()));
    }
    return out.flip().toString();
  }
}
