package dev.plimsoll.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.benchmarks.measure.Case;
import dev.plimsoll.benchmarks.measure.Ratios;
import dev.plimsoll.benchmarks.measure.RowChoice;
import dev.plimsoll.benchmarks.measure.Samples;
import dev.plimsoll.benchmarks.process.LargestCluster;
import dev.plimsoll.benchmarks.process.PlacementRate;
import dev.plimsoll.testkit.RealServers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.TimeValue;

/**
 * Runs the suites that need no server at a toy size. It asserts that every row has figures, not
 * what they are.
 */
@Tag("slow")
class SmokeTest {
  private static final JmhSuite.Sizes TOY =
      new JmhSuite.Sizes(
          new JmhSuite.Pair(1_000, 20_000), new JmhSuite.Pair(10, 30), new JmhSuite.Pair(300, 600));

  @Test
  void everyJmhBenchmarkRuns() throws RunnerException {
    List<Case> cases = new ArrayList<>(new JmhSuite(TOY, RowChoice.of(List.of())).cases());
    cases.addAll(JmhSuite.ours(TOY).values());
    for (Case one : Set.copyOf(cases)) {
      RunResult result =
          new Runner(
                  one.options(1)
                      .warmupIterations(0)
                      .measurementTime(TimeValue.milliseconds(10))
                      .build())
              .runSingle();
      assertThat(result.getPrimaryResult().getScore()).as("%s", one).isPositive();
    }
  }

  @Test
  void theTwoSidesOfARowTakeTurnsInTheirOwnJvms() throws IOException {
    List<Ratios.Row> rows =
        new JmhSuite(TOY, RowChoice.of(List.of("^Update, 1,000 keys, uniform", "^Heap", "-f", "1")))
            .run(step -> {})
            .rows();

    assertThat(rows).hasSize(5).allSatisfy(row -> assertThat(row.second()).isPositive());
    // The rival makes a string of each key, and ours makes nothing.
    assertThat(rows.get(0).allocation()).matches("[1-9]\\d+ : 0 B");
  }

  @Test
  void aGeneratedServerIsWeighedThroughARollout() throws Exception {
    assertThat(LargestCluster.run(300, /* varied= */ true, step -> {}).rows())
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

    // The logarithms' deviation is 0.05005, and Student's t for three is 4.303.
    assertThat(samples.spread()).isEqualTo("±13.2%, n = 3");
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
