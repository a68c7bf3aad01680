package dev.plimsoll.toolkit.paging;

import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some rows of a list, and where they lie in it. A position is empty for the first page.
 *
 * @param offset how many rows come before these
 * @param weight the sum of what is weighed, over the whole list
 * @param weightAfter the same over the rows that come after these
 */
public record Page(
    List<?> rows,
    long offset,
    long total,
    String previous,
    String next,
    String last,
    long weight,
    long weightAfter) {
  private record Match(int index, @Nullable Object value, long weight) {}

  /** Filters, sorts and cuts a list. Its rows may be made on demand, so none is held meanwhile. */
  public static Page of(List<?> all, Paging paging, List<Paging.Condition> conditions) {
    Arguments arguments = paging.arguments();
    if (conditions.isEmpty()
        && Stream.of(Paging.FILTER, Paging.SORT, Paging.WEIGH).noneMatch(arguments::has)) {
      boolean reverse = arguments.get(Paging.REVERSE);
      return cut(
          all.size(),
          place -> all.get(reverse ? all.size() - 1 - place : place),
          place -> 0,
          paging);
    }
    List<Match> matches = matches(all, paging, conditions);
    return cut(
        matches.size(),
        place -> all.get(matches.get(place).index),
        place -> matches.get(place).weight,
        paging);
  }

  /** Cuts a list that is in order. */
  public static Page of(List<?> ordered, Paging paging) {
    return cut(ordered.size(), ordered::get, place -> 0, paging);
  }

  /** A position past the end, since the list shrank, is its last page. */
  private static Page cut(int total, IntFunction<?> row, IntToLongFunction weight, Paging paging) {
    int limit = paging.limit();
    int last = limit == 0 ? 0 : Math.max(0, total - 1) / limit * limit;
    int wanted = offsetOf(paging.arguments().find(Paging.AT).orElse(""));
    int offset = wanted < total ? wanted : last;
    int end = Math.min(total, offset + limit);
    return new Page(
        IntStream.range(offset, end).mapToObj(row).toList(),
        offset,
        total,
        position(offset - limit),
        position(offset + limit),
        position(last),
        IntStream.range(0, total).mapToLong(weight).sum(),
        IntStream.range(end, total).mapToLong(weight).sum());
  }

  private static List<Match> matches(
      List<?> all, Paging paging, List<Paging.Condition> conditions) {
    Arguments arguments = paging.arguments();
    Words filter = paging.filter();
    Optional<FieldPath> sort = arguments.find(Paging.SORT);
    Optional<FieldPath> per = arguments.find(Paging.PER);
    List<String> weighed = arguments.all(Paging.WEIGH);
    List<Match> matches = new ArrayList<>();
    for (int index = 0; index < all.size(); index++) {
      Object row = all.get(index);
      if (meets(row, conditions) && filter.occurInRow(row)) {
        Object value = sort.isEmpty() ? null : sort.get().in(row);
        matches.add(
            new Match(
                index,
                per.isEmpty() ? value : share(value, per.get().in(row)),
                weightOf(row, weighed)));
      }
    }
    boolean reverse = arguments.get(Paging.REVERSE);
    if (sort.isPresent()) {
      return Table.of(matches).sortedBy(Match::value, reverse).rows();
    }
    if (reverse) {
      Collections.reverse(matches);
    }
    return matches;
  }

  private static @Nullable Double share(@Nullable Object part, @Nullable Object whole) {
    if (part instanceof Number some && whole instanceof Number all) {
      return some.doubleValue() == 0 ? 0 : some.doubleValue() / all.doubleValue();
    }
    return null;
  }

  public static boolean meets(Object row, List<Paging.Condition> conditions) {
    return conditions.stream().allMatch(condition -> condition.holdsFor(row));
  }

  private static long weightOf(Object row, List<String> fields) {
    long weight = 0;
    for (String field : fields) {
      weight += FieldPath.member(row, field) instanceof Number amount ? amount.longValue() : 0;
    }
    return weight;
  }

  private static int offsetOf(String position) {
    if (!position.matches("\\d{0,9}")) {
      throw badPosition();
    }
    return position.isEmpty() ? 0 : Integer.parseInt(position);
  }

  public static PlimsollException badPosition() {
    return PlimsollException.invalidArgument("the address names no position in this list");
  }

  private static String position(int offset) {
    return offset <= 0 ? "" : Integer.toString(offset);
  }

  /** Returns its JSON, with some fields left out of each row. */
  public Fields toJson(List<String> omitted) {
    return new Fields()
        .put("rows", rows.stream().map(row -> without(row, omitted)).toList())
        .put("offset", offset)
        .put("total", total)
        .put("previous", previous)
        .put("next", next)
        .put("last", last)
        .put("weight", weight)
        .put("weightAfter", weightAfter);
  }

  private static Object without(Object row, List<String> omitted) {
    if (!(row instanceof Fields fields)) {
      return row;
    }
    Map<String, @Nullable Object> kept = new LinkedHashMap<>(fields.asMap());
    omitted.forEach(kept::remove);
    return kept;
  }
}
