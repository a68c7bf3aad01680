package dev.plimsoll.core.internal.objects;

import org.jspecify.annotations.Nullable;

/*
 * Makes equal scalars one value, so that a thousand templates hold one copy of "Running".
 *
 * A fixed table remembers the last value seen under each hash. Unlike an interner it costs nothing
 * for a value that is unique, and cannot grow; the price is that some equal values stay apart. Any
 * thread may call: values have only final fields, so a lost race only loses some sharing.
 */
final class LossyInterner {
  private static final int BITS = 13;

  /** A longer text seldom repeats, and the table would keep it alive. */
  private static final int LONGEST = 256;

  private final @Nullable Object[] recent = new Object[1 << BITS];

  @SuppressWarnings("unchecked") // What equals a string, a number or a boolean is of its class.
  <T> T intern(T value) {
    if (value instanceof String text && text.length() > LONGEST) {
      return value;
    }
    int slot = (value.hashCode() * 0x9E3779B9) >>> (Integer.SIZE - BITS);
    Object known = recent[slot];
    if (known != null && value.equals(known)) {
      return (T) known;
    }
    recent[slot] = value;
    return value;
  }
}
