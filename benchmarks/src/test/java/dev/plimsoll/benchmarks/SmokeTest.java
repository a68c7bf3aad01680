package dev.plimsoll.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.benchmarks.measure.Ratios;
import dev.plimsoll.benchmarks.measure.Samples;
import dev.plimsoll.benchmarks.process.LargestCluster;
import dev.plimsoll.benchmarks.process.PlacementRate;
import dev.plimsoll.testkit.RealServers;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/**
 * Runs the suites that need no server at a toy size. It asserts that every row has figures, not
 * what they are.
 */
@Tag("slow")
class SmokeTest {
  @Test
  void everyJmhBenchmarkRunsAndIsInTheTable() throws RunnerException {
    assertThat(runOnce(new OptionsBuilder()).rows())
        .hasSize(30)
        .allSatisfy(row -> assertThat(row.second()).isPositive());
  }

  @Test
  void aPatternThatNamesOneSideOfARowRunsBoth() throws RunnerException {
    assertThat(runOnce(new OptionsBuilder().include("BusyReader").exclude("20,000")).rows())
        .extracting(Ratios.Row::what)
        .containsExactly("Update, 1,000 keys; busy reader : none");
  }

  private static Ratios runOnce(ChainedOptionsBuilder options) throws RunnerException {
    return JmhSuite.run(
        new JmhSuite.Sizes(
            new JmhSuite.Pair(1_000, 20_000),
            new JmhSuite.Pair(10, 30),
            new JmhSuite.Pair(300, 600)),
        options
            .forks(0)
            .warmupIterations(0)
            .measurementIterations(1)
            .measurementTime(TimeValue.milliseconds(10))
            .build(),
        step -> {});
  }

  @Test
  void aGeneratedServerIsWeighedThroughARollout() throws Exception {
    assertThat(LargestCluster.run(300).rows())
        .hasSize(3)
        .allSatisfy(row -> assertThat(row.first()).isPositive());
  }

  @Test
  @RealServers({"etcd", "kube-apiserver", "kube-scheduler"})
  void bothSidesPlaceEveryWaitingPod() throws Exception {
    assertThat(PlacementRate.run(20).rows())
        .singleElement()
        .satisfies(row -> assertThat(row.ratio()).isPositive());
  }

  @Test
  void theErrorIsThatOfTheRatiosAndNotOfADriftInBothSides() {
    Samples samples = new Samples();
    samples.add(19, 10);
    samples.add(40, 20);
    samples.add(84, 40);
    Ratios table = new Ratios();
    table.add("drifting", "ns", samples, Ratios.Target.NONE);

    // The logarithms' deviation is 0.05005, and Student's t for three is 4.303.
    assertThat(table.toString()).containsSubsequence("40 ns", "20 ns", "±13.2%, n = 3");
  }

  @Test
  void aMissedTargetIsMarked() {
    Ratios table = new Ratios();
    table.add("met", "s", 9, 3, Ratios.Target.atLeast(3));
    table.add("short", "s", 8, 3, Ratios.Target.atLeast(3));

    assertThat(table.toString().lines().filter(line -> line.contains("missed")))
        .singleElement()
        .asString()
        .containsSubsequence("short", "8 s", "3 s", "2.67");
  }
}
