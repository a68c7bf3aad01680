package dev.plimsoll.storage.internal.usage;

import static java.util.stream.Collectors.groupingBy;

import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StorageActivity;
import dev.plimsoll.spi.storage.StorageActivity.Writes;
import dev.plimsoll.spi.storage.StorageReader;
import dev.plimsoll.spi.storage.StorageSummary;
import dev.plimsoll.spi.storage.StoredKey;
import dev.plimsoll.spi.storage.Usage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A store, divided as a query asks.
 *
 * @param totals the whole store, which the rows add up to unless they are filtered or cut
 * @param rows in order, with one more than the query's top if there are more
 */
record Breakdown(StorageSummary summary, Usage totals, List<Row> rows, Collection<Reason> gaps) {
  static Breakdown of(
      StorageReader storage,
      Query query,
      Predicate<KeyPlace> filter,
      Optional<StorageActivity> activity) {
    StorageSummary summary = storage.report(filter);
    int limit = (int) Math.min(query.top() + 1L, Integer.MAX_VALUE);
    if (query.by() == KeyGrouping.KEY) {
      return new Breakdown(
          summary,
          summary.totals(),
          keyRows(storage, query.order(), filter, activity, limit),
          List.of());
    }
    ValueRows values = new ValueRows(storage, summary, filter);
    Collection<Row> rows =
        switch (query.by()) {
          case WRITER -> values.byWriter();
          case OWNER -> values.byOwner(query.namespace());
          case FIELD -> values.byField();
          case FAMILY -> Families.rows(storage, filter);
          case NAMESPACE -> placeRows(summary, KeyPlace::namespace, filter, activity);
          default -> placeRows(summary, KeyPlace::resource, filter, activity);
        };
    // The values were read later than the sizes, so the totals take the rows' word for their part.
    Usage totals = summary.totals();
    for (Usage place : summary.byPlace().values()) {
      totals = Figures.change(place, totals);
    }
    totals = rows.stream().map(Row::usage).reduce(totals, Figures::sum);
    return new Breakdown(
        summary, totals, query.order().first(limit, rows.stream(), query.by()), values.gaps());
  }

  private static List<Row> placeRows(
      StorageSummary summary,
      Function<KeyPlace, String> name,
      Predicate<KeyPlace> filter,
      Optional<StorageActivity> activity) {
    Map<String, List<KeyPlace>> places =
        summary.byPlace().keySet().stream().collect(groupingBy(name));
    Map<String, Writes> written = new HashMap<>();
    activity.ifPresent(
        recent ->
            recent
                .byPlace()
                .forEach(
                    (place, writes) -> {
                      if (filter.test(place)) {
                        written.put(
                            name.apply(place),
                            written.getOrDefault(name.apply(place), Writes.NONE).plus(writes));
                      }
                    }));
    List<Row> rows = new ArrayList<>();
    for (String group : Sets.union(places.keySet(), written.keySet())) {
      List<KeyPlace> within = places.getOrDefault(group, List.of());
      Usage usage =
          within.stream()
              .map(summary.byPlace()::get)
              .reduce(Figures.noneLike(summary.totals()), Figures::sum);
      Row row =
          Row.of(KeyGroup.named(group), usage).withWrites(written.getOrDefault(group, Writes.NONE));
      rows.add(summary.isKubernetes() && isOneList(within) ? row.asOneList() : row);
    }
    return rows;
  }

  private static boolean isOneList(List<KeyPlace> places) {
    return places.stream().allMatch(KeyPlace::isApiObject)
        && places.stream().map(KeyPlace::resource).distinct().count() == 1;
  }

  /**
   * A row is made only as it is written, since there may be one for every key in the store. To sort
   * by a rate, it is enough to add the keys that were written to the largest ones.
   */
  private static List<Row> keyRows(
      StorageReader storage,
      SortKey order,
      Predicate<KeyPlace> filter,
      Optional<StorageActivity> activity,
      int limit) {
    Map<ByteBuffer, Writes> written = new HashMap<>();
    List<StorageActivity.WrittenKey> recent =
        activity.stream()
            .flatMap(interval -> interval.byKey().stream())
            .filter(key -> filter.test(key.place()))
            .toList();
    recent.forEach(key -> written.put(ByteBuffer.wrap(key.key()), key.writes()));
    Function<StoredKey, Row> row =
        key ->
            Row.of(key).withWrites(written.getOrDefault(ByteBuffer.wrap(key.key()), Writes.NONE));
    List<StoredKey> first = storage.keys(filter, order.ofUsage(), limit);
    if (!order.isRate()) {
      return Lists.transform(first, row::apply);
    }
    Stream<StoredKey> busy = recent.stream().flatMap(key -> storage.key(key.key()).stream());
    return order.first(
        limit,
        Stream.concat(
                busy,
                first.stream().filter(key -> !written.containsKey(ByteBuffer.wrap(key.key()))))
            .map(row),
        KeyGrouping.KEY);
  }
}
