package dev.plimsoll.storage.internal.waste;

import static java.util.Comparator.comparingLong;

import dev.plimsoll.api.k8s.Waste;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.storage.KeyPlace;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the rules named, divided by the guards into what goes and what stays. No object is counted
 * twice.
 *
 * @param rows in the order in which to delete: the largest first, but no owner before a dependent
 *     that has a command of its own
 */
record WastePlan(List<Row> rows, List<Withheld> withheld) {
  private static final Reason DEPENDENTS =
      new Reason(
          "Dependents",
          "Objects that the garbage collector deletes with their owners, so they need no command",
          "");

  /** Objects of one place that go for one reason. Dependents have no deletions. */
  record Row(Reason reason, KeyPlace place, int objects, long bytes, List<Deletion> deletions) {}

  /** Objects of one place that stay for one reason. */
  record Withheld(String code, String message, KeyPlace place, int objects, long bytes) {}

  private record Heading(Reason reason, KeyPlace place) {}

  static WastePlan of(List<Waste> found, Cleanup cleanup) {
    Map<InventoryItem, Reason> named = new LinkedHashMap<>();
    for (Waste waste : found) {
      for (String name : waste.names()) {
        cleanup
            .inventory()
            .find(waste.place(), name)
            .ifPresent(object -> named.putIfAbsent(object, waste.reason()));
      }
    }
    Map<InventoryItem, Deletion> deletions = new HashMap<>();
    Map<InventoryItem, Reason> going = new LinkedHashMap<>();
    Map<InventoryItem, Reason> staying = new LinkedHashMap<>();
    named.forEach(
        (object, reason) ->
            cleanup
                .obstacleTo(object)
                .ifPresentOrElse(
                    obstacle -> staying.put(object, explain(obstacle, object, cleanup.inventory())),
                    () -> {
                      going.put(object, reason);
                      deletions.put(object, cleanup.deletionOf(object));
                    }));
    for (Deletion deletion : deletions.values()) {
      deletion.dependents().forEach(dependent -> going.putIfAbsent(dependent, DEPENDENTS));
    }
    staying.keySet().removeAll(going.keySet());
    return new WastePlan(rows(going, deletions), withheld(staying));
  }

  private static Reason explain(Obstacle obstacle, InventoryItem object, Inventory inventory) {
    String detail =
        obstacle == Obstacle.DEPENDENTS_UNKNOWN
            ? ", such as " + inventory.blindSpotOf(object).orElseThrow()
            : "";
    return new Reason(obstacle.code, obstacle.message + detail, "");
  }

  private static List<Row> rows(
      Map<InventoryItem, Reason> going, Map<InventoryItem, Deletion> deletions) {
    List<Row> rows = new ArrayList<>();
    grouped(going)
        .forEach(
            (heading, objects) ->
                rows.add(
                    new Row(
                        heading.reason,
                        heading.place,
                        objects.size(),
                        bytesOf(objects),
                        objects.stream()
                            .flatMap(object -> Stream.ofNullable(deletions.get(object)))
                            .toList())));
    IdentityHashMap<Row, Long> turns = new IdentityHashMap<>();
    rows.forEach(row -> turns.put(row, turnOf(row, deletions.keySet())));
    rows.sort(
        Comparator.<Row>comparingLong(row -> turns.getOrDefault(row, 0L))
            .thenComparing(comparingLong(Row::bytes).reversed())
            .thenComparing(row -> row.place.toString()));
    return List.copyOf(rows);
  }

  /** An owner has more dependents than any of its dependents has, so this puts it after them. */
  private static long turnOf(Row row, Set<InventoryItem> commanded) {
    return row.deletions.stream()
        .mapToLong(deletion -> deletion.dependents().stream().filter(commanded::contains).count())
        .max()
        .orElse(0);
  }

  private static List<Withheld> withheld(Map<InventoryItem, Reason> staying) {
    List<Withheld> withheld = new ArrayList<>();
    grouped(staying)
        .forEach(
            (heading, objects) ->
                withheld.add(
                    new Withheld(
                        heading.reason.code(),
                        heading.reason.message(),
                        heading.place,
                        objects.size(),
                        bytesOf(objects))));
    withheld.sort(
        comparingLong(Withheld::bytes).reversed().thenComparing(row -> row.place.toString()));
    return List.copyOf(withheld);
  }

  private static Map<Heading, List<InventoryItem>> grouped(Map<InventoryItem, Reason> reasons) {
    Map<Heading, List<InventoryItem>> groups = new LinkedHashMap<>();
    reasons.forEach(
        (object, reason) ->
            groups
                .computeIfAbsent(new Heading(reason, object.place()), first -> new ArrayList<>())
                .add(object));
    return groups;
  }

  private static long bytesOf(List<InventoryItem> objects) {
    return objects.stream().mapToLong(InventoryItem::bytes).sum();
  }

  long bytes() {
    return rows.stream().mapToLong(Row::bytes).sum();
  }

  long objects() {
    return rows.stream().mapToLong(Row::objects).sum();
  }

  int commands() {
    return rows.stream().mapToInt(row -> row.deletions.size()).sum();
  }
}
