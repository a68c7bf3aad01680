package dev.plimsoll.core.internal.objects;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that say where an object's scalars differ from its template's. Equal scalars give equal
 * bytes.
 *
 * <p>Each difference is its scalar's position and a tag, together in two bytes, and then the value;
 * positions ascend. A text starts with its length, and leaves out the start and the end that it
 * shares with the template's, so a pod's name, node and address take a few bytes each.
 */
final class Delta {
  static final byte[] NONE = {};

  /** Past this, an object has too little in common with a template, and is slow to read. */
  private static final int MOST_BYTES = 768;

  private static final int HEAD = 2;
  private static final int TAG_BITS = 3;
  private static final int LAST_POSITION = Character.MAX_VALUE >> TAG_BITS;
  private static final int LONGEST_VALUE = 255;
  private static final int UUID_CHARS = 36;
  private static final int CENTURY = 2;

  private static final byte TEXT = 0;
  private static final byte ID = 1;
  private static final byte INT = 2;
  private static final byte LONG = 3;
  private static final byte BOOLEAN = 4;
  private static final byte TIME = 5;

  /** The highest that each digit of a packed time can be. Together they fit four bytes. */
  private static final String LAST_TIME = "2039-19-39T29:59:59Z";

  private Delta() {}

  /** Makes deltas, in a buffer that it reuses. Not thread-safe. */
  static final class Encoder {
    private final ByteBuffer out = ByteBuffer.allocate(MOST_BYTES + HEAD + 1 + LONGEST_VALUE);
    private int position;

    /** Returns null if the differences are too many, or one is of a kind that has no tag. */
    byte @Nullable [] between(Object[] template, Object[] scalars) {
      out.clear();
      for (int i = 0; i < template.length; i++) {
        if (!scalars[i].equals(template[i])
            && (i > LAST_POSITION
                || !put(i, scalars[i], template[i])
                || out.position() > MOST_BYTES)) {
          return null;
        }
      }
      return out.position() == 0 ? NONE : Arrays.copyOf(out.array(), out.position());
    }

    /** Returns whether a scalar packs into a few bytes whatever its template has in its place. */
    boolean packsAlone(Object scalar) {
      out.clear();
      return scalar instanceof String text && (putId(text) || putTime(text));
    }

    private boolean put(int index, Object value, Object base) {
      position = index;
      if (value instanceof String text) {
        return putId(text)
            || putTime(text)
            || putText(text, base instanceof String similar ? similar : "");
      } else if (value instanceof Integer number) {
        head(INT).putInt(number);
      } else if (value instanceof Long number) {
        head(LONG).putLong(number);
      } else if (value instanceof Boolean flag) {
        head(BOOLEAN).put((byte) (flag ? 1 : 0));
      } else {
        return false;
      }
      return true;
    }

    /** Only the spelling that {@link UUID#toString} gives back will do. */
    private boolean putId(String text) {
      if (text.length() != UUID_CHARS) {
        return false;
      }
      long high = 0;
      long low = 0;
      for (int i = 0; i < UUID_CHARS; i++) {
        char c = text.charAt(i);
        int digit = c >= '0' && c <= '9' ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
        boolean dash = i == 8 || i == 13 || i == 18 || i == 23;
        if (dash ? c != '-' : digit < 0) {
          return false;
        }
        if (digit >= 0) {
          high = high << 4 | low >>> 60;
          low = low << 4 | digit;
        }
      }
      head(ID).putLong(high).putLong(low);
      return true;
    }

    /** A pod has a dozen times. Their digits are packed as they stand, with no calendar. */
    private boolean putTime(String text) {
      if (text.length() != LAST_TIME.length() || !text.regionMatches(0, LAST_TIME, 0, CENTURY)) {
        return false;
      }
      long packed = 0;
      for (int i = CENTURY; i < text.length(); i++) {
        char c = text.charAt(i);
        char last = LAST_TIME.charAt(i);
        if (isDigit(last) ? c < '0' || c > last : c != last) {
          return false;
        }
        packed = isDigit(last) ? packed * (last - '0' + 1) + (c - '0') : packed;
      }
      head(TIME).putInt((int) packed);
      return true;
    }

