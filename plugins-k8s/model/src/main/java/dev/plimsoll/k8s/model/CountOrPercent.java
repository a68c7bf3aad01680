package dev.plimsoll.k8s.model;

import com.google.common.math.LongMath;
import dev.plimsoll.spi.lister.Value;
import java.math.RoundingMode;
import java.util.regex.Pattern;

/** Reads a field such as {@code maxSurge}, which is a number of pods or a share of them. */
public final class CountOrPercent {
  private static final Pattern PERCENT = Pattern.compile("\\d{1,9}%");

  private CountOrPercent() {}

  public static long of(Value field, long all, RoundingMode rounding) {
    if (field.json().orElse(null) instanceof String text) {
      if (!PERCENT.matcher(text).matches()) {
        throw field.malformed("is neither a whole number nor a percentage");
      }
      return LongMath.divide(all * Long.parseLong(text.replace("%", "")), 100, rounding);
    }
    return field.integer().orElse(0);
  }
}
