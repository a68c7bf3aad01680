package dev.plimsoll.storage.internal.usage;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Lists;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.report.View;
import dev.plimsoll.spi.storage.Usage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** {@code plimsoll storage diff}: the rows that changed, the largest change first. */
public final class DiffReport {
  private static final Option<String> FILES =
      Option.operand("files", "The earlier file and the later one.").withLabel("OLD NEW");

  public static final Report REPORT =
      Report.named(
              "storage diff",
              "Shows what grew and shrank between two snapshots, or two reports saved with -o"
                  + " json.")
          .is(Report.Trait.LOCAL)
          .options(
              FILES,
              Query.BY,
              Query.RESOURCE,
              Option.NAMESPACE,
              Option.TOP,
              Query.ORDER,
              Option.forSetting(
                      "etcd-prefix",
                      "etcd.prefix",
                      "kube-apiserver's --etcd-prefix, if not /registry or OpenShift's.")
                  .withLabel("PREFIX"))
          .example("monday.db tuesday.db", "What changed between two backups")
          .example(
              "before.json after.json --by key", "Which keys changed between two saved reports")
          .from((arguments, context) -> new DiffReport(arguments, context).result());

  /**
   * One row on both sides.
   *
   * @param writtenKeys how many of its keys were written in between, if that is known
   */
  private record Change(KeyGroup group, Usage before, Usage after, OptionalLong writtenKeys) {
    Usage change() {
      return Figures.change(before, after);
    }

    Usage magnitude() {
      return Figures.magnitude(change());
    }

    boolean isNone() {
      return magnitude().objects() + magnitude().totalBytes() + writtenKeys.orElse(0) == 0;
    }
  }

  private final Query query;
  private final DiffSide before;
  private final DiffSide after;
  private final List<Change> changes;

  private DiffReport(Arguments arguments, ReportContext context) {
    List<String> files = arguments.all(FILES);
    if (files.size() != 2) {
      throw PlimsollException.invalidArgument("diff takes two files, OLD and NEW");
    }
    if (files.equals(List.of("-", "-"))) {
      throw PlimsollException.invalidArgument("standard input cannot be both OLD and NEW");
    }
    query = Query.of(arguments, false);
    before = DiffSide.read(Path.of(files.get(0)), query, Long.MAX_VALUE, context);
    after = DiffSide.read(Path.of(files.get(1)), query, before.revision(), context);
    Map<KeyGroup, Row> old =
        before.rows().stream().collect(toMap(Row::group, row -> row, Row::plus, HashMap::new));
    List<Change> all = new ArrayList<>();
    for (Row row : after.rows()) {
      Optional<Row> was = Optional.ofNullable(old.remove(row.group()));
      all.add(
          new Change(
              row.group(),
              was.map(Row::usage).orElse(Figures.noneLike(before.totals())),
              row.usage(),
              writtenKeys(was, row)));
    }
    old.values()
        .forEach(
            gone ->
                all.add(
                    new Change(
                        gone.group(),
                        gone.usage(),
                        Figures.noneLike(after.totals()),
                        OptionalLong.of(0))));
    changes =
        all.stream()
            .filter(change -> !change.isNone())
            .sorted(
                comparing(Change::magnitude, query.order().ofUsage())
                    .thenComparing(change -> change.group.label(query.by()))
                    .thenComparing(change -> change.group.resource()))
            .toList();
  }

  private OptionalLong writtenKeys(Optional<Row> was, Row row) {
    if (row.revision().isPresent()) {
      long since = was.map(earlier -> earlier.revision().orElse(before.revision())).orElse(0L);
      return OptionalLong.of(row.revision().getAsLong() > since ? 1 : 0);
    }
    return after
        .written()
        .map(counts -> OptionalLong.of(counts.getOrDefault(row.group(), 0L)))
        .orElse(OptionalLong.empty());
  }

