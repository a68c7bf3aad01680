package dev.plimsoll.spi.report;

import static java.util.concurrent.TimeUnit.SECONDS;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.Collection;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a column's values are, which decides how people see them. More may be added. */
public enum Unit {
  /** Words, names or anything else that is no amount. */
  TEXT,
  /** A whole number of things: {@code 1,204}. */
  COUNT,
  /** A number of bytes: {@code 1.5 MiB}. */
  BYTES,
  /** A number of cores: {@code 0.25}. */
  CORES,
  /** A share, where 1 is the whole: {@code 12.5%}. */
  SHARE,
  /** A number of seconds: {@code 3h 20m}. */
  SECONDS,
  /** Any other number, to two decimals or else two significant digits: {@code 4.02}. */
  DECIMAL;

  private static final String EIGHTHS = " ▏▎▍▌▋▊▉";

  /**
   * Returns a value as a person reads it; what is not known is a dash, and the constant {@code
   * ON_CREATE} is {@code onCreate}. In a collection, a reason is its code and a reference is its
   * name.
   */
  public String format(@Nullable Object value) {
    Object known = Fields.unwrap(value);
    if (known instanceof Number number && this != TEXT) {
      return amount(number);
    }
    if (known instanceof Collection<?> elements) {
      return elements.stream().map(this::element).distinct().collect(joining(" "));
    }
    return known == null
        ? "-"
        : known instanceof Enum<?> constant ? camel(constant) : known.toString();
  }

  /** Returns a bar that fills a share of a width in characters, and never more than all of it. */
  public static String bar(double share, int width) {
    int eighths = (int) Math.round(8 * width * Math.max(0, Math.min(1, share)));
    return ("█".repeat(eighths / 8) + EIGHTHS.charAt(eighths % 8)).stripTrailing();
  }

  private static String camel(Enum<?> constant) {
    StringBuilder camel = new StringBuilder();
    for (String word : constant.name().split("_", 0)) {
      int capitals = camel.isEmpty() ? 0 : Math.min(1, word.length());
      camel
          .append(word.substring(0, capitals).toUpperCase(Locale.ROOT))
          .append(word.substring(capitals).toLowerCase(Locale.ROOT));
    }
    return camel.toString();
  }

  private String element(@Nullable Object value) {
    return value instanceof Reason reason
        ? reason.code()
        : value instanceof ObjectRef ref ? ref.name() : format(value);
  }

  private String amount(Number number) {
    double amount = number.doubleValue();
    if (!Double.isFinite(amount)) {
      return number.toString();
    }
    return switch (this) {
      case COUNT -> String.format(Locale.ROOT, "%,d", number.longValue());
      case BYTES -> bytes(amount);
      case CORES ->
          new BigDecimal(number.toString())
              .setScale(9, RoundingMode.HALF_UP)
              .setScale(3, RoundingMode.UP)
              .stripTrailingZeros()
              .toPlainString();
      case SHARE -> String.format(Locale.ROOT, "%,.1f%%", 100 * amount);
      case SECONDS -> time(Duration.ofSeconds(number.longValue()));
      case DECIMAL, TEXT -> decimal(amount);
    };
  }

  private static String decimal(double amount) {
    BigDecimal exact = BigDecimal.valueOf(amount);
    int places = Math.max(2, exact.scale() - exact.precision() + 2);
    BigDecimal rounded = exact.setScale(places, RoundingMode.HALF_UP).stripTrailingZeros();
    return String.format(Locale.ROOT, "%,." + Math.max(1, rounded.scale()) + "f", rounded);
  }

  private static String bytes(double bytes) {
    String prefixes = "KMGTPE";
    double scaled = bytes;
    int power = 0;
    for (; Math.abs(scaled) >= 1023.95 && power < prefixes.length(); power++) {
      scaled /= 1024;
    }
    return power == 0
        ? Math.round(bytes) + " B"
        : String.format(Locale.ROOT, "%.1f %ciB", scaled, prefixes.charAt(power - 1));
  }

  private static String time(Duration time) {
    if (time.toDays() > 0) {
      return time.toDays() + "d " + time.toHoursPart() + "h";
    }
    if (time.toHours() > 0) {
      return time.toHours() + "h " + time.toMinutesPart() + "m";
    }
    return time.toMinutes() > 0
        ? time.toMinutes() + "m " + time.toSecondsPart() + "s"
        : time.toSeconds() + "s";
  }
}
