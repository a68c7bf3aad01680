package dev.plimsoll.storage.internal.usage;

import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StorageReader;
import dev.plimsoll.spi.storage.StorageSummary;
import dev.plimsoll.spi.storage.Usage;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Predicate;

/**
 * One of the two states that are compared, with all of its rows that pass the filters.
 *
 * @param sizeBytes the size of its largest member's database
 * @param written how many of each row's keys were written since the other side, where that is known
 */
record DiffSide(
    SourceStatus status,
    long revision,
    Usage totals,
    OptionalLong sizeBytes,
    Optional<List<String>> alarms,
    List<Row> rows,
    Optional<Map<KeyGroup, Long>> written) {
  /** Reads a saved report or a snapshot, and counts the keys that were written after a revision. */
  static DiffSide read(Path file, Query query, long since, ReportContext context) {
    if (SavedReport.isOne(file)) {
      return SavedReport.read(file, query);
    }
    return context.withStorage(
        Map.of("storage.provider", "etcd-snapshot", "etcd.snapshot", file.toString()),
        storage -> {
          Predicate<KeyPlace> filter = query.filter(storage);
          Breakdown store =
              Breakdown.of(
                  storage,
                  new Query(
                      query.by(),
                      query.resource(),
                      query.namespace(),
                      query.order(),
                      Integer.MAX_VALUE),
                  filter,
                  Optional.empty());
          store.gaps().forEach(context::incomplete);
          StorageSummary summary = store.summary();
          return new DiffSide(
              new SourceStatus(
                  file.toString(), summary.status().state(), summary.status().message()),
              summary.revision(),
              store.totals(),
              summary.facts().members().stream()
                  .flatMapToLong(member -> member.sizeBytes().stream())
                  .max(),
              Optional.of(summary.facts().alarms()),
              store.rows(),
              countWritten(storage, query.by(), filter, since));
        });
  }

  /** Rows by key need no count, since each has its own revision. */
  private static Optional<Map<KeyGroup, Long>> countWritten(
      StorageReader storage, KeyGrouping by, Predicate<KeyPlace> filter, long since) {
    if (by != KeyGrouping.RESOURCE && by != KeyGrouping.NAMESPACE) {
      return Optional.empty();
    }
    Map<KeyGroup, Long> written = new HashMap<>();
    storage.forEachKey(
        filter,
        key -> {
          if (key.revision().orElse(0) > since) {
            written.merge(
                KeyGroup.named(
                    by == KeyGrouping.RESOURCE ? key.place().resource() : key.place().namespace()),
                1L,
                Long::sum);
          }
        });
    return Optional.of(written);
  }

  Fields fields() {
    return new Fields()
        .put("revision", revision)
        .put("totals", Figures.fields(totals))
        .put("sizeBytes", sizeBytes)
        .put("alarms", alarms);
  }
}
