package dev.plimsoll.api.k8s;

import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An exact amount of a resource. Equal amounts are equal, however they were spelled. */
public final class Quantity implements Comparable<Quantity> {
  /** Nothing. */
  public static final Quantity ZERO = of(BigDecimal.ZERO);

  private static final int MILLI = 3;
  private static final int NANO = 9;
  private static final int MOST_QUOTED = 40;
  private static final Pattern SYNTAX =
      Pattern.compile(
          "([+-]?(?:\\d{1,40}(?:\\.\\d{0,40})?|\\.\\d{1,40}))(?:([KMGTPE])i|[eE]([+-]?0{0,8}\\d{1,2})|([numkMGTPE]))?");
  private static final String BINARY = "KMGTPE";
  private static final List<String> DECIMAL =
      List.of("n", "u", "m", "", "k", "M", "G", "T", "P", "E");
  private static final BigDecimal LARGEST_BINARY = BigDecimal.valueOf(Long.MAX_VALUE);

  private static final BigDecimal KIBI = BigDecimal.valueOf(1024);

  private enum Notation {
    DECIMAL,
    BINARY,
    EXPONENT
  }

  /** It has three decimals, and so fits in a long, unless it needs all nine. */
  private final BigDecimal amount;

  private final Notation notation;

  private Quantity(BigDecimal amount, Notation notation) {
    this.amount = amount;
    this.notation = notation;
  }

  /** Returns an amount of cores, bytes or things, rounded away from zero to a billionth. */
  public static Quantity of(BigDecimal amount) {
    return of(amount, Notation.DECIMAL);
  }

  private static Quantity of(BigDecimal amount, Notation notation) {
    BigDecimal fine = amount.setScale(amount.scale() > MILLI ? NANO : MILLI, RoundingMode.UP);
    BigDecimal coarse = fine.setScale(MILLI, RoundingMode.UP);
    return new Quantity(coarse.compareTo(fine) == 0 ? coarse : fine, notation);
  }

  /**
   * Parses any spelling that Kubernetes takes, such as {@code 250m}, {@code 1.5Gi} or {@code
   * 129e6}.
   *
   * @throws IllegalArgumentException if it is none
   */
  public static Quantity parse(String text) {
    Matcher parts = SYNTAX.matcher(text.strip());
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          quote(text) + " is not a quantity such as 250m, 2 or 512Mi");
    }
    BigDecimal number = new BigDecimal(parts.group(1));
    if (parts.group(2) != null) {
      // Kubernetes caps these, and only these.
      return of(
          number
              .multiply(KIBI.pow(BINARY.indexOf(parts.group(2)) + 1))
              .min(LARGEST_BINARY)
              .max(LARGEST_BINARY.negate()),
          Notation.BINARY);
    }
    return parts.group(3) != null
        ? of(number.scaleByPowerOfTen(Integer.parseInt(parts.group(3))), Notation.EXPONENT)
        : of(
            number.scaleByPowerOfTen(
                3 * DECIMAL.indexOf(requireNonNullElse(parts.group(4), "")) - NANO));
  }

  private static String quote(String text) {
    int length = text.codePointCount(0, text.length());
    return length <= MOST_QUOTED
        ? '"' + text + '"'
        : "\"%s...\" (%d characters)"
            .formatted(text.substring(0, text.offsetByCodePoints(0, MOST_QUOTED)), length);
  }

  /**
   * Reads a field that holds a quantity, quoted or not.
   *
   * @throws MalformedException if it holds something else
   */
  public static Optional<Quantity> from(Value field) {
    try {
      return field.scalar().map(Quantity::parse);
    } catch (IllegalArgumentException e) {
      throw field.malformed("is wrong: " + e.getMessage());
    }
  }

  /** Returns the amount in cores, bytes or things. */
  public BigDecimal amount() {
    return amount;
  }

  /** Returns another amount, which is written in this one's notation. */
  public Quantity withAmount(BigDecimal amount) {
    return of(amount, notation);
  }

  /** Returns the sum. */
  public Quantity plus(Quantity other) {
    return of(amount.add(other.amount), signum() == 0 ? other.notation : notation);
  }

  /** Returns the difference, which may be negative. */
  public Quantity minus(Quantity other) {
    return of(amount.subtract(other.amount), notation);
  }

  /** Returns the larger of the two. */
  public Quantity max(Quantity other) {
    return compareTo(other) >= 0 ? this : other;
  }

  /** Returns the smaller of the two. */
  public Quantity min(Quantity other) {
    return compareTo(other) <= 0 ? this : other;
  }

  /** Returns it rounded away from zero to this many decimals: 3 for millicores, 0 for bytes. */
  public Quantity roundedUp(int decimals) {
    BigDecimal rounded = amount.setScale(decimals, RoundingMode.UP);
    return rounded.compareTo(amount) == 0 ? this : withAmount(rounded);
  }

  /** Returns -1, 0 or 1. */
  public int signum() {
    return amount.signum();
  }

  @Override
  public int compareTo(Quantity other) {
    return amount.compareTo(other.amount);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Quantity that && amount.equals(that.amount);
  }

  @Override
  public int hashCode() {
    return amount.hashCode();
  }

  /**
   * Returns it as Kubernetes would write it: in the notation it came in, with the fewest digits.
   */
  @Override
  public String toString() {
    BigDecimal exact = amount.stripTrailingZeros();
    if (notation == Notation.BINARY && exact.scale() <= 0 && exact.abs().compareTo(KIBI) >= 0) {
      BigInteger whole = exact.toBigIntegerExact();
      int power = Math.min(whole.getLowestSetBit() / 10, BINARY.length());
      return whole.shiftRight(10 * power) + (power == 0 ? "" : BINARY.charAt(power - 1) + "i");
    }
    int step = Math.min(Math.floorDiv(NANO - exact.scale(), 3), DECIMAL.size() - 1);
    int exponent = 3 * step - NANO;
    return exact.movePointLeft(exponent).toBigIntegerExact()
        + (notation == Notation.EXPONENT && exponent != 0 ? "e" + exponent : DECIMAL.get(step));
  }
}