  private Result result() {
    Table<Change> table =
        KeyGroup.identify(changes, query.by(), Change::group)
            .column("objects", Unit.COUNT, row -> row.change().objects())
            .column("keyBytes", Unit.BYTES, row -> row.change().keyBytes())
            .column("valueBytes", Unit.BYTES, row -> row.change().valueBytes())
            .column("historyBytes", Unit.BYTES, row -> row.change().historyBytes())
            .column("writtenKeys", Unit.COUNT, Change::writtenKeys)
            .limit(query.top());
    Fields json =
        new Fields()
            .put("old", before.fields())
            .put("new", after.fields())
            .put("totals", Figures.fields(Figures.change(before.totals(), after.totals())))
            .put("sizeBytes", sizeChange())
            .put("alarmsRaised", alarmsOnlyIn(after, before))
            .put("alarmsCleared", alarmsOnlyIn(before, after))
            .put(
                "rows",
                Lists.transform(
                    table.rows(),
                    row ->
                        row.group
                            .withKeyBytes(table.fieldsOf(row))
                            .put("old", Figures.fields(row.before))
                            .put("new", Figures.fields(row.after))))
            .put("truncated", table.isTruncated());
    return Result.of(table)
        .withFields(json)
        .withView(this::write)
        .withSources(List.of(before.status(), after.status()));
  }

  private OptionalLong sizeChange() {
    return before.sizeBytes().isPresent() && after.sizeBytes().isPresent()
        ? OptionalLong.of(after.sizeBytes().getAsLong() - before.sizeBytes().getAsLong())
        : OptionalLong.empty();
  }

  private static Optional<List<String>> alarmsOnlyIn(DiffSide side, DiffSide other) {
    return side.alarms()
        .flatMap(
            own ->
                other
                    .alarms()
                    .map(others -> own.stream().filter(alarm -> !others.contains(alarm)).toList()));
  }

  private void write(View view) {
    Usage total = Figures.change(before.totals(), after.totals());
    boolean history = total.historyBytes().isPresent();
    view.line(
        "Revision %d to %d: %s keys, %s of values%s"
            .formatted(
                before.revision(),
                after.revision(),
                signed(total.objects(), Unit.COUNT),
                signed(total.valueBytes(), Unit.BYTES),
                history
                    ? ", " + signed(total.historyBytes().getAsLong(), Unit.BYTES) + " of history"
                    : ""));
    sizeChange()
        .ifPresent(
            change ->
                view.line(
                    "Database: %s to %s (%s)"
                        .formatted(
                            Unit.BYTES.format(before.sizeBytes()),
                            Unit.BYTES.format(after.sizeBytes()),
                            signed(change, Unit.BYTES))));
    alarmsOnlyIn(after, before)
        .orElse(List.of())
        .forEach(alarm -> view.line("ALARM raised: " + alarm));
    alarmsOnlyIn(before, after)
        .orElse(List.of())
        .forEach(alarm -> view.line("Alarm cleared: " + alarm));
    Table<Change> table =
        KeyGroup.identify(changes, query.by(), Change::group)
            .column("objects", Unit.COUNT, row -> signed(row.change().objects(), Unit.COUNT))
            .column("valuesBefore", Unit.BYTES, row -> row.before.valueBytes())
            .column("after", Unit.BYTES, row -> row.after.valueBytes())
            .column("change", Unit.BYTES, row -> signed(row.change().valueBytes(), Unit.BYTES));
    if (history) {
      table =
          table.column(
              "history",
              Unit.BYTES,
              row -> signed(row.change().historyBytes().orElse(0), Unit.BYTES));
    }
    view.gap()
        .rows(table.column("keysWritten", Unit.COUNT, Change::writtenKeys).limit(query.top()));
    if (changes.isEmpty()) {
      view.line("No row changed in size.");
    }
    if (after.written().isEmpty()
        && after.rows().stream().allMatch(row -> row.revision().isEmpty())) {
      view.gap()
          .paragraph(
              "Keys that were rewritten at the same size show only by key, or in a snapshot by"
                  + " resource or namespace.");
    }
  }

  private static String signed(long amount, Unit unit) {
    return (amount > 0 ? "+" : "") + unit.format(amount);
  }
}
