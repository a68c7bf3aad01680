package dev.plimsoll.benchmarks;

import static dev.plimsoll.benchmarks.measure.Ratios.Target.NONE;
import static dev.plimsoll.benchmarks.measure.Ratios.Target.atLeast;
import static dev.plimsoll.benchmarks.measure.Ratios.Target.atMost;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.stream.Collectors.toSet;

import dev.plimsoll.benchmarks.ledger.Access;
import dev.plimsoll.benchmarks.ledger.Footprint;
import dev.plimsoll.benchmarks.ledger.Subject;
import dev.plimsoll.benchmarks.measure.Ratios;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;

/** Runs the JMH benchmarks, rivals included, and sets their results against each other. */
final class JmhSuite {
  record Pair(int small, int large) {
    List<Integer> both() {
      return List.of(small, large);
    }

    String[] asParameters() {
      return new String[] {String.valueOf(small), String.valueOf(large)};
    }
  }

  record Sizes(Pair keys, Pair vpas, Pair pods) {
    static final Sizes FULL =
        new Sizes(new Pair(10_000, 1_000_000), new Pair(100, 10_000), new Pair(3_000, 30_000));
  }

  private static final String NS = "ns";
  private static final String BYTES = "B";

  private final Collection<RunResult> results;
  private final Ratios table = new Ratios();

  private JmhSuite(Collection<RunResult> results) {
    this.results = results;
  }

  /** The given options may choose benchmarks, forks, iterations and profilers, but not sizes. */
  static Ratios run(Sizes sizes, Options given) throws RunnerException {
    Options options =
        new OptionsBuilder()
            .parent(given)
            .mode(Mode.AverageTime)
            .timeUnit(NANOSECONDS)
            .forks(given.getForkCount().orElse(2))
            .warmupIterations(given.getWarmupIterations().orElse(3))
            .warmupTime(given.getWarmupTime().orElse(TimeValue.seconds(1)))
            .measurementIterations(given.getMeasurementIterations().orElse(3))
            .measurementTime(given.getMeasurementTime().orElse(TimeValue.seconds(1)))
            .jvmArgsPrepend("-Xms2g", "-Xmx2g", "-XX:+UseSerialGC", "-XX:+AlwaysPreTouch")
            .addProfiler(GCProfiler.class)
            .shouldFailOnError(true)
            .param("keys", sizes.keys.asParameters())
            .param("vpas", sizes.vpas.asParameters())
            .param("pods", sizes.pods.asParameters())
            .build();
    JmhSuite suite = new JmhSuite(new Runner(options).run());
    suite.writes(sizes.keys);
    suite.reads(sizes.keys);
    suite.memory(sizes.keys.large);
    suite.objects(sizes.vpas, sizes.pods);
    return suite.table;
  }

  private void writes(Pair keys) {
    for (int count : keys.both()) {
      boolean large = count == keys.large;
      for (Access access : Access.values()) {
        String where = "%,d keys, %s".formatted(count, access.name().toLowerCase(Locale.ROOT));
        versus("Update, " + where, atLeast(large ? 2.5 : 2), "one", count, access);
        versus("Batch of 500, " + where, large ? atLeast(4) : NONE, "batch", count, access);
      }
      versus("Insert and delete, %,d keys".formatted(count), atLeast(1), "replace", count);
    }
    table.add(
        "Allocated by an update; ours : rival",
        BYTES,
        allocated("one", keys.large, Access.UNIFORM, Subject.PLIMSOLL),
        allocated("one", keys.large, Access.UNIFORM, Subject.RIVAL),
        atMost(0.001));
  }

  private void versus(String what, Ratios.Target target, String method, Object... parameters) {
    table.add(
        what + "; rival : ours",
        NS,
        time(method, Stream.concat(Stream.of(parameters), Stream.of(Subject.RIVAL)).toArray()),
        time(method, Stream.concat(Stream.of(parameters), Stream.of(Subject.PLIMSOLL)).toArray()),
        target);
  }

  private void reads(Pair keys) {
    versus("Statistics, %,d keys".formatted(keys.large), NONE, "average", keys.large);
    table.add(
        "Statistics; %,d : %,d keys".formatted(keys.large, keys.small),
        NS,
        time("average", keys.large, Subject.PLIMSOLL),
        time("average", keys.small, Subject.PLIMSOLL),
        atMost(1.2));
    for (int count : keys.both()) {
      table.add(
          "Update, %,d keys; busy reader : none".formatted(count),
          NS,
          time("besideAReader", count, Subject.PLIMSOLL, Access.UNIFORM),
          time("one", count, Subject.PLIMSOLL, Access.UNIFORM),
          atMost(1.2));
    }
  }

  private void memory(int keys) {
    Footprint ours = Footprint.of(Subject.PLIMSOLL, keys);
    String each = "Heap a key, %,d keys; ".formatted(keys);
    table.add(each + "ours : the target", BYTES, ours.filled(), 80, atMost(1));
    table.add(
        each + "rival : ours",
        BYTES,
        Footprint.of(Subject.RIVAL, keys).filled(),
        ours.filled(),
        NONE);
    table.add(each + "after churn : before", BYTES, ours.churned(), ours.filled(), atMost(1.1));
  }

  private void objects(Pair vpas, Pair pods) {
    growth("Pod to VPA", "indexed", vpas, "VPAs", atMost(2));
    for (int count : vpas.both()) {
      table.add(
          "Pod to VPA, %,d VPAs; linear scan : ours".formatted(count),
          NS,
          time("scanned", count),
          time("indexed", count),
          NONE);
    }
    // Ten times the objects would cost ten times as much; cache misses stay well within double.
    growth("Replica look-up", "replicas", pods, "pods", atMost(2));
    growth("Store update", "update", pods, "pods", atMost(2));
    growth("Feed fan-out to 10 nodes", "fanOut", pods, "pods", atMost(2));
  }

  private void growth(String what, String method, Pair sizes, String of, Ratios.Target target) {
    table.add(
        "%s; %,d : %,d %s".formatted(what, sizes.large, sizes.small, of),
        NS,
        time(method, sizes.large),
        time(method, sizes.small),
        target);
  }

  private double time(String method, Object... parameters) {
    return find(method, parameters)
        .map(result -> result.getPrimaryResult().getScore())
        .orElse(Double.NaN);
  }

  private double allocated(String method, Object... parameters) {
    return find(method, parameters)
        .map(result -> result.getSecondaryResults().get("gc.alloc.rate.norm"))
        .map(rate -> rate.getScore())
        .orElse(Double.NaN);
  }

  private Optional<RunResult> find(String method, Object... parameters) {
    Set<String> values = Stream.of(parameters).map(String::valueOf).collect(toSet());
    return results.stream()
        .filter(result -> result.getParams().getBenchmark().endsWith("." + method))
        .filter(
            result ->
                result.getParams().getParamsKeys().stream()
                    .map(result.getParams()::getParam)
                    .allMatch(values::contains))
        .findFirst();
  }
}
