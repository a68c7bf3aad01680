package dev.plimsoll.core.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.spi.storage.StorageActivity;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TrendTest {
  @Test
  void itRunsFromTheFirstSampleToTheLatestInFewEvenSteps() {
    Trend trend = new Trend();
    for (long second = 0; second < 3_000; second++) {
      trend.add(Instant.ofEpochSecond(second), second);
      List<Long> sizes = trend.points().stream().map(StorageActivity.Size::bytes).toList();
      assertThat(sizes)
          .startsWith(0L)
          .endsWith(second)
          .hasSizeBetween((int) Math.min(second + 1, Trend.MOST_POINTS / 2), Trend.MOST_POINTS);
      assertThat(
              IntStream.range(2, sizes.size())
                  .mapToObj(i -> sizes.get(i - 1) - sizes.get(i - 2))
                  .distinct())
          .hasSizeLessThan(2);
    }
  }
}
