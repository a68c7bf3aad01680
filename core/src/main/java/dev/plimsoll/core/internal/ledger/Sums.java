package dev.plimsoll.core.internal.ledger;

import dev.plimsoll.spi.storage.Usage;
import java.util.OptionalLong;

/** Figures that no longer change. */
record Sums(
    long objects, long unsizedObjects, long keyBytes, long valueBytes, OptionalLong historyBytes)
    implements Usage {
  static Sums zero(boolean withHistory) {
    return of(0, 0, 0, 0, withHistory, 0);
  }

  static Sums of(
      long objects, long unsized, long keyBytes, long valueBytes, boolean withHistory, long past) {
    return new Sums(
        objects,
        unsized,
        keyBytes,
        valueBytes,
        withHistory ? OptionalLong.of(past) : OptionalLong.empty());
  }

  static Usage add(Usage a, Usage b) {
    return new Sums(
        a.objects() + b.objects(),
        a.unsizedObjects() + b.unsizedObjects(),
        a.keyBytes() + b.keyBytes(),
        a.valueBytes() + b.valueBytes(),
        a.historyBytes().isPresent()
            ? OptionalLong.of(a.historyBytes().getAsLong() + b.historyBytes().getAsLong())
            : OptionalLong.empty());
  }
}
