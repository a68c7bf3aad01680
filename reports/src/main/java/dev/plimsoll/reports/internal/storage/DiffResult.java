package dev.plimsoll.reports.internal.storage;

import static java.util.Comparator.comparing;

import com.google.common.collect.Lists;
import dev.plimsoll.reports.internal.output.Fields;
import dev.plimsoll.reports.internal.output.Page;
import dev.plimsoll.reports.internal.output.Result;
import dev.plimsoll.reports.internal.output.Table;
import dev.plimsoll.reports.internal.output.Units;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.storage.Usage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.Stream;

/** The answer of {@code plimsoll storage diff}: the rows that changed, the largest change first. */
public final class DiffResult implements Result {
  private record Change(Row row, Usage before, Usage after) {
    Usage change() {
      return Figures.change(before, after);
    }

    Usage magnitude() {
      Usage change = change();
      return new Figures(
          Math.abs(change.objects()),
          Math.abs(change.keyBytes()),
          Math.abs(change.valueBytes()),
          change.historyBytes().stream().map(Math::abs).findFirst());
    }
  }

  private final Query query;
  private final DiffSide before;
  private final DiffSide after;
  private final List<Change> changes;

  public DiffResult(Query query, DiffSide before, DiffSide after) {
    this.query = query;
    this.before = before;
    this.after = after;
    Map<List<String>, Change> byRow = new HashMap<>();
    before
        .rows()
        .forEach(
            row ->
                byRow.put(
                    row.identity(),
                    new Change(row, row.usage(), Figures.noneLike(after.totals()))));
    after
        .rows()
        .forEach(
            row ->
                byRow.merge(
                    row.identity(),
                    new Change(row, Figures.noneLike(before.totals()), row.usage()),
                    (old, now) -> new Change(row, old.before, now.after)));
    changes =
        byRow.values().stream()
            .filter(change -> change.magnitude().objects() + change.magnitude().totalBytes() > 0)
            .sorted(
                comparing(Change::magnitude, query.order.ofUsage())
                    .thenComparing(change -> change.row.name()))
            .toList();
  }

  private List<Change> shown() {
    return changes.subList(0, Math.min(query.top, changes.size()));
  }

  @Override
  public List<SourceStatus> sources() {
    return List.of(before.status(), after.status());
  }

  @Override
  public Fields fields() {
    return new Fields()
        .put("old", side(before))
        .put("new", side(after))
        .put("totals", Figures.fields(Figures.change(before.totals(), after.totals())))
        .put(
            "rows",
            Lists.transform(
                shown(),
                change ->
                    row(change)
                        .put("old", Figures.fields(change.before))
                        .put("new", Figures.fields(change.after))));
  }

  private static Fields side(DiffSide side) {
    return new Fields()
        .put("revision", side.revision())
        .put("totals", Figures.fields(side.totals()));
  }

  private Fields row(Change change) {
    return change.row.identify(query.by).putAll(Figures.fields(change.change()));
  }

  @Override
  public Csv csv() {
    return new Csv(
        Stream.concat(query.by.columns().stream(), Figures.COLUMNS.stream()).toList(),
        Lists.transform(shown(), this::row));
  }

  @Override
  public void write(Page page) {
    Usage total = Figures.change(before.totals(), after.totals());
    boolean history = total.historyBytes().isPresent();
    page.line(
        "Revision %d to %d: %s keys, %s of values%s"
            .formatted(
                before.revision(),
                after.revision(),
                signed(total.objects(), Units::count),
                signed(total.valueBytes(), Units::bytes),
                history
                    ? ", " + signed(total.historyBytes().getAsLong(), Units::bytes) + " of history"
                    : ""));
    Table<Change> table =
        new Table<>(shown())
            .left(query.by.name(), change -> change.row.label())
            .right("OBJECTS", change -> signed(change.change().objects(), Units::count))
            .right("VALUES BEFORE", change -> Units.bytes(change.before.valueBytes()))
            .right("AFTER", change -> Units.bytes(change.after.valueBytes()))
            .right("CHANGE", change -> signed(change.change().valueBytes(), Units::bytes));
    if (history) {
      table.right(
          "HISTORY", change -> signed(change.change().historyBytes().orElse(0), Units::bytes));
    }
    page.gap().table(table);
    if (changes.isEmpty()) {
      page.line("No row changed in size.");
    } else if (changes.size() > query.top) {
      page.line("(the first " + query.top + " rows; --top 0 shows all)");
    }
  }

  private static String signed(long number, LongFunction<String> unit) {
    return (number > 0 ? "+" : "") + unit.apply(number);
  }
}
