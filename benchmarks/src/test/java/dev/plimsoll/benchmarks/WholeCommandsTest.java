package dev.plimsoll.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.benchmarks.process.EndToEnd;
import dev.plimsoll.testkit.RealServers;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * Runs the end-to-end suite at a toy size. It asserts that every row has figures, not what they
 * are.
 */
class WholeCommandsTest {
  @Test
  @RealServers({"etcd", "etcdctl", "kube-apiserver", "kubectl", "jq", "time"})
  void everyCommandAgreesWithItsPeer() throws Exception {
    Path launcher = Path.of(System.getProperty("plimsoll.launcher"));

    EndToEnd.Results results =
        new EndToEnd(launcher, 1, step -> {}).run(300, 300, Pattern.compile(""));

    assertThat(results.ratios().rows())
        .hasSize(38)
        .allSatisfy(row -> assertThat(row.ratio()).isFinite());
    assertThat(results.chart())
        .containsSubsequence("plimsoll nodes", " s<", " MB<", "fabric8&#39;s informer");
    assertThat(results.spread()).containsPattern("nodes NAME, 300 pods +\\| +1 \\|");
  }
}
