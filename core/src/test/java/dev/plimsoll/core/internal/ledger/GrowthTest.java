package dev.plimsoll.core.internal.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.StoreMember;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Test;

class GrowthTest {
  private static final long QUOTA = 10_000_000;

  /** Samples every ten seconds, and returns each estimate. */
  private static List<OptionalLong> watch(
      int seconds, LongUnaryOperator liveAt, LongUnaryOperator historyAt) {
    Growth growth = new Growth();
    List<OptionalLong> estimates = new ArrayList<>();
    for (long second = 0; second <= seconds; second += 10) {
      long live = liveAt.applyAsLong(second);
      long inUse = live + historyAt.applyAsLong(second);
      StoreFacts facts =
          StoreFacts.NONE
              .withQuotaBytes(QUOTA)
              .withMembers(List.of(StoreMember.at("a").withSize(inUse, inUse)));
      estimates.add(
          growth.secondsToQuota(
              Instant.ofEpochSecond(second), Sums.of(1, 0, 0, live, false, 0), facts));
    }
    return estimates;
  }

  private static long last(List<OptionalLong> estimates) {
    return estimates.get(estimates.size() - 1).orElseThrow();
  }

  @Test
  void historyThatCompactionDropsIsNeverGrowth() {
    assertThat(watch(7200, second -> 1_000_000, second -> 20_000 * ((second + 130) % 300)))
        .allMatch(OptionalLong::isEmpty);
  }

  @Test
  void liveGrowthShowsWithinSecondsAndIsNotInflatedByTheSawtooth() {
    assertThat(last(watch(20, second -> 1_000_000 + 1_000 * second, second -> 0)))
        .isEqualTo((QUOTA - 1_020_000) / 1_000);
    assertThat(
            last(
                watch(3600, second -> 1_000_000 + 100 * second, second -> 20_000 * (second % 300))))
        .isEqualTo((QUOTA - 1_360_000) / 100);
  }

  @Test
  void historyThatIsNeverCompactedIsGrowth() {
    assertThat(last(watch(1200, second -> 1_000_000, second -> 1_000 * second)))
        .isEqualTo((QUOTA - 2_200_000) / 1_000);
  }

  @Test
  void aFullStoreHasNoTimeLeftAndAShrinkingOneHasNoFigure() {
    assertThat(last(watch(0, second -> QUOTA, second -> 0))).isZero();
    assertThat(watch(600, second -> 1_000_000 - second, second -> 0))
        .allMatch(OptionalLong::isEmpty);
  }

  @Test
  void aTrickleGivesNoForecastUntilItHasBeenWatchedForLongEnough() {
    List<OptionalLong> estimates = watch(1200, second -> 1_000_000 + 10 * second, second -> 0);
    assertThat(estimates.subList(0, 89)).allMatch(OptionalLong::isEmpty);
    assertThat(last(estimates)).isEqualTo((QUOTA - 1_012_000) / 10);
  }
}
