package dev.plimsoll.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.benchmarks.measure.Ratios;
import dev.plimsoll.benchmarks.page.PageClicks;
import dev.plimsoll.testkit.RealServers;
import java.io.IOException;
import org.junit.jupiter.api.Test;

@RealServers("chromium")
class PageClicksTest {
  @Test
  void everyClickIsAnsweredAndNoListFetchesRowsThatItDoesNotShow() throws IOException {
    Ratios table = new PageClicks(PageClicks.Size.SMALL, 1).run();

    assertThat(table.rows()).hasSize(33).allSatisfy(row -> assertThat(row.first()).isPositive());
    assertThat(table.rows())
        .filteredOn(row -> row.what().contains("fetched : shown"))
        .singleElement()
        .satisfies(row -> assertThat(row.first()).isEqualTo(row.second()));
  }
}
