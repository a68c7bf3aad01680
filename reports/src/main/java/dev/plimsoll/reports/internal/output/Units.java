package dev.plimsoll.reports.internal.output;

import java.util.Locale;
import java.util.OptionalLong;

/** Numbers as people read them. */
public final class Units {
  /** Stands in a table for what is not known. */
  public static final String UNKNOWN = "-";

  private static final String EIGHTHS = " ▏▎▍▌▋▊▉";

  private Units() {}

  public static String count(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  public static String bytes(long bytes) {
    double scaled = bytes;
    int unit = 0;
    for (; Math.abs(scaled) >= 1023.95; unit++) {
      scaled /= 1024;
    }
    return unit == 0
        ? bytes + " B"
        : String.format(Locale.ROOT, "%.1f %ciB", scaled, "KMGTPE".charAt(unit - 1));
  }

  public static String bytes(OptionalLong bytes) {
    return bytes.isPresent() ? bytes(bytes.getAsLong()) : UNKNOWN;
  }

  public static String decimal(double number) {
    return String.format(Locale.ROOT, "%,.1f", number);
  }

  public static String percent(double share) {
    return decimal(100 * share) + "%";
  }

  /** Draws a share of the width, which it never exceeds. */
  public static String bar(double share, int width) {
    int eighths = (int) Math.round(8 * width * Math.max(0, Math.min(1, share)));
    return ("█".repeat(eighths / 8) + EIGHTHS.charAt(eighths % 8)).stripTrailing();
  }
}
