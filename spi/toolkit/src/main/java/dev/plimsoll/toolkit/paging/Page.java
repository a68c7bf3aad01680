package dev.plimsoll.server.internal.page;

import static java.util.Comparator.comparing;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Some rows of a list, and where they lie in it. A position is empty for the first page.
 *
 * @param offset how many rows come before these
 * @param weight the sum of what is weighed, over the whole list
 * @param weightAfter the same over the rows that come after these
 */
record Page(
    List<?> rows,
    long offset,
    long total,
    String previous,
    String next,
    String last,
    long weight,
    long weightAfter) {
  private record Match(int index, SortValue value, long weight) {}

  /** Filters, sorts and cuts a list. Its rows may be made on demand, so none is held meanwhile. */
  static Page of(List<?> all, Paging paging, List<Paging.Condition> conditions) {
    Arguments arguments = paging.arguments();
    boolean looksAtRows =
        !conditions.isEmpty()
            || Stream.of(Paging.FILTER, Paging.SORT, Paging.WEIGH).anyMatch(arguments::has);
    if (!looksAtRows) {
      return of(arguments.get(Paging.REVERSE) ? Lists.reverse(all) : all, paging);
    }
    List<Match> matches = matches(all, paging, conditions);
    Page page = of(Lists.transform(matches, match -> all.get(match.index)), paging);
    int end = (int) page.offset + page.rows.size();
    return new Page(
        page.rows,
        page.offset,
        page.total,
        page.previous,
        page.next,
        page.last,
        weightOf(matches),
        weightOf(matches.subList(end, matches.size())));
  }

  /**
   * Cuts a list that is in order. A position past the end, since the list shrank, is its last page.
   */
  static Page of(List<?> ordered, Paging paging) {
    int limit = paging.limit();
    int total = ordered.size();
    int last = limit == 0 ? 0 : Math.max(0, total - 1) / limit * limit;
    int wanted = offsetOf(paging.arguments().find(Paging.AT).orElse(""));
    int offset = wanted < total ? wanted : last;
    return new Page(
        List.copyOf(ordered.subList(offset, Math.min(total, offset + limit))),
        offset,
        total,
        position(offset - limit),
        position(offset + limit),
        position(last),
        0,
        0);
  }

  private static List<Match> matches(
      List<?> all, Paging paging, List<Paging.Condition> conditions) {
    Arguments arguments = paging.arguments();
    Words filter = paging.filter();
    Function<Object, SortValue> sortValue = sortValue(arguments);
    List<String> weighed = arguments.all(Paging.WEIGH);
    List<Match> matches = new ArrayList<>();
    for (int index = 0; index < all.size(); index++) {
      Object row = all.get(index);
      if (meets(row, conditions) && filter.occurInRow(row)) {
        matches.add(new Match(index, sortValue.apply(row), weightOf(row, weighed)));
      }
    }
    boolean reverse = arguments.get(Paging.REVERSE);
    if (arguments.has(Paging.SORT)) {
      matches.sort(comparing(Match::value, SortValue.order(reverse)));
      return matches;
    }
    return reverse ? Lists.reverse(matches) : matches;
  }

  static boolean meets(Object row, List<Paging.Condition> conditions) {
    return conditions.stream().allMatch(condition -> condition.holdsFor(row));
  }

  private static Function<Object, SortValue> sortValue(Arguments arguments) {
    Optional<FieldPath> sort = arguments.find(Paging.SORT);
    Optional<FieldPath> per = arguments.find(Paging.PER);
    if (sort.isEmpty()) {
      return row -> SortValue.of(null);
    }
    return per.isEmpty()
        ? row -> SortValue.of(sort.get().in(row))
        : row -> SortValue.ofShare(sort.get().in(row), per.get().in(row));
  }

  private static long weightOf(Object row, List<String> fields) {
    long weight = 0;
    for (String field : fields) {
      weight += FieldPath.member(row, field) instanceof Number amount ? amount.longValue() : 0;
    }
    return weight;
  }

  private static long weightOf(List<Match> matches) {
    return matches.stream().mapToLong(Match::weight).sum();
  }

  private static int offsetOf(String position) {
    if (!position.matches("\\d{0,9}")) {
      throw badPosition();
    }
    return position.isEmpty() ? 0 : Integer.parseInt(position);
  }

  static PlimsollException badPosition() {
    return PlimsollException.invalidArgument("the address names no position in this list");
  }

  private static String position(int offset) {
    return offset <= 0 ? "" : Integer.toString(offset);
  }

  /** Returns its JSON, with some fields left out of each row. */
  Fields toJson(List<String> omitted) {
    return new Fields()
        .put("rows", Lists.transform(rows, row -> without(row, omitted)))
        .put("offset", offset)
        .put("total", total)
        .put("previous", previous)
        .put("next", next)
        .put("last", last)
        .put("weight", weight)
        .put("weightAfter", weightAfter);
  }

  private static Object without(Object row, List<String> omitted) {
    return row instanceof Fields fields
        ? Maps.filterKeys(fields.asMap(), name -> !omitted.contains(name))
        : row;
  }
}
