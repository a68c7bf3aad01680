package dev.plimsoll.reports.internal.node;

import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.spi.report.Unit;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Optional;

/** What a resource is counted in. */
enum ResourceUnit {
  NANOCORES,
  BYTES,
  COUNT;

  static ResourceUnit of(String resource) {
    if (resource.equals("cpu")) {
      return NANOCORES;
    }
    return resource.matches("memory|(ephemeral-)?storage|hugepages-.*") ? BYTES : COUNT;
  }

  /** Returns the share that one amount is of another; infinite if there is some and no room. */
  static Optional<Double> share(Optional<Quantity> part, Optional<Quantity> whole) {
    return part.flatMap(
        some ->
            whole.map(
                room ->
                    some.signum() == 0
                        ? 0
                        : some.amount().doubleValue() / room.amount().doubleValue()));
  }

  BigInteger exact(Quantity amount) {
    return amount
        .amount()
        .movePointRight(this == NANOCORES ? 9 : 0)
        .setScale(0, RoundingMode.UP)
        .toBigInteger();
  }

  String human(Quantity amount) {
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
