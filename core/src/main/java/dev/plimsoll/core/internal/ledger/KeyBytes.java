package dev.plimsoll.core.internal.ledger;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Hashes and compares keys sixteen bytes at a time, the last sixteen overlapping those before. */
final class KeyBytes {
  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final int STEP = 16;

  private KeyBytes() {}

  static int hash(long seed, byte[] bytes, int from, int length) {
    int end = from + length;
    long state = seed + length;
    long first = 0;
    long second = 0;
    if (length >= STEP) {
      for (int at = from; at < end - STEP; at += STEP) {
        state = fold(word(bytes, at) ^ seed, word(bytes, at + 8) ^ state);
      }
      first = word(bytes, end - STEP);
      second = word(bytes, end - 8);
    } else {
      for (int at = from; at < end; at++) {
        second = second << 8 | first >>> 56;
        first = first << 8 | (bytes[at] & 0xff);
      }
    }
    return (int) ((fold(first ^ seed, second ^ state) * 0x9E3779B97F4A7C15L) >>> Integer.SIZE);
  }

  /**
   * Returns whether the key lies at a position. Only the key's own length decides what is loaded,
   * so the two cache lines of a stored one are fetched side by side.
   */
  static boolean liesAt(byte[] key, byte[] bytes, int from) {
    int last = key.length - STEP;
    if (last < 0) {
      return Arrays.equals(key, 0, key.length, bytes, from, from + key.length);
    }
    long difference = differ(key, bytes, from, last);
    for (int at = 0; at < last; at += STEP) {
      difference |= differ(key, bytes, from, at);
    }
    return difference == 0;
  }

  private static long differ(byte[] key, byte[] bytes, int from, int at) {
    return (word(key, at) ^ word(bytes, from + at))
        | (word(key, at + 8) ^ word(bytes, from + at + 8));
  }

  private static long word(byte[] bytes, int at) {
    return (long) LONG.get(bytes, at);
  }

  private static long fold(long a, long b) {
    return a * b ^ Math.multiplyHigh(a, b);
  }
}
