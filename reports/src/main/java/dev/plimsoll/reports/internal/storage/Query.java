package dev.plimsoll.reports.internal.storage;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import dev.plimsoll.core.Storage;
import dev.plimsoll.core.StorageReport;
import dev.plimsoll.core.WriteMeter;
import dev.plimsoll.core.WriteMeter.Writes;
import dev.plimsoll.reports.internal.output.Format;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.Usage;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;

/** Which rows are wanted, and in what order. */
public final class Query {
  final Grouping by;
  final Optional<String> resource;
  final Optional<String> namespace;
  public final SortKey order;
  final int top;

  public Query(
      Grouping by, Optional<String> resource, Optional<String> namespace, SortKey order, int top) {
    this.by = by;
    this.resource = resource;
    this.namespace = namespace;
    this.order = order;
    this.top = top;
  }

  /** Returns the query for the largest rows, which only a table cuts short. */
  public static Query top(Grouping by, int rows, Format format) {
    return new Query(
        by,
        Optional.empty(),
        Optional.empty(),
        SortKey.TOTAL_BYTES,
        format == Format.TABLE ? rows : Integer.MAX_VALUE);
  }

  public Query everyRow() {
    return new Query(by, resource, namespace, order, Integer.MAX_VALUE);
  }

  /** Returns the test of a place, given the resources that there are. */
  Predicate<KeyPlace> filter(Set<String> resources) {
    Predicate<String> named = resource.map(name -> matching(name, resources)).orElse(name -> true);
    return place ->
        named.test(place.resource()) && namespace.map(place.namespace()::equals).orElse(true);
  }

  /** As in kubectl, the group may be left out and the name may be singular. */
  private static Predicate<String> matching(String given, Set<String> resources) {
    if (resources.contains(given)) {
      return given::equals;
    }
    String name = given.toLowerCase(Locale.ROOT);
    Set<String> plurals =
        new HashSet<>(List.of(name, name + "s", name + "es", name.replaceFirst("y$", "ies")));
    return plurals.stream().anyMatch(resources::contains)
        ? plurals::contains
        : resource ->
            plurals.stream().anyMatch(plural -> (resource + ".").startsWith(plural + "."));
  }

  /** Returns the rows, and one more than {@code top} if there are more. */
  List<Row> rows(
      Storage storage,
      StorageReport report,
      Predicate<KeyPlace> filter,
      Optional<WriteMeter.Reading> writes) {
    int limit = (int) Math.min(top + 1L, Integer.MAX_VALUE);
    if (by == Grouping.KEY) {
      return keyRows(storage, filter, writes, limit);
    }
    Function<KeyPlace, String> name =
        by == Grouping.RESOURCE ? KeyPlace::resource : KeyPlace::namespace;
    Map<String, Usage> usage =
        new HashMap<>(by == Grouping.RESOURCE ? report.byResource() : report.byNamespace());
    Map<String, Writes> written = new HashMap<>();
    writes
        .map(WriteMeter.Reading::byPlace)
        .orElse(Map.of())
        .forEach(
            (place, amount) -> {
              if (filter.test(place)) {
                written.merge(name.apply(place), amount, Writes::plus);
                usage.putIfAbsent(name.apply(place), Figures.noneLike(report.totals()));
              }
            });
    Map<String, List<KeyPlace>> places =
        report.byPlace().keySet().stream().collect(groupingBy(name));
    return usage.entrySet().stream()
        .map(
            entry ->
                new Row(
                    entry.getKey(),
                    Optional.empty(),
                    Optional.empty(),
                    entry.getValue(),
                    isOneList(places.getOrDefault(entry.getKey(), List.of())),
                    written.getOrDefault(entry.getKey(), Writes.NONE)))
        .sorted(order.ofRows())
        .limit(limit)
        .toList();
  }

  private static boolean isOneList(List<KeyPlace> places) {
    return places.stream().allMatch(KeyPlace::isApiObject)
        && places.stream().map(KeyPlace::resource).distinct().count() == 1;
  }

  /** A row is made only as it is written, since there may be one for every key in the store. */
  private List<Row> keyRows(
      Storage storage, Predicate<KeyPlace> filter, Optional<WriteMeter.Reading> writes, int limit) {
    Map<ByteBuffer, Writes> written =
        writes.map(WriteMeter.Reading::byKey).orElse(List.of()).stream()
            .collect(toMap(key -> ByteBuffer.wrap(key.key()), WriteMeter.KeyWrites::writes));
    List<Row> rows =
        Lists.transform(
            storage.keys(filter, order.ofUsage(), order.isRate() ? Integer.MAX_VALUE : limit),
            key ->
                Row.ofKey(
                    key.key(),
                    key.place(),
                    key.usage(),
                    written.getOrDefault(ByteBuffer.wrap(key.key()), Writes.NONE)));
    return order.isRate() ? rows.stream().collect(Comparators.least(limit, order.ofRows())) : rows;
  }
}
