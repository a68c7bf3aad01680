package dev.plimsoll.reports.internal.storage;

import dev.plimsoll.reports.internal.output.Fields;
import dev.plimsoll.spi.storage.Usage;
import java.util.List;
import java.util.OptionalLong;

/** Usage that does not come straight from a ledger: read from a report, or a difference. */
record Figures(long objects, long keyBytes, long valueBytes, OptionalLong historyBytes)
    implements Usage {
  static final List<String> COLUMNS = List.of("objects", "keyBytes", "valueBytes", "historyBytes");

  /** Returns nothing, with history known to be nothing if it is known in the other. */
  static Usage noneLike(Usage other) {
    return new Figures(
        0, 0, 0, other.historyBytes().isPresent() ? OptionalLong.of(0) : OptionalLong.empty());
  }

  static Usage change(Usage from, Usage to) {
    boolean bothKnown = from.historyBytes().isPresent() && to.historyBytes().isPresent();
    return new Figures(
        to.objects() - from.objects(),
        to.keyBytes() - from.keyBytes(),
        to.valueBytes() - from.valueBytes(),
        bothKnown
            ? OptionalLong.of(to.historyBytes().getAsLong() - from.historyBytes().getAsLong())
            : OptionalLong.empty());
  }

  static Fields fields(Usage usage) {
    return new Fields()
        .put("objects", usage.objects())
        .put("keyBytes", usage.keyBytes())
        .put("valueBytes", usage.valueBytes())
        .put("historyBytes", usage.historyBytes());
  }

  @Override
  public long unsizedObjects() {
    return 0;
  }
}