    private boolean putText(String text, String base) {
      int shortest = Math.min(text.length(), base.length());
      int prefix = 0;
      while (prefix < Math.min(shortest, LONGEST_VALUE)
          && text.charAt(prefix) == base.charAt(prefix)) {
        prefix++;
      }
      int suffix = 0;
      while (suffix < Math.min(shortest - prefix, LONGEST_VALUE)
          && text.charAt(text.length() - 1 - suffix) == base.charAt(base.length() - 1 - suffix)) {
        suffix++;
      }
      int length = 2 + text.length() - prefix - suffix;
      if (length > LONGEST_VALUE) {
        return false;
      }
      head(TEXT).put((byte) length).put((byte) prefix).put((byte) suffix);
      for (int i = prefix; i < text.length() - suffix; i++) {
        if (text.charAt(i) > 0xFF) {
          return false;
        }
        out.put((byte) text.charAt(i));
      }
      return true;
    }

    private ByteBuffer head(byte tag) {
      return out.putChar((char) (position << TAG_BITS | tag));
    }
  }

  /** Returns whether a delta of some UIDs can take one more at a position, and stay half empty. */
  static boolean hasRoom(int uids, int position) {
    return position <= LAST_POSITION && (uids + 1) * (HEAD + 2 * Long.BYTES) <= MOST_BYTES / 2;
  }

  /** Returns one scalar of the object that a delta and its template make. */
  static Object read(byte[] delta, Object[] template, int position) {
    int at = seek(delta, 0, position);
    return at < delta.length && positionAt(delta, at) == position
        ? valueAt(delta, at, template[position])
        : template[position];
  }

  /**
   * Returns whether two deltas of one template agree on the scalars from one position to before
   * another.
   */
  static boolean agree(byte[] one, byte[] other, int from, int to) {
    int start = seek(one, 0, from);
    int otherStart = seek(other, 0, from);
    return Arrays.equals(
        one, start, seek(one, start, to), other, otherStart, seek(other, otherStart, to));
  }

  /** Returns where the first difference at or after a position starts, or else the end. */
  private static int seek(byte[] delta, int start, int position) {
    int at = start;
    while (at < delta.length && positionAt(delta, at) < position) {
      at += HEAD + lengthAt(delta, at);
    }
    return at;
  }

  private static int positionAt(byte[] delta, int at) {
    return ((delta[at] & 0xFF) << 8 | (delta[at + 1] & 0xFF)) >> TAG_BITS;
  }

  private static int tagAt(byte[] delta, int at) {
    return delta[at + 1] & ((1 << TAG_BITS) - 1);
  }

  private static int lengthAt(byte[] delta, int at) {
    return switch (tagAt(delta, at)) {
      case TEXT -> 1 + (delta[at + HEAD] & 0xFF);
      case ID -> 2 * Long.BYTES;
      case INT, TIME -> Integer.BYTES;
      case LONG -> Long.BYTES;
      default -> 1;
    };
  }

  private static Object valueAt(byte[] delta, int at, Object base) {
    int value = at + HEAD;
    return switch (tagAt(delta, at)) {
      case TEXT ->
          textAt(
              delta,
              value + 1,
              lengthAt(delta, at) - 3,
              base instanceof String similar ? similar : "");
      case ID -> new UUID(longAt(delta, value), longAt(delta, value + Long.BYTES)).toString();
      case TIME -> timeAt(delta, value);
      case INT -> Integer.valueOf(ByteBuffer.wrap(delta).getInt(value));
      case LONG -> Long.valueOf(longAt(delta, value));
      default -> Boolean.valueOf(delta[value] != 0);
    };
  }

  private static String timeAt(byte[] delta, int at) {
    long packed = Integer.toUnsignedLong(ByteBuffer.wrap(delta).getInt(at));
    char[] text = LAST_TIME.toCharArray();
    for (int i = text.length - 1; i >= CENTURY; i--) {
      if (isDigit(text[i])) {
        int radix = text[i] - '0' + 1;
        text[i] = (char) ('0' + packed % radix);
        packed /= radix;
      }
    }
    return new String(text);
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static long longAt(byte[] delta, int at) {
    return ByteBuffer.wrap(delta).getLong(at);
  }

  private static String textAt(byte[] delta, int at, int length, String base) {
    int prefix = delta[at] & 0xFF;
    int suffix = delta[at + 1] & 0xFF;
    char[] text = new char[prefix + length + suffix];
    base.getChars(0, prefix, text, 0);
    for (int i = 0; i < length; i++) {
      text[prefix + i] = (char) (delta[at + 2 + i] & 0xFF);
    }
    base.getChars(base.length() - suffix, base.length(), text, prefix + length);
    return new String(text);
  }
}
