package dev.plimsoll.reports.internal.storage;

import com.google.common.collect.Lists;
import dev.plimsoll.core.Storage;
import dev.plimsoll.core.StorageReport;
import dev.plimsoll.reports.internal.output.Fields;
import dev.plimsoll.reports.internal.output.Page;
import dev.plimsoll.reports.internal.output.Result;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.storage.Advice;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.StoreMember;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** The answer of {@code plimsoll storage}, and its JSON. */
public final class StorageResult implements Result {
  final Query query;
  final StorageReport report;
  final List<Row> rows;
  final boolean isCut;
  final Optional<Activity> activity;
  final List<Row> busiestKeys;
  private boolean rowsOnly;

  public StorageResult(Storage storage, Query query, Optional<Activity> activity) {
    Predicate<KeyPlace> filter =
        query.filter(query.resource.isEmpty() ? Set.of() : storage.report().byResource().keySet());
    this.query = query;
    this.activity = activity;
    report = storage.report(filter);
    List<Row> found = query.rows(storage, report, filter, activity.flatMap(Activity::reading));
    isCut = found.size() > query.top;
    rows = isCut ? found.subList(0, query.top) : found;
    busiestKeys =
        activity
            .map(a -> a.busiestKeys(filter, Figures.noneLike(report.totals())))
            .orElse(List.of());
  }

  public static StorageResult of(Storage storage, Query query) {
    return new StorageResult(storage, query, Optional.empty());
  }

  /** Returns it as one side of a comparison, under a name. */
  public DiffSide asSide(String name) {
    return new DiffSide(
        new SourceStatus(name, report.status().state(), report.status().message()),
        report.revision(),
        report.totals(),
        rows);
  }

  /** Leaves the members and the advice out of the table. */
  public StorageResult rowsOnly() {
    rowsOnly = true;
    return this;
  }

  @Override
  public List<SourceStatus> sources() {
    return List.of(report.status());
  }

  @Override
  public Fields fields() {
    StoreFacts facts = report.facts();
    Fields fields = new Fields();
    Fields totals = Figures.fields(report.totals());
    activity.ifPresent(
        a -> {
          fields.put("time", a.time().toString());
          totals.putAll(a.rates(a.total()));
        });
    fields
        .put("revision", report.revision())
        .put("accuracy", report.totals().unsizedObjects() == 0 ? "exact" : "estimated")
        .put("quotaBytes", facts.quotaBytes())
        .put("headroomBytes", facts.headroomBytes())
        .put("alarms", facts.alarms())
        .put("members", Lists.transform(facts.members(), StorageResult::member))
        .put("totals", totals)
        .put("by", query.by.field())
        .put("rows", Lists.transform(rows, this::row));
    activity.ifPresent(
        a ->
            fields.put(
                "busiestKeys",
                Lists.transform(
                    busiestKeys, key -> key.identify(Grouping.KEY).putAll(a.rates(key.writes())))));
    return fields.put("advice", Lists.transform(report.advice(), StorageResult::advice));
  }

  @Override
  public Csv csv() {
    List<String> columns = new ArrayList<>(query.by.columns());
    columns.addAll(
        List.of("objects", "keyBytes", "valueBytes", "averageBytes", "historyBytes", "listSeats"));
    if (activity.isEmpty()) {
      return new Csv(columns, Lists.transform(rows, this::row));
    }
    columns.addAll(Activity.COLUMNS);
    columns.add(0, "time");
    return new Csv(
        columns,
        Lists.transform(rows, row -> row(row).put("time", activity.get().time().toString())));
  }

  @Override
  public void write(Page page) {
    StoragePage tables = new StoragePage(this, page);
    if (rowsOnly) {
      tables.writeRows();
    } else {
      tables.writeAll();
    }
  }

  private Fields row(Row row) {
    Fields fields =
        row.identify(query.by)
            .putAll(Figures.fields(row.usage()))
            .put("averageBytes", row.averageBytes())
            .put("listSeats", row.listSeats());
    return activity.map(a -> fields.putAll(a.rates(row.writes()))).orElse(fields);
  }

  private static Fields member(StoreMember member) {
    return new Fields()
        .put("endpoint", member.endpoint())
        .put("leader", member.leader())
        .put("sizeBytes", member.sizeBytes())
        .put("inUseBytes", member.inUseBytes())
        .put("freeBytes", member.freeBytes())
        .put("alarms", member.alarms());
  }

  private static Fields advice(Advice advice) {
    return new Fields()
        .put("code", advice.code())
        .put("message", advice.message())
        .put("reclaimableBytes", advice.reclaimableBytes())
        .put("commands", advice.commands());
  }
}
