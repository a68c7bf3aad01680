package dev.plimsoll.storage.internal.usage;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.plimsoll.spi.report.Gauge;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.storage.StorageActivity;
import dev.plimsoll.spi.storage.StorageSummary;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.StoreMember;
import dev.plimsoll.spi.storage.Usage;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The metrics of {@code plimsoll storage}, and the tables that they are read from. */
final class StorageGauges {
  /** The rest are summed under one name. */
  private static final int MOST_NAMESPACES = 200;

  private StorageGauges() {}

  static Report.Builder declare(Report.Builder report) {
    return report
        .gauge(gauge("objects", "Live keys.", "objects", "resource").from("resources"))
        .gauge(
            gauge("key_bytes", "The size of the live keys.", "keyBytes", "resource")
                .from("resources"))
        .gauge(
            gauge("value_bytes", "The size of the live values.", "valueBytes", "resource")
                .from("resources"))
        .gauge(
            gauge("writes_total", "Puts and deletes seen.", "writes", "resource").from("resources"))
        .gauge(
            gauge(
                    "written_bytes_total",
                    "The size of the values seen written.",
                    "writtenBytes",
                    "resource")
                .from("resources"))
        .gauge(
            gauge(
                    "namespace_value_bytes",
                    "The size of the live values.",
                    "valueBytes",
                    "namespace")
                .from("namespaces"))
        .gauge(
            gauge("member_size_bytes", "The size of the member's database.", "size", "member")
                .from("members"))
        .gauge(
            gauge("member_in_use_bytes", "That size less free pages.", "inUse", "member")
                .from("members"))
        .gauge(gauge("alarm", "1 while this alarm is raised.", "raised", "alarm").from("alarms"))
        .gauge(gauge("quota_bytes", "The size that no member may pass.", "quota").from("store"))
        .gauge(
            gauge(
                    "time_to_quota_seconds",
                    "When the quota would be reached, while the store is growing.",
                    "secondsToQuota")
                .from("store"));
  }

  private static Gauge gauge(String name, String help, String column, String... labels) {
    return Gauge.of("plimsoll_storage_" + name, help, column, labels);
  }

  /** Only a server has use for the tables, and a server always samples activity. */
  static Result addTables(
      Result result, StorageSummary summary, Optional<StorageActivity> activity) {
    if (activity.isEmpty()) {
      return result;
    }
    StoreFacts facts = summary.facts();
    Function<String, Optional<StorageActivity.Writes>> written =
        resource -> Optional.ofNullable(activity.get().totalsByResource().get(resource));
    Map<String, StoreMember> members =
        facts.members().stream()
            .collect(toMap(StoreMember::endpoint, member -> member, (first, same) -> first));
    return result
        .withGaugeTable(
            "resources",
            Table.of(List.copyOf(summary.byResource().entrySet()))
                .column("resource", Unit.TEXT, Map.Entry::getKey)
                .column("objects", Unit.COUNT, row -> row.getValue().objects())
                .column("keyBytes", Unit.BYTES, row -> row.getValue().keyBytes())
                .column("valueBytes", Unit.BYTES, row -> row.getValue().valueBytes())
                .column(
                    "writes",
                    Unit.COUNT,
                    row ->
                        written.apply(row.getKey()).map(StorageActivity.Writes::count).orElse(0L))
                .column(
                    "writtenBytes",
                    Unit.BYTES,
                    row ->
                        written.apply(row.getKey()).map(StorageActivity.Writes::bytes).orElse(0L)))
        .withGaugeTable("namespaces", namespaces(summary.byNamespace()))
        .withGaugeTable(
            "members",
            Table.of(List.copyOf(members.values()))
                .column("member", Unit.TEXT, StoreMember::endpoint)
                .column("size", Unit.BYTES, StoreMember::sizeBytes)
                .column("inUse", Unit.BYTES, StoreMember::inUseBytes))
        .withGaugeTable(
            "alarms",
            Table.of(facts.alarms())
                .column("alarm", Unit.TEXT, alarm -> alarm)
                .column("raised", Unit.COUNT, alarm -> 1))
        .withGaugeTable(
            "store",
            Table.of(List.of(activity.get()))
                .column("quota", Unit.BYTES, any -> facts.quotaBytes())
                .column("secondsToQuota", Unit.SECONDS, StorageActivity::secondsToQuota));
  }

  private static Table<?> namespaces(Map<String, Usage> usage) {
    List<Map.Entry<String, Usage>> rows = List.copyOf(usage.entrySet());
    Set<String> largest =
        rows.stream()
            .sorted(comparingLong(row -> -row.getValue().valueBytes()))
            .limit(MOST_NAMESPACES)
            .map(Map.Entry::getKey)
            .collect(toSet());
    return Table.of(rows)
        .column(
            "namespace",
            Unit.TEXT,
            row -> largest.contains(row.getKey()) ? row.getKey() : "(other)")
        .column("valueBytes", Unit.BYTES, row -> row.getValue().valueBytes());
  }
}
