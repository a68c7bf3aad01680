package dev.plimsoll.reports.internal.waste;

import static java.util.stream.Collectors.toSet;

import dev.plimsoll.api.k8s.Waste;
import dev.plimsoll.api.k8s.WasteOf;
import dev.plimsoll.spi.resolver.Resolution;
import dev.plimsoll.spi.resolver.Resolver;
import dev.plimsoll.spi.resolver.ResolverContext;
import dev.plimsoll.spi.storage.KeyPlace;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads the store once for all the built-in rules, and adds what later plugins' rules find. */
public record WasteResolver(ResolverContext context) implements Resolver<WasteOf, List<Waste>> {
  @Override
  public Resolution<List<Waste>> resolve(WasteOf question) {
    Inventory inventory = Inventory.read(context.storage());
    Map<StoredObject, WasteRule> found = new HashMap<>();
    for (WasteRule rule : WasteRule.values()) {
      rule.find(inventory, question.keep())
          .filter(object -> !object.pinned())
          .forEach(object -> found.putIfAbsent(object, rule));
    }
    keepWhatIsStillNeeded(found.keySet(), inventory);

    Map<WasteRule, Map<KeyPlace, List<String>>> names = new EnumMap<>(WasteRule.class);
    found.forEach(
        (object, rule) ->
            names
                .computeIfAbsent(rule, first -> new HashMap<>())
                .computeIfAbsent(object.place(), first -> new ArrayList<>())
                .add(object.name()));
    List<Waste> waste = new ArrayList<>();
    names.forEach(
        (rule, byPlace) ->
            byPlace.forEach((place, some) -> waste.add(Waste.of(rule.reason, place, some))));
    Resolution<List<Waste>> rest = context.next(question);
    rest.answer().ifPresent(waste::addAll);
    return Resolution.of(List.copyOf(waste)).withReasons(inventory.gaps()).withReasonsOf(rest);
  }

  /**
   * Deleting an object deletes its dependents, so one can go only if they all can. A ReplicaSet
   * with any pod stays, and so does whatever makes pods if the pods could not be read.
   */
  private static void keepWhatIsStillNeeded(Set<StoredObject> waste, Inventory inventory) {
    waste.removeIf(
        object ->
            object.is(StoredObject.REPLICA_SETS) && !inventory.dependentsOf(object).isEmpty());
    if (!inventory.wasRead(StoredObject.PODS)) {
      waste.removeIf(
          object -> object.place().resource().matches("replicationcontrollers|.*\\.(apps|batch)"));
    }
    for (boolean changed = true; changed; ) {
      changed =
          waste.removeAll(
              waste.stream()
                  .filter(object -> !waste.containsAll(inventory.dependentsOf(object)))
                  .collect(toSet()));
    }
  }
}
