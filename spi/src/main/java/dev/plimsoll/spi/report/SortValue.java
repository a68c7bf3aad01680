package dev.plimsoll.spi.report;

import static java.util.Comparator.comparing;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** What a row is sorted by. Amounts go largest first, and texts as a person would count them. */
record SortValue(boolean known, double amount, String text) {
  private static final SortValue UNKNOWN = new SortValue(false, 0, "");
  private static final Comparator<SortValue> ORDER =
      Comparator.comparingDouble(SortValue::amount).reversed().thenComparing(SortValue::text);

  static SortValue of(@Nullable Object value) {
    if (value == null) {
      return UNKNOWN;
    }
    return value instanceof Number number
        ? new SortValue(true, number.doubleValue(), "")
        : new SortValue(true, 0, countable(Unit.TEXT.format(value)));
  }

  /** What is not known comes last, in either direction. */
  static Comparator<SortValue> order(boolean reverse) {
    return comparing((SortValue value) -> !value.known)
        .thenComparing(reverse ? ORDER.reversed() : ORDER);
  }

  /** Puts its length before each run of digits, so that node-9 comes before node-10. */
  private static String countable(String text) {
    StringBuilder key = new StringBuilder();
    for (int start = 0, end; start < text.length(); start = end) {
      end = start;
      while (end < text.length() && Character.isDigit(text.charAt(end))) {
        end++;
      }
      if (end > start) {
        key.append('0').append((char) (end - start)).append(text, start, end);
      } else {
        key.append(Character.toLowerCase(text.charAt(end++)));
      }
    }
    return key.toString();
  }
}
