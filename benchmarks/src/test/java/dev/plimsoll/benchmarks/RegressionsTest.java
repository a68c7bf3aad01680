package dev.plimsoll.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.benchmarks.measure.Contestant;
import dev.plimsoll.benchmarks.measure.RowChoice;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Gives the rule seeded times, which drift by a factor of two and have 4% of noise a round. */
class RegressionsTest {
  private static final int TRIALS = 200;

  private static Regressions judge(double factor, int seed) throws Exception {
    Random random = new Random(seed);
    Regressions table = new Regressions(RowChoice.of(List.of()), step -> {});
    table.measure(
        "row",
        () -> {
          double before = 100 + 100 * random.nextDouble();
          double now = before * factor * Math.exp(0.04 * random.nextGaussian());
          return new Contestant.Bout(new Contestant.Cost(now, 8), new Contestant.Cost(before, 8));
        });
    return table;
  }

  @Test
  void aFifthMoreIsCaughtAndEqualBuildsPass() throws Exception {
    for (int seed = 0; seed < TRIALS; seed++) {
      assertThat(judge(1.2, seed).exitStatus()).as("seed %d", seed).isOne();
      assertThat(judge(1, seed).toString()).as("seed %d", seed).contains("undecided");
    }
  }

  @Test
  void aGainIsNamedAndFailsNothing() throws Exception {
    Regressions table = judge(0.7, 1);

    assertThat(table.toString()).contains("faster", "8 : 8 B");
    assertThat(table.exitStatus()).isZero();
  }

  @Test
  void aRowThatOneBuildCannotRunSaysSo() throws Exception {
    Regressions table = new Regressions(RowChoice.of(List.of()), step -> {});
    table.measure(
        "row",
        () -> {
          throw new IOException("no such method");
        });

    assertThat(table.toString()).containsSubsequence("row", "one build failed", "undecided");
    assertThat(table.exitStatus()).isEqualTo(2);
  }
}
