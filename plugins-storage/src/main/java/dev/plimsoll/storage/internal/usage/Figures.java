package dev.plimsoll.storage.internal.usage;

import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.storage.Usage;
import java.util.OptionalLong;
import java.util.function.LongBinaryOperator;

/** Usage that does not come straight from a ledger: read from a report, summed, or a difference. */
record Figures(
    long objects, long unsizedObjects, long keyBytes, long valueBytes, OptionalLong historyBytes)
    implements Usage {
  /**
   * Returns no usage. Its history is 0 if the other's is known, and otherwise is not known either.
   */
  static Usage noneLike(Usage other) {
    return change(other, other);
  }

  static Usage sum(Usage a, Usage b) {
    return combine(a, b, Long::sum);
  }

  static Usage change(Usage from, Usage to) {
    return combine(from, to, (before, after) -> after - before);
  }

  /** Returns the size of a change, whichever way it went. */
  static Usage magnitude(Usage change) {
    return combine(change, change, (amount, same) -> Math.abs(amount));
  }

  private static Usage combine(Usage a, Usage b, LongBinaryOperator how) {
    boolean bothKnown = a.historyBytes().isPresent() && b.historyBytes().isPresent();
    return new Figures(
        how.applyAsLong(a.objects(), b.objects()),
        how.applyAsLong(a.unsizedObjects(), b.unsizedObjects()),
        how.applyAsLong(a.keyBytes(), b.keyBytes()),
        how.applyAsLong(a.valueBytes(), b.valueBytes()),
        bothKnown
            ? OptionalLong.of(
                how.applyAsLong(a.historyBytes().getAsLong(), b.historyBytes().getAsLong()))
            : OptionalLong.empty());
  }

  static Fields fields(Usage usage) {
    return new Fields()
        .put("objects", usage.objects())
        .put("keyBytes", usage.keyBytes())
        .put("valueBytes", usage.valueBytes())
        .put("historyBytes", usage.historyBytes());
  }
}
