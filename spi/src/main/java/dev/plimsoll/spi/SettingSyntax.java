package dev.plimsoll.spi;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collections;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How users spell the values of the built-in types of setting. */
final class SettingSyntax {
  private static final String NUMBER = "(\\d{1,19}(?:\\.\\d{1,9})?)";
  private static final Pattern DURATION_PART = Pattern.compile("\\G" + NUMBER + " ?(ms|s|m|h|d)");
  private static final Pattern BYTES = Pattern.compile(NUMBER + " ?(?:([KMGT])(I?))?B?");
  private static final Map<String, Long> MILLIS =
      Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
  private static final Duration LONGEST = Duration.ofDays(365);

  private SettingSyntax() {}

  static boolean flag(String text) {
    return switch (text.strip().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on", "1" -> true;
      case "false", "no", "off", "0" -> false;
      default -> throw refuse(text, "is neither true nor false");
    };
  }

  static int count(String text) {
    if (!text.strip().matches("[1-9]\\d{0,8}")) {
      throw refuse(text, "is not a whole number from 1");
    }
    return Integer.parseInt(text.strip());
  }

  static Duration duration(String text) {
    String bare = text.strip();
    if (bare.matches(NUMBER)) {
      throw refuse(text, "needs a unit, such as " + bare + "s");
    }
    BigDecimal millis = BigDecimal.ZERO;
    int end = 0;
    for (Matcher part = DURATION_PART.matcher(bare); part.find(); end = part.end()) {
      long unit = requireNonNull(MILLIS.get(part.group(2)));
      millis = millis.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(unit)));
    }
    if (end == 0 || end < bare.length()) {
      throw refuse(text, "is not a duration, such as 500ms, 30s or 1m30s");
    }
    return Duration.ofMillis(within(millis, LONGEST.toMillis(), text, "1ms and a year"));
  }

  static long bytes(String text) {
    Matcher size = BYTES.matcher(text.strip().toUpperCase(Locale.ROOT));
    if (!size.matches()) {
      throw refuse(text, "is not a size, such as 8589934592, 8Gi or 8GB");
    }
    BigDecimal bytes = new BigDecimal(size.group(1));
    if (size.group(2) != null) {
      BigDecimal base = BigDecimal.valueOf(size.group(3).isEmpty() ? 1000 : 1024);
      bytes = bytes.multiply(base.pow("KMGT".indexOf(size.group(2)) + 1));
    }
    return within(bytes, 1L << 60, text, "1 byte and 1 EiB");
  }

  /** Entries are lines if there are any, so that a value may hold a comma. A later entry wins. */
  static <T> Map<String, T> map(String text, Function<String, T> parser) {
    Map<String, T> entries = new TreeMap<>();
    for (String entry : text.split(text.contains("\n") ? "\n" : ",", -1)) {
      if (entry.isBlank()) {
        continue;
      }
      int equals = entry.indexOf('=');
      String key = entry.substring(0, Math.max(0, equals)).strip();
      if (key.isEmpty()) {
        throw new IllegalArgumentException("each entry is written KEY=VALUE");
      }
      try {
        entries.put(key, parser.apply(entry.substring(equals + 1).strip()));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(key + ": " + e.getMessage(), e);
      }
    }
    return Collections.unmodifiableMap(entries);
  }

  private static long within(BigDecimal value, long most, String text, String range) {
    if (value.compareTo(BigDecimal.ONE) < 0 || value.compareTo(BigDecimal.valueOf(most)) > 0) {
      throw refuse(text, "is not between " + range);
    }
    return value.longValue();
  }

  private static IllegalArgumentException refuse(String text, String why) {
    return new IllegalArgumentException('"' + text + "\" " + why);
  }
}
