package dev.plimsoll.reports.internal.storage;

import dev.plimsoll.core.StorageReport;
import dev.plimsoll.reports.internal.output.Page;
import dev.plimsoll.reports.internal.output.Table;
import dev.plimsoll.reports.internal.output.Units;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.storage.Advice;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.StoreMember;
import dev.plimsoll.spi.storage.Usage;
import java.time.temporal.ChronoUnit;

/** The answer of {@code plimsoll storage}, for a person. */
final class StoragePage {
  private static final int BAR = 20;
  private static final int BUSIEST_KEYS = 5;

  private final StorageResult result;
  private final StorageReport report;
  private final Page page;

  StoragePage(StorageResult result, Page page) {
    this.result = result;
    this.report = result.report;
    this.page = page;
  }

  void writeAll() {
    writeSummary();
    writeRows();
    result.activity.ifPresent(
        activity ->
            page.gap()
                .table(
                    activity
                        .addColumns(
                            new Table<>(result.busiestKeys.stream().limit(BUSIEST_KEYS).toList()))
                        .left("BUSIEST KEY", Row::label)));
    writeMembers();
    writeAdvice();
  }

  private void writeSummary() {
    Usage totals = report.totals();
    String history =
        totals.historyBytes().isPresent()
            ? ", " + Units.bytes(totals.historyBytes()) + " of history"
            : "";
    page.line(
        result
                .activity
                .map(activity -> activity.time().truncatedTo(ChronoUnit.SECONDS) + "  ")
                .orElse("")
            + "Revision %d: %s keys, %s of values, %s of keys%s"
                .formatted(
                    report.revision(),
                    Units.count(totals.objects()),
                    Units.bytes(totals.valueBytes()),
                    Units.bytes(totals.keyBytes()),
                    history));
    if (totals.unsizedObjects() > 0) {
      page.line(
          "Estimated: the size of "
              + Units.count(totals.unsizedObjects())
              + " values is not known.");
    }
    if (report.status().state() != SourceStatus.State.SYNCED) {
      report.status().message().lines().forEach(why -> page.line("STALE: " + why));
    }
    if (!report.facts().alarms().isEmpty()) {
      page.line("ALARM: " + String.join(", ", report.facts().alarms()));
    }
  }

  void writeRows() {
    Grouping by = result.query.by;
    Table<Row> table =
        new Table<>(result.rows)
            .left(
                by.name(),
                row ->
                    row.label()
                        + (by == Grouping.KEY && row.usage().objects() == 0 ? " (deleted)" : ""));
    result.activity.ifPresent(activity -> activity.addColumns(table));
    if (by == Grouping.KEY) {
      table.right(
          "VALUE",
          row -> row.usage().objects() == 0 ? Units.UNKNOWN : Units.bytes(row.averageBytes()));
    } else {
      table
          .right("OBJECTS", row -> Units.count(row.usage().objects()))
          .right("VALUES", row -> Units.bytes(row.usage().valueBytes()))
          .right("AVERAGE", row -> Units.bytes(row.averageBytes()));
    }
    if (report.totals().historyBytes().isPresent()) {
      table.right("HISTORY", row -> Units.bytes(row.usage().historyBytes()));
    }
    if (by == Grouping.RESOURCE) {
      table.right(
          "SEATS",
          row ->
              row.listSeats().isPresent()
                  ? Units.count(row.listSeats().getAsLong())
                  : Units.UNKNOWN);
    }

    page.gap()
        .table(
            table
                .right("SHARE", row -> Units.percent(share(row)))
                .left("", row -> Units.bar(share(row), BAR)));
    if (result.rows.isEmpty()) {
      page.line(report.totals().objects() == 0 ? "There are no keys." : "No key matches.");
    } else if (result.isCut) {
      page.line("(the first " + result.rows.size() + " rows; --top 0 shows all)");
    }
  }

  private double share(Row row) {
    return (double) row.usage().totalBytes() / Math.max(1, report.totals().totalBytes());
  }

  private void writeMembers() {
    StoreFacts facts = report.facts();
    Table<StoreMember> table =
        new Table<>(facts.members())
            .left(
                "MEMBER",
                member ->
                    member.endpoint()
                        + (member.leader().orElse(false) ? " (leader)" : "")
                        + (member.sizeBytes().isEmpty() ? " (no answer)" : ""))
            .right("SIZE", member -> Units.bytes(member.sizeBytes()))
            .right("IN USE", member -> Units.bytes(member.inUseBytes()))
            .right("FREE", member -> Units.bytes(member.freeBytes()));
    if (!facts.alarms().isEmpty()) {
      table.left("ALARMS", member -> String.join(", ", member.alarms()));
    }
    page.gap().table(table);
    if (facts.headroomBytes().isPresent()) {
      long quota = facts.quotaBytes().getAsLong();
      page.line(
          "Headroom: %s (%s) of a quota of %s"
              .formatted(
                  Units.bytes(facts.headroomBytes()),
                  Units.percent((double) facts.headroomBytes().getAsLong() / quota),
                  Units.bytes(quota)));
    } else if (facts.quotaBytes().isEmpty() && !facts.members().isEmpty()) {
      page.line("Headroom: not known without --quota-bytes");
    }
  }

  private void writeAdvice() {
    for (Advice advice : report.advice()) {
      String gain =
          advice.reclaimableBytes().isPresent()
              ? " (" + Units.bytes(advice.reclaimableBytes()) + ")"
              : "";
      page.gap().paragraph(advice.code() + gain + ": " + advice.message(), "  ");
      advice.commands().forEach(command -> page.line("    " + command));
    }
  }
}
