package dev.plimsoll.reports.internal.storage;

import dev.plimsoll.core.WriteMeter;
import dev.plimsoll.core.WriteMeter.Writes;
import dev.plimsoll.reports.internal.output.Fields;
import dev.plimsoll.reports.internal.output.Table;
import dev.plimsoll.reports.internal.output.Units;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.Usage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The writes of one interval of a watch.
 *
 * @param reading nothing for the first report, and while the picture is not current: a backlog
 *     being caught up says nothing of the present rate
 */
public record Activity(Instant time, Duration interval, Optional<WriteMeter.Reading> reading) {
  static final List<String> COLUMNS = List.of("writesPerSecond", "writtenBytesPerSecond");

  private static final int BUSIEST_KEYS = 10;

  Writes total() {
    return reading.stream()
        .flatMap(r -> r.byPlace().values().stream())
        .reduce(Writes.NONE, Writes::plus);
  }

  List<Row> busiestKeys(Predicate<KeyPlace> filter, Usage none) {
    return reading.stream()
        .flatMap(r -> r.byKey().stream())
        .filter(key -> filter.test(key.place()))
        .limit(BUSIEST_KEYS)
        .map(key -> Row.ofKey(key.key(), key.place(), none, key.writes()))
        .toList();
  }

  Fields rates(Writes writes) {
    return new Fields()
        .put("writesPerSecond", perSecond(writes.count()))
        .put("writtenBytesPerSecond", perSecond(writes.bytes()));
  }

  Table<Row> addColumns(Table<Row> table) {
    return table
        .right(
            "WRITES/S",
            row -> perSecond(row.writes().count()).map(Units::decimal).orElse(Units.UNKNOWN))
        .right(
            "WRITTEN/S",
            row ->
                perSecond(row.writes().bytes())
                    .map(rate -> Units.bytes(Math.round(rate)))
                    .orElse(Units.UNKNOWN));
  }

  private Optional<Double> perSecond(long amount) {
    return reading.map(known -> Math.rint(amount * 1e12 / interval.toNanos()) / 1e3);
  }
}
