package dev.plimsoll.storage.internal.page;

import static java.util.Comparator.comparing;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.testkit.FakeStore;
import dev.plimsoll.toolkit.paging.FieldPath;
import dev.plimsoll.toolkit.paging.Page;
import dev.plimsoll.toolkit.paging.Paging;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class KeyListTest {
  private static Arguments arguments(String... pairs) {
    Map<String, List<String>> given = new HashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      given.put("page." + pairs[i], List.of(pairs[i + 1]));
    }
    return Arguments.parse(Paging.DECLARATION, given);
  }

  private static List<Object> column(Page page, String field) {
    return page.rows().stream().map(row -> FieldPath.member(row, field)).toList();
  }

  private static Page keys(Plimsoll plimsoll, String at, int limit, boolean reverse) {
    Arguments arguments = arguments("at", at, "limit", "" + limit, "reverse", "" + reverse);
    return (Page) plimsoll.reports().run(KeyList.REPORT, arguments).fields().asMap().get("rows");
  }

  @Property(tries = 40, seed = "17")
  void walkingEitherWayMeetsEveryKeyOnceWithATrueRemainder(
      @ForAll @Size(min = 1, max = 40) List<@IntRange(max = 3) Integer> sizes,
      @ForAll @IntRange(min = 1, max = 7) int limit,
      @ForAll boolean reverse) {
    FakeStore store = new FakeStore();
    Map<String, Integer> totals = new TreeMap<>();
    for (int size : sizes) {
      String key = "/r/" + totals.size();
      store.put(key, size);
      totals.put(key, key.length() + size);
    }
    List<String> largestFirst =
        totals.keySet().stream().sorted(comparing(key -> -totals.get(key))).toList();
    List<String> expected = reverse ? Lists.reverse(largestFirst) : largestFirst;

    try (Plimsoll plimsoll = Plimsoll.builder().plugin(store).start()) {
      for (boolean forwards : List.of(true, false)) {
        Set<Object> met = new HashSet<>();
        String at = forwards ? "" : "last";
        for (int pages = 0; pages < (sizes.size() + limit - 1) / limit; pages++) {
          Page page = keys(plimsoll, at, limit, reverse);
          int end = (int) page.offset() + page.rows().size();
          assertThat(column(page, "key")).isEqualTo(expected.subList((int) page.offset(), end));
          assertThat(page.total()).isEqualTo(expected.size());
          assertThat(page.weightAfter())
              .isEqualTo(expected.stream().skip(end).mapToLong(totals::get).sum());
          met.addAll(column(page, "key"));
          at = forwards ? page.next() : page.previous();
        }
        assertThat(met).isEqualTo(totals.keySet());
      }
    }
  }

  @Test
  void aPositionThatTheListNoLongerReachesIsItsLastPage() {
    FakeStore store = new FakeStore();
    List.of("/r/a", "/r/b", "/r/c").forEach(key -> store.put(key, 1));
    try (Plimsoll plimsoll = Plimsoll.builder().plugin(store).start()) {
      String next = keys(plimsoll, "", 2, false).next();
      store.delete("/r/c");

      assertThat(column(keys(plimsoll, next, 2, false), "key")).containsExactly("/r/a", "/r/b");
    }
  }
}
