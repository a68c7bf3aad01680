package dev.plimsoll.reports.internal.waste;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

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
import dev.plimsoll.spi.storage.StorageReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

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

  public static final Report REPORT =
      Report.named(
              "storage waste",
              "Finds what could be deleted, and prints the commands. It deletes nothing itself.")
          .reads(Report.Source.STORAGE)
          .is(Report.Trait.ALL_NAMESPACES, Report.Trait.ON_DEMAND)
          .options(KEEP, Option.NAMESPACE)
          .example("", "What can go, with the commands")
          .example(
              "-n shop --keep 5", "The same in one namespace, keeping five revisions of everything")
          .example(
              "-o jsonpath='{range .waste[*].commands[*]}{@}{\"\\n\"}{end}'",
              "Only the commands, to review and run")
          .from(WasteReport::run);

  private record Item(
      Reason reason, KeyPlace place, int objects, long bytes, List<String> commands) {}

  private WasteReport() {}

  private static Result run(Arguments arguments, ReportContext context) {
    Resolution<List<Waste>> answer = context.require(new WasteOf(arguments.get(KEEP)));
    List<Waste> found =
        answer.answer().orElse(List.of()).stream()
            .filter(
                waste ->
                    arguments
                        .find(Option.NAMESPACE)
                        .map(waste.place().namespace()::equals)
                        .orElse(true))
            .toList();
    Map<KeyPlace, Map<String, Long>> uncounted = valueBytes(found, context.storage());
    DeleteCommands commands = DeleteCommands.aimedBy(arguments, context);
    List<Item> items = new ArrayList<>();
    for (Waste waste : found) {
      Map<String, Long> sizes = uncounted.getOrDefault(waste.place(), new HashMap<>());
      List<String> names = waste.names().stream().filter(sizes::containsKey).toList();
      long bytes = names.stream().mapToLong(name -> requireNonNull(sizes.remove(name))).sum();
      if (!names.isEmpty()) {
        items.add(
            new Item(
                waste.reason(),
                waste.place(),
                names.size(),
                bytes,
                commands.of(waste.place(), names)));
      }
    }
    items.sort(comparingLong(Item::bytes).reversed().thenComparing(item -> item.place.toString()));
    long total = items.stream().mapToLong(Item::bytes).sum();
    Table<Item> table =
        Table.of(items)
            .column("code", Unit.TEXT, item -> item.reason.code())
            .column("resource", Unit.TEXT, item -> item.place.resource())
            .column("namespace", Unit.TEXT, item -> Fields.unlessEmpty(item.place.namespace()))
            .column("objects", Unit.COUNT, Item::objects)
            .column("reclaimableBytes", Unit.BYTES, Item::bytes)
            .titled("RECLAIMABLE")
            .column("message", Unit.TEXT, item -> item.reason.message())
            .wide()
            .column("fix", Unit.TEXT, item -> item.reason.fix())
            .wide();
    return Result.of(table)
        .withFields(
            new Fields()
                .put("reclaimableBytes", total)
                .put(
                    "waste",
                    Lists.transform(
                        items, item -> table.fieldsOf(item).put("commands", item.commands)))
                .put("reasons", answer.reasons()))
        .withView(view -> write(view, table, total, answer.reasons()));
  }

  /** Returns the size of each named object that the store has, by its place and name. */
  private static Map<KeyPlace, Map<String, Long>> valueBytes(
      List<Waste> found, StorageReader storage) {
    Map<KeyPlace, Set<String>> named = new HashMap<>();
    found.forEach(
        waste ->
            named.computeIfAbsent(waste.place(), first -> new HashSet<>()).addAll(waste.names()));
    Map<KeyPlace, Map<String, Long>> sizes = new HashMap<>();
    storage.forEachKey(
        named::containsKey,
        key -> {
          String text = new String(key.key(), UTF_8);
          String name = text.substring(text.lastIndexOf('/') + 1);
          if (key.usage().objects() > 0 && requireNonNull(named.get(key.place())).contains(name)) {
            sizes
                .computeIfAbsent(key.place(), first -> new HashMap<>())
                .put(name, key.usage().valueBytes());
          }
        });
    return sizes;
  }

  private static void write(View view, Table<Item> table, long total, List<Reason> gaps) {
    List<Item> items = table.rows();
    view.line(
        items.isEmpty()
            ? "Nothing was found that can go."
            : "%s can go, in %s objects."
                .formatted(
                    Unit.BYTES.format(total),
                    Unit.COUNT.format(items.stream().mapToLong(Item::objects).sum())));
    view.gap().rows(table);
    items.stream()
        .collect(groupingBy(Item::reason, LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (reason, alike) -> {
              view.gap().reason(reason);
              alike.forEach(item -> item.commands.forEach(view::command));
            });
    view.gap();
    gaps.forEach(view::reason);
    if (!items.isEmpty()) {
      view.gap()
          .paragraph(
              "etcd reuses the space after its next compaction. Its file shrinks only when it is"
                  + " defragmented.");
    }
  }
}
