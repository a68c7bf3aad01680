package dev.plimsoll.storage.internal.usage;

import com.google.common.collect.Lists;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Column;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.storage.Advice;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StorageActivity;
import dev.plimsoll.spi.storage.StorageActivity.Writes;
import dev.plimsoll.spi.storage.StorageReader;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.StoreMember;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** {@code plimsoll storage}: its declaration and its JSON. */
public final class UsageReport {
  private static final int BUSIEST_KEYS = 10;

  /** A level may spend 15% of its seats on one request, and workload-low has 245 by default. */
  private static final Option<Integer> MAX_SEATS =
      Option.of(
              Setting.count(
                      "max-seats",
                      "The most seats that the lister's priority level gives one request (37).")
                  .withDefault("37"))
          .withLabel("N");

  public static final Report REPORT =
      StorageGauges.declare(Report.named("storage", "Shows what is filling etcd."))
          .reads(Report.Source.STORAGE)
          .is(Report.Trait.ALL_NAMESPACES)
          .options(
              Query.BY,
              Query.RESOURCE,
              Option.NAMESPACE,
              Option.TOP,
              Query.ORDER,
              MAX_SEATS,
              Option.forSetting(
                  "history",
                  "etcd.history",
                  "Measure old revisions too. This takes a snapshot, kept in a nameless temporary"
                      + " file."))
          .failOn(Report.FailOn.NEVER)
          .example("", "The largest resources, through your kubeconfig")
          .example("--by writer --resource cm", "Who wrote the ConfigMaps")
          .example(
              "--snapshot backup.db --by key -n shop", "One namespace's largest keys in a backup")
          .example("--kubeadm --watch", "What is being written now, from a control-plane node")
          .example("--fail-on warning", "Exit 1 on an alarm, or at 80% of the quota")
          .from((arguments, context) -> new UsageReport(arguments, context).result());

  private final Query query;
  private final Optional<StorageActivity> activity;
  private final Breakdown store;
  private final List<Row> busiestKeys;
  private final int maxSeats;

  private UsageReport(Arguments arguments, ReportContext context) {
    StorageReader storage = context.storage();
    activity = storage.activity();
    query = Query.of(arguments, activity.isPresent());
    maxSeats = arguments.get(MAX_SEATS);
    Predicate<KeyPlace> filter = query.filter(storage);
    store = Breakdown.of(storage, query, filter, activity);
    store.gaps().forEach(context::incomplete);
    if (query.order() == SortKey.HISTORY_BYTES
        && store.totals().historyBytes().isEmpty()
        && activity.isEmpty()) {
      throw PlimsollException.invalidArgument(
          "--sort-by historyBytes needs --history or --snapshot");
    }
    busiestKeys =
        activity.stream()
            .flatMap(recent -> recent.byKey().stream())
            .filter(key -> filter.test(key.place()))
            .limit(BUSIEST_KEYS)
            .map(
                key ->
                    Row.of(KeyGroup.ofKey(key.key(), key.place()), Figures.noneLike(store.totals()))
                        .withWrites(key.writes()))
            .toList();
  }

  private Result result() {
    Table<Row> table =
        figures(KeyGroup.identify(store.rows(), query.by(), Row::group)).limit(query.top());
    Result result =
        Result.of(activity.map(recent -> withTime(table, recent)).orElse(table))
            .withFields(json(table))
            .withView(new UsageView(query, store, maxSeats, activity, busiestKeys)::write)
            .withSeverity(
                StoreCheck.severity(store.summary().facts()),
                StoreCheck.unjudged(store.summary().facts()));
    boolean noObjects =
        store.summary().isKubernetes()
            && query.resource().isEmpty()
            && query.namespace().isEmpty()
            && store.totals().objects() > 1
            && store.summary().byPlace().keySet().stream().noneMatch(KeyPlace::isApiObject);
    if (noObjects) {
      result =
          result.withWarning(
              "no key is a Kubernetes object; if kube-apiserver has an --etcd-prefix, give it here"
                  + " too");
    }

    return StorageGauges.addTables(result, store.summary(), activity);
  }

