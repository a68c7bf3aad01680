package dev.plimsoll.core.internal.ledger;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Hashes and compares keys sixteen bytes at a time. The first and the last sixteen may overlap each
 * other or those between, so a typical span needs no loop, and no branch on its exact length.
 */
final class KeyBytes {
  static final int STEP = 16;

  private static final VarHandle LONG =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private KeyBytes() {}

  static int hash(long seed, byte[] key) {
    int last = key.length - STEP;
    long state = seed + key.length;
    long first = 0;
    long second = 0;
    if (last >= 0) {
      state = mix(seed, state, key, 0);
      if (last > STEP) {
        state = mix(seed, state, key, STEP);
        for (int at = 2 * STEP; at < last; at += STEP) {
          state = mix(seed, state, key, at);
        }
      }
      first = word(key, last);
      second = word(key, last + 8);
    } else {
      for (byte next : key) {
        second = second << 8 | first >>> 56;
        first = first << 8 | (next & 0xff);
      }
    }
    return (int) ((fold(first ^ seed, second ^ state) * 0x9E3779B97F4A7C15L) >>> Integer.SIZE);
  }

  private static long mix(long seed, long state, byte[] key, int at) {
    return fold(word(key, at) ^ seed, word(key, at + 8) ^ state);
  }

  private static long fold(long a, long b) {
    return a * b ^ Math.multiplyHigh(a, b);
  }

  static boolean equal(byte[] a, int aFrom, byte[] b, int bFrom, int length) {
    int last = length - STEP;
    if (last < 0) {
      return Arrays.equals(a, aFrom, aFrom + length, b, bFrom, bFrom + length);
    }
    long difference = differ(a, aFrom, b, bFrom) | differ(a, aFrom + last, b, bFrom + last);
    for (int at = STEP; at < last; at += STEP) {
      difference |= differ(a, aFrom + at, b, bFrom + at);
    }
    return difference == 0;
  }

  private static long differ(byte[] a, int aAt, byte[] b, int bAt) {
    return (word(a, aAt) ^ word(b, bAt)) | (word(a, aAt + 8) ^ word(b, bAt + 8));
  }

  private static long word(byte[] bytes, int at) {
    return (long) LONG.get(bytes, at);
  }
}
