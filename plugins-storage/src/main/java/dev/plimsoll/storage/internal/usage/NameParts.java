package dev.plimsoll.storage.internal.usage;

import com.google.common.base.CharMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Tells the parts of a name that a person chose from those that were generated or counted. It sees
 * every key in a store, so it scans where a regular expression would take several times as long.
 */
final class NameParts {
  private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
  private static final CharMatcher HEX = DIGIT.or(CharMatcher.inRange('a', 'f')).precomputed();
  private static final CharMatcher ALPHANUMERIC =
      DIGIT.or(CharMatcher.inRange('a', 'z')).or(CharMatcher.inRange('A', 'Z')).precomputed();

  /** The characters of Kubernetes' generated suffixes and template hashes, which spell no word. */
  private static final CharMatcher RANDOM =
      CharMatcher.anyOf("bcdfghjklmnpqrstvwxz2456789").precomputed();

  private static final Pattern UUID = Pattern.compile("[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}");
  private static final int UUID_LENGTH = 36;
  private static final int SUFFIX_LENGTH = 5;
  private static final int LONGEST_HASH = 10;
  private static final int SHORTEST_HEX = 6;

  private NameParts() {}

  /** Splits a name into UUIDs, runs of letters and digits, and what lies between them. */
  static List<String> split(String name) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    while (start < name.length()) {
      int end = hasUuidAt(name, start) ? start + UUID_LENGTH : endOfRun(name, start);
      parts.add(name.substring(start, end));
      start = end;
    }
    return parts;
  }

  /** Returns a part with a star in place of what would differ among its siblings. */
  static String generalise(String part) {
    if (!ALPHANUMERIC.matches(part.charAt(0))) {
      return part;
    }
    if (isGenerated(part)) {
      return "*";
    }
    int firstDigit = DIGIT.indexIn(part);
    if (firstDigit >= 0 && DIGIT.matchesAllOf(part.substring(firstDigit))) {
      return part.substring(0, firstDigit) + "*";
    }
    int stem = part.length() - SUFFIX_LENGTH;
    if (stem > 0
        && (firstDigit < 0 || firstDigit >= stem)
        && RANDOM.matchesAllOf(part.substring(stem))) {
      return part.substring(0, stem) + "*";
    }
    return firstDigit < 0 ? part : "*";
  }

  private static boolean isGenerated(String part) {
    int length = part.length();
    return hasUuidAt(part, 0)
        || (length >= SUFFIX_LENGTH && length <= LONGEST_HASH && RANDOM.matchesAllOf(part))
        || (length >= SHORTEST_HEX && HEX.matchesAllOf(part));
  }

  private static boolean hasUuidAt(String name, int start) {
    return start + UUID_LENGTH <= name.length()
        && name.charAt(start + 8) == '-'
        && UUID.matcher(name).region(start, start + UUID_LENGTH).matches();
  }

  private static int endOfRun(String name, int start) {
    boolean alphanumeric = ALPHANUMERIC.matches(name.charAt(start));
    int end = start + 1;
    while (end < name.length() && ALPHANUMERIC.matches(name.charAt(end)) == alphanumeric) {
      end++;
    }
    return end;
  }
}
