package dev.plimsoll.storage.internal.waste;

import static java.util.Comparator.comparingLong;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Waste;
import dev.plimsoll.api.k8s.WasteOf;
import dev.plimsoll.spi.Setting;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import dev.plimsoll.spi.report.Unit;
import dev.plimsoll.spi.report.View;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.storage.KeyPlace;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * {@code plimsoll storage waste}: what the rules found, with its bytes and the commands that remove
 * it.
 */
public final class WasteReport {
  private static final Option<Integer> KEEP =
      Option.of(
              Setting.count(
                      "keep", "How many of each release's or Deployment's newest to keep (3).")
                  .withDefault("3"))
          .withLabel("N");
  private static final Option<Duration> OLDER_THAN =
      Option.of(
              Setting.duration(
                  "older-than", "Only what finished or was superseded that long ago, such as 7d."))
          .withLabel("DURATION");

  private static final int MOST_COMMANDS_SHOWN = 5;
  private static final long LARGE_STORE_BYTES = 8 << 20;
  private static final double LITTLE = 0.1;

  public static final Report REPORT =
      Report.named(
              "storage waste",
              "Finds what could be deleted, and prints the commands. It deletes nothing itself.")
          .reads(Report.Source.STORAGE)
          .is(Report.Trait.ALL_NAMESPACES, Report.Trait.ON_DEMAND, Report.Trait.SCRIPT)
          .options(KEEP, OLDER_THAN, Option.NAMESPACE)
          .example("", "What can go, and what was withheld")
          .example(
              "-n shop --keep 5", "The same in one namespace, keeping five revisions of everything")
          .example("--older-than 7d -o script", "A script that deletes it, to review and run")
          .from(WasteReport::run);

  private WasteReport() {}

  private static Result run(Arguments arguments, ReportContext context) {
    Inventory inventory = Inventory.read(context.storage());
    Resolution<List<Waste>> answer =
        WasteResolver.candidates(new WasteOf(arguments.get(KEEP)), inventory, context);
    Optional<String> namespace = arguments.find(Option.NAMESPACE);
    Instant notAfter =
        arguments.find(OLDER_THAN).map(context.clock().instant()::minus).orElse(Instant.MAX);
    WastePlan plan =
        WastePlan.of(
            answer.answer().orElse(List.of()).stream()
                .filter(waste -> namespace.map(waste.place().namespace()::equals).orElse(true))
                .toList(),
            new Cleanup(inventory, notAfter));
    DeleteCommands commands = new DeleteCommands(context.cluster());
    Table<WastePlan.Row> table = tableOf(plan);
    Table<WastePlan.Withheld> withheld = withheldOf(plan);
    long stored = namespace.isEmpty() ? context.storage().report().totals().valueBytes() : 0;
    return Result.of(table)
        .withFields(
            new Fields()
                .put("reclaimableBytes", plan.bytes())
                .put(
                    "waste",
                    Lists.transform(
                        plan.rows(),
                        row ->
                            table
                                .fieldsOf(row)
                                .put("commands", Lists.transform(row.deletions(), commands::of))))
                .put("withheld", Lists.transform(plan.withheld(), withheld::fieldsOf))
                .put("reasons", answer.reasons()))
        .withScript(
            commands.script(
                plan,
                inventory
                    .find(KeyPlace.of("namespaces", ""), "kube-system")
                    .map(InventoryItem::uid)
                    .filter(uid -> !uid.isEmpty())))
        .withView(
            view -> {
              writeWaste(view, plan, table);
              writeWithheld(view, withheld);
              writeCommands(view, plan, commands);
              view.gap();
              answer.reasons().forEach(view::reason);
              writeElsewhere(view, plan.bytes(), stored);
            });
  }

  private static Table<WastePlan.Row> tableOf(WastePlan plan) {
    return Table.of(
            plan.rows().stream().sorted(comparingLong(WastePlan.Row::bytes).reversed()).toList())
        .column("code", Unit.TEXT, row -> row.reason().code())
        .column("resource", Unit.TEXT, row -> row.place().resource())
        .column("namespace", Unit.TEXT, row -> Fields.unlessEmpty(row.place().namespace()))
        .column("objects", Unit.COUNT, WastePlan.Row::objects)
        .column("reclaimableBytes", Unit.BYTES, WastePlan.Row::bytes)
        .titled("RECLAIMABLE")
        .column("message", Unit.TEXT, row -> row.reason().message())
        .wide()
        .column("fix", Unit.TEXT, row -> row.reason().fix())
        .wide();
  }

  private static Table<WastePlan.Withheld> withheldOf(WastePlan plan) {
    return Table.of(plan.withheld())
        .column("code", Unit.TEXT, WastePlan.Withheld::code)
        .titled("WITHHELD")
        .column("resource", Unit.TEXT, row -> row.place().resource())
        .column("namespace", Unit.TEXT, row -> Fields.unlessEmpty(row.place().namespace()))
        .column("objects", Unit.COUNT, WastePlan.Withheld::objects)
        .column("bytes", Unit.BYTES, WastePlan.Withheld::bytes)
        .column("message", Unit.TEXT, WastePlan.Withheld::message)
        .wide();
  }

  private static void writeWaste(View view, WastePlan plan, Table<WastePlan.Row> table) {
    view.line(
        plan.rows().isEmpty()
            ? "Nothing was found that can go."
            : "%s can go, in %s objects."
                .formatted(Unit.BYTES.format(plan.bytes()), Unit.COUNT.format(plan.objects())));
    view.gap().rows(table).gap();
    table.rows().stream().map(WastePlan.Row::reason).distinct().forEach(view::reason);
  }

  private static void writeWithheld(View view, Table<WastePlan.Withheld> withheld) {
    view.gap().table(withheld).gap();
    withheld.rows().stream()
        .map(row -> new Reason(row.code(), row.message(), ""))
        .distinct()
        .forEach(view::reason);
  }

  private static void writeCommands(View view, WastePlan plan, DeleteCommands commands) {
    if (plan.commands() == 0) {
      return;
    }
    view.gap();
    if (view.isWide() || plan.commands() <= MOST_COMMANDS_SHOWN) {
      plan.rows().forEach(row -> row.deletions().forEach(one -> view.command(commands.of(one))));
    } else {
      view.paragraph(
          "It takes %s commands. -o script prints them as one script, to review and run."
              .formatted(Unit.COUNT.format(plan.commands())));
    }
    view.gap()
        .paragraph(
            "A command is refused if its object has changed since it was read. etcd reuses the"
                + " space after its next compaction. Its file shrinks only when it is"
                + " defragmented.");
  }

  private static void writeElsewhere(View view, long reclaimable, long stored) {
    if (stored >= LARGE_STORE_BYTES && reclaimable < LITTLE * stored) {
      view.gap()
          .paragraph(
              "That is little of the %s that is stored. `storage --by family` shows what fills the rest."
                  .formatted(Unit.BYTES.format(stored)));
    }
  }
}
