package dev.plimsoll.toolkit.paging;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PageTest {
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

  @Test
  void aPositionThatTheListNoLongerReachesIsItsLastPage() {
    assertThat(
            Page.of(List.of("a", "b", "c"), new Paging(arguments("at", "90", "limit", "2"))).rows())
        .isEqualTo(List.of("c"));
  }

  @ParameterizedTest
  @CsvSource({
    "sort name, node-2 node-9 Node-10",
    "sort used, Node-10 node-9 node-2",
    "sort used reverse true, node-9 Node-10 node-2",
    "sort used per room, node-9 Node-10 node-2",
    "filter SHOP/NODE-1, Node-10",
    "filter \u200bnode-9\u00a0, node-9",
    "reverse true, node-2 Node-10 node-9"
  })
  void rowsAreFilteredAndSortedAsAPersonExpectsWithTheUnknownLast(String asked, String names) {
    List<Fields> rows =
        List.of(
            new Fields().put("name", "node-9").put("used", 3).put("room", 4),
            new Fields()
                .put("name", "Node-10")
                .put("namespace", "shop")
                .put("used", 5)
                .put("room", 10),
            new Fields().put("name", "node-2").put("used", null).put("room", 1));

    Page page = Page.of(rows, new Paging(arguments(asked.split(" "))), List.of());

    assertThat(column(page, "name")).isEqualTo(List.of(names.split(" ")));
  }
}
