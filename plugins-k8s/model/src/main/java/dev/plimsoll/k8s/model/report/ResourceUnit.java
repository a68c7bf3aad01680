package dev.plimsoll.k8s.model.report;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.spi.report.Unit;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;

/** What a resource is counted in. */
public enum ResourceUnit {
  NANOCORES,
  BYTES,
  COUNT;

  private static final BigDecimal GIBIBYTE = BigDecimal.valueOf(1 << 30);
  private static final Quantity MEBIBYTE = Quantity.parse("1Mi");

  public static ResourceUnit of(String resource) {
    if (resource.equals("cpu")) {
      return NANOCORES;
    }
    return List.of("memory", "ephemeral-storage", "storage").contains(resource)
            || resource.startsWith("hugepages-")
        ? BYTES
        : COUNT;
  }

  /** Returns the share that one amount is of another; infinite if there is some and no room. */
  public static Optional<Double> share(Optional<Quantity> part, Optional<Quantity> whole) {
    return part.flatMap(
        some ->
            whole.map(
                room ->
                    some.signum() == 0
                        ? 0
                        : some.amount().doubleValue() / room.amount().doubleValue()));
  }

  public BigInteger exact(Quantity amount) {
    return amount
        .amount()
        .movePointRight(this == NANOCORES ? 9 : 0)
        .setScale(0, RoundingMode.UP)
        .toBigInteger();
  }

  /** Returns an amount as a spreadsheet wants it: in cores, in GiB to six places, or as a count. */
  public BigDecimal forSpreadsheet(Quantity amount) {
    BigDecimal value =
        this == BYTES ? amount.amount().divide(GIBIBYTE, 6, RoundingMode.HALF_UP) : amount.amount();
    return value.stripTrailingZeros();
  }

  public String spreadsheetName() {
    return switch (this) {
      case NANOCORES -> "cores";
      case BYTES -> "GiB";
      case COUNT -> "count";
    };
  }

  /** Returns a share to follow an amount, at a fixed width, and marked if it is above the whole. */
  public static String percent(Optional<Double> share) {
    String number =
        share.map(known -> known > 99.99 ? ">99x" : Math.round(100 * known) + "%").orElse("");
    return "%6s%s".formatted(number, share.orElse(0.0) > 1 ? "!" : " ");
  }

  /**
   * Spells an amount for a sentence, as a manifest could have it. A recommender counts memory to
   * the byte, which nobody can read, so that is rounded up to a mebibyte.
   */
  public static String legible(String resource, Quantity amount) {
    String exact = amount.toString();
    return of(resource) == BYTES
            && exact.matches("\\d{5,}(k|Ki|m)?")
            && amount.compareTo(MEBIBYTE) >= 0
        ? MEBIBYTE
            .withAmount(
                amount
                    .amount()
                    .divide(MEBIBYTE.amount(), 0, RoundingMode.UP)
                    .multiply(MEBIBYTE.amount()))
            .toString()
        : exact;
  }

  public String human(Quantity amount) {
    return switch (this) {
      case NANOCORES -> Unit.CORES.format(amount.amount());
      case BYTES ->
          exact(amount).bitLength() < Long.SIZE
              ? Unit.BYTES.format(exact(amount))
              : amount.toString();
      case COUNT -> exact(amount).toString();
    };
  }
}
