package dev.plimsoll.storage.internal.waste;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Waste;
import dev.plimsoll.api.k8s.WasteOf;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.ResolverContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the store once for all the built-in rules, and adds what later plugins' rules find. */
public record WasteResolver(ResolverContext context) implements Resolver<WasteOf, List<Waste>> {
  /** What the report that is asking on this thread has read already. */
  private static final ThreadLocal<@Nullable Inventory> LENT = new ThreadLocal<>();

  /**
   * Asks every rule on behalf of a caller that will apply the guards itself, and so is also told of
   * what they withhold.
   */
  static Resolution<List<Waste>> candidates(
      WasteOf question, Inventory inventory, ReportContext context) {
    LENT.set(inventory);
    try {
      return context.require(question);
    } finally {
      LENT.remove();
    }
  }

  @Override
  public Resolution<List<Waste>> resolve(WasteOf question) {
    Inventory lent = LENT.get();
    Inventory inventory = lent != null ? lent : Inventory.read(context.storage());
    List<Waste> waste = new ArrayList<>();
    Set<InventoryItem> named = new HashSet<>();
    for (WasteRule rule : WasteRule.values()) {
      rule.find(inventory, question.keep())
          .filter(named::add)
          .collect(groupingBy(InventoryItem::place, mapping(InventoryItem::name, toSet())))
          .forEach((place, names) -> waste.add(Waste.of(rule.reason, place, names)));
    }
    Resolution<List<Waste>> rest = context.next(question);
    rest.answer().ifPresent(waste::addAll);
    return Resolution.of(lent != null ? List.copyOf(waste) : guarded(waste, inventory))
        .withReasons(inventory.gaps())
        .withReasonsOf(rest);
  }

  private static List<Waste> guarded(List<Waste> waste, Inventory inventory) {
    return WastePlan.of(waste, new Cleanup(inventory, Instant.MAX)).rows().stream()
        .filter(row -> !row.deletions().isEmpty())
        .map(
            row ->
                Waste.of(
                    row.reason(),
                    row.place(),
                    Lists.transform(row.deletions(), deletion -> deletion.object().name())))
        .toList();
  }
}
