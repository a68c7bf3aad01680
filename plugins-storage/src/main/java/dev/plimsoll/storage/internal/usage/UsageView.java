package dev.plimsoll.storage.internal.usage;

import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.report.View;
import dev.plimsoll.spi.storage.Advice;
import dev.plimsoll.spi.storage.StorageActivity;
import dev.plimsoll.spi.storage.StorageSummary;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.StoreMember;
import dev.plimsoll.spi.storage.Usage;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.LongFunction;

/** {@code plimsoll storage}, for a person. */
record UsageView(
    Query query,
    Breakdown store,
    int maxSeats,
    Optional<StorageActivity> activity,
    List<Row> busiestKeys) {
  private static final int BAR = 20;
  private static final int BUSIEST_KEYS = 5;

  static Table<Row> withRates(Table<Row> table, StorageActivity activity, KeyGrouping by) {
    LongFunction<OptionalDouble> rate =
        amount -> by.hasRates() ? activity.perSecond(amount) : OptionalDouble.empty();
    return table
        .column("writesPerSecond", Unit.DECIMAL, row -> rate.apply(row.writes().count()))
        .titled("WRITES/S")
        .column("writtenBytesPerSecond", Unit.BYTES, row -> rate.apply(row.writes().bytes()))
        .titled("WRITTEN/S");
  }

  void write(View view) {
    writeSummary(view);
    view.gap().rows(rows());
    if (store.rows().isEmpty()) {
      view.line(store.totals().objects() == 0 ? "There are no keys." : "No key matches.");
    }
    activity.ifPresent(
        recent ->
            view.gap()
                .table(
                    withRates(
                            Table.of(busiestKeys.stream().limit(BUSIEST_KEYS).toList()),
                            recent,
                            KeyGrouping.KEY)
                        .column("busiestKey", Unit.TEXT, row -> row.group().name())));
    writeMembers(view, store.summary().facts());
    for (Advice advice : store.summary().advice()) {
      String gain =
          advice.reclaimableBytes().isPresent()
              ? " (" + Unit.BYTES.format(advice.reclaimableBytes()) + ")"
              : "";
      view.gap().paragraph(advice.code() + gain + ": " + advice.message());
      advice.commands().forEach(view::command);
    }
  }

  private void writeSummary(View view) {
    Usage totals = store.totals();
    StorageSummary summary = store.summary();
    view.line(
        "%sRevision %d: %s keys, %s of values, %s of keys%s"
            .formatted(
                activity
                    .map(recent -> recent.time().truncatedTo(ChronoUnit.SECONDS) + "  ")
                    .orElse(""),
                summary.revision(),
                Unit.COUNT.format(totals.objects()),
                Unit.BYTES.format(totals.valueBytes()),
                Unit.BYTES.format(totals.keyBytes()),
                totals.historyBytes().isPresent()
                    ? ", " + Unit.BYTES.format(totals.historyBytes()) + " of history"
                    : ""));
    if (summary.facts().hasEstimatedSizes()) {
      view.line("Estimated: the sizes were worked out from the objects, and not read from etcd.");
    }
    if (totals.unsizedObjects() > 0) {
      view.line(
          "Estimated: the size of "
              + Unit.COUNT.format(totals.unsizedObjects())
              + " values is not known.");
    }
    if (summary.status().state() != SourceStatus.State.SYNCED) {
      summary.status().message().lines().forEach(why -> view.line("STALE OR PARTIAL: " + why));
    }
    if (!summary.facts().alarms().isEmpty()) {
      view.line("ALARM: " + String.join(", ", summary.facts().alarms()));
    }
  }

  private Table<Row> rows() {
    KeyGrouping by = query.by();
    Table<Row> table = KeyGroup.identify(store.rows(), by, Row::group);
    if (activity.isPresent() && by.hasRates()) {
      table = withRates(table, activity.get(), by);
    }
    if (by == KeyGrouping.KEY) {
      table =
          table
              .column("value", Unit.BYTES, Row::averageBytes)
              .shownAs(
                  row ->
                      row.usage().objects() == 0
                          ? "(deleted)"
                          : Unit.BYTES.format(row.averageBytes()));
    } else {
      table =
          table
              .column(
                  "objects",
                  Unit.COUNT,
                  row -> by == KeyGrouping.FIELD ? row.holders() : row.usage().objects())
              .column("keys", Unit.BYTES, row -> row.usage().keyBytes())
              .wide()
              .column("values", Unit.BYTES, row -> row.usage().valueBytes())
              .column("average", Unit.BYTES, Row::averageBytes);
    }
    if (store.totals().historyBytes().isPresent()) {
      table = table.column("history", Unit.BYTES, row -> row.usage().historyBytes());
    }
    if (by == KeyGrouping.RESOURCE && store.rows().stream().anyMatch(Row::listable)) {
      table = table.column("seats", Unit.COUNT, row -> row.listSeats(maxSeats));
    }
    return table
        .column("share", Unit.SHARE, this::share)
        .column("", Unit.TEXT, row -> Unit.bar(share(row), BAR))
        .limit(query.top());
  }

  private double share(Row row) {
    return (double) row.usage().totalBytes() / Math.max(1, store.totals().totalBytes());
  }

  private void writeMembers(View view, StoreFacts facts) {
    Table<StoreMember> table =
        Table.of(facts.members())
            .column(
                "member",
                Unit.TEXT,
                member ->
                    member.endpoint()
                        + (member.leader().orElse(false) ? " (leader)" : "")
                        + (member.sizeBytes().isEmpty() ? " (no answer)" : ""))
            .column("size", Unit.BYTES, StoreMember::sizeBytes)
            .column("inUse", Unit.BYTES, StoreMember::inUseBytes)
            .column("free", Unit.BYTES, StoreMember::freeBytes);
    if (activity.isPresent() && facts.measuredAt().isPresent()) {
      long age =
          Math.max(
              0, Duration.between(facts.measuredAt().get(), activity.get().time()).toSeconds());
      table = table.column("age", Unit.SECONDS, member -> age);
    }
    view.gap()
        .table(
            facts.alarms().isEmpty()
                ? table
                : table.column("alarms", Unit.TEXT, StoreMember::alarms));
    if (facts.headroomBytes().isPresent()) {
      long quota = facts.quotaBytes().getAsLong();
      OptionalLong left =
          activity.map(StorageActivity::secondsToQuota).orElse(OptionalLong.empty());
      view.line(
          "Headroom: %s (%s) of a quota of %s%s"
              .formatted(
                  Unit.BYTES.format(facts.headroomBytes()),
                  Unit.SHARE.format((double) facts.headroomBytes().getAsLong() / quota),
                  Unit.BYTES.format(quota),
                  left.orElse(0) > 0
                      ? "; full in "
                          + Unit.SECONDS.format(left)
                          + " if it goes on growing as it has"
                      : ""));
    } else if (facts.quotaBytes().isEmpty() && !facts.members().isEmpty()) {
      view.line("Headroom: not known without --quota-bytes");
    }
  }
}