  private Table<Row> figures(Table<Row> identified) {
    Table<Row> table =
        identified
            .column("objects", Unit.COUNT, row -> row.usage().objects())
            .column("keyBytes", Unit.BYTES, row -> row.usage().keyBytes())
            .column("valueBytes", Unit.BYTES, row -> row.usage().valueBytes())
            .column("averageBytes", Unit.BYTES, Row::averageBytes)
            .column("historyBytes", Unit.BYTES, row -> row.usage().historyBytes())
            .column("listSeats", Unit.COUNT, row -> row.listSeats(maxSeats));
    return activity.map(recent -> UsageView.withRates(table, recent, query.by())).orElse(table);
  }

  /** A watch's CSV is one series, in which each line starts with its time. */
  private static Table<Row> withTime(Table<Row> table, StorageActivity activity) {
    Table<Row> timed = Table.of(table.rows()).column("time", Unit.TEXT, row -> activity.time());
    for (Column<Row> column : table.columns()) {
      timed = timed.column(column.field(), column.unit(), column::value).shownAs(column::text);
    }
    return timed;
  }

  private Fields json(Table<Row> table) {
    StoreFacts facts = store.summary().facts();
    Fields json = new Fields();
    Fields totals = Figures.fields(store.totals());
    activity.ifPresent(
        recent -> {
          Writes all = Writes.NONE;
          for (Writes writes : recent.byPlace().values()) {
            all = all.plus(writes);
          }
          json.put("time", recent.time()).put("membersTime", facts.measuredAt());
          totals
              .put("writesPerSecond", recent.perSecond(all.count()))
              .put("writtenBytesPerSecond", recent.perSecond(all.bytes()));
        });
    json.put("revision", store.summary().revision())
        .put(
            "accuracy",
            facts.hasEstimatedSizes() || store.totals().unsizedObjects() > 0
                ? "estimated"
                : "exact")
        .put("quotaBytes", facts.quotaBytes())
        .put("headroomBytes", facts.headroomBytes())
        .put("secondsToQuota", activity.map(StorageActivity::secondsToQuota))
        .put("alarms", isKnown(facts.alarms(), facts) ? facts.alarms() : null)
        .put("members", Lists.transform(facts.members(), member -> member(member, facts)))
        .put("totals", totals)
        .put("by", query.by())
        .put("rows", Lists.transform(table.rows(), row -> row(table, row)))
        .put("truncated", table.isTruncated());
    activity.ifPresent(
        recent -> {
          Table<Row> busiest =
              UsageView.withRates(
                  KeyGroup.identify(busiestKeys, KeyGrouping.KEY, Row::group),
                  recent,
                  KeyGrouping.KEY);
          json.put(
              "busiestKeys",
              Lists.transform(busiestKeys, row -> row.group().withKeyBytes(busiest.fieldsOf(row))));
        });
    return json.put("advice", Lists.transform(store.summary().advice(), UsageReport::advice));
  }

  private Fields row(Table<Row> table, Row row) {
    Fields fields = row.group().withKeyBytes(table.fieldsOf(row));
    return query.by() == KeyGrouping.KEY ? fields.put("revision", row.revision()) : fields;
  }

  /**
   * An alarm that is seen is raised, but seeing none proves nothing unless the source can list
   * them.
   */
  private static boolean isKnown(List<String> alarms, StoreFacts facts) {
    return facts.knowsAlarms() || !alarms.isEmpty();
  }

  private static Fields member(StoreMember member, StoreFacts facts) {
    return new Fields()
        .put("endpoint", member.endpoint())
        .put("leader", member.leader())
        .put("sizeBytes", member.sizeBytes())
        .put("inUseBytes", member.inUseBytes())
        .put("freeBytes", member.freeBytes())
        .put("alarms", isKnown(member.alarms(), facts) ? member.alarms() : null);
  }

  private static Fields advice(Advice advice) {
    return new Fields()
        .put("code", advice.code())
        .put("message", advice.message())
        .put("reclaimableBytes", advice.reclaimableBytes())
        .put("commands", advice.commands());
  }
}
