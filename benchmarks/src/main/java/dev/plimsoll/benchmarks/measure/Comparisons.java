package dev.plimsoll.benchmarks.measure;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.plimsoll.benchmarks.measure.Ratios.Target;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Sets JMH benchmarks against each other, in rounds.
 *
 * <p>A round runs one fork of each case, the two sides of a row one after the other, and every
 * second round runs backwards. So a machine whose speed drifts slows both sides alike. After the
 * first rounds, only the rows whose {@linkplain Samples#error error} is still too wide go on.
 */
public final class Comparisons {
  private static final double WANTED_ERROR = 0.1;
  private static final int LEAST_ROUNDS = 4;

  /** No round beyond the least is begun after this long. */
  private static final Duration PATIENCE = Duration.ofMinutes(11);

  private static final TimeValue ITERATION = TimeValue.milliseconds(250);
  private static final int WARMUP_ITERATIONS = 4;
  private static final int MEASURED_ITERATIONS = 3;

  private record Comparison(
      String what,
      String unit,
      ToDoubleFunction<RunResult> figure,
      Case first,
      Case second,
      Target target,
      Samples samples) {
    void take(Map<Case, RunResult> round) {
      RunResult a = round.get(first);
      RunResult b = round.get(second);
      if (a != null && b != null) {
        samples.add(figure.applyAsDouble(a), figure.applyAsDouble(b));
      }
    }
  }

  private final Options given;
  private final Consumer<String> progress;
  private final List<Comparison> rows = new ArrayList<>();

  /**
   * The options may have patterns that choose rows, and may set iterations and profilers. A number
   * of forks is the number of rounds, whatever the error.
   */
  public Comparisons(Options given, Consumer<String> progress) {
    this.given = given;
    this.progress = progress;
  }

  /** Adds a row that divides the first case's time by the second's. */
  public void time(String what, Case first, Case second, Target target) {
    add(new Comparison(what, "ns", Comparisons::nanos, first, second, target, new Samples()));
  }

  /** Adds a row that divides the bytes that the first case allocates by the second's. */
  public void allocation(String what, Case first, Case second, Target target) {
    add(new Comparison(what, "B", Comparisons::bytes, first, second, target, new Samples()));
  }

  private void add(Comparison row) {
    if (isChosen(row.what, row.first.name(), row.second.name())) {
      rows.add(row);
    }
  }

  /** Returns whether the patterns choose a row that goes by these names. */
  public boolean isChosen(String... names) {
    return (given.getIncludes().isEmpty() || matches(given.getIncludes(), names))
        && !matches(given.getExcludes(), names);
  }

  private static boolean matches(List<String> patterns, String... names) {
    return patterns.stream()
        .anyMatch(pattern -> Stream.of(names).anyMatch(Pattern.compile(pattern).asPredicate()));
  }

  /** Measures the rows that were added and chosen. */
  public Ratios run() throws RunnerException {
    Instant end = Instant.now().plus(PATIENCE);
    int least = Math.max(1, given.getForkCount().orElse(LEAST_ROUNDS));
    List<Comparison> open = rows;
    for (int round = 1; !open.isEmpty(); round++) {
      runRound(round, open);
      if (round >= least) {
        boolean goesOn = !given.getForkCount().hasValue() && Instant.now().isBefore(end);
        open = rows.stream().filter(row -> goesOn && isTooWide(row)).toList();
      }
    }
    Ratios table = new Ratios();
    rows.forEach(row -> table.add(row.what, row.unit, row.samples, row.target));
    return table;
  }

  /** A ratio that the table shows as 0 is only the harness's own noise, and never settles. */
  private static boolean isTooWide(Comparison row) {
    return row.samples.error() >= WANTED_ERROR && !row.samples.isNegligible();
  }

  private void runRound(int round, List<Comparison> open) throws RunnerException {
    List<Case> cases =
        new ArrayList<>(
            open.stream().flatMap(row -> Stream.of(row.first, row.second)).distinct().toList());
    if (round % 2 == 0) {
      Collections.reverse(cases);
    }
    Map<Case, RunResult> results = new HashMap<>();
    for (Case next : cases) {
      RunResult result = new Runner(oneFork(next)).runSingle();
      results.put(next, result);
      progress.accept("Round %d: %s: %,.1f ns".formatted(round, next, nanos(result)));
    }
    rows.forEach(row -> row.take(results));
  }

  private Options oneFork(Case chosen) {
    String name = Pattern.quote(chosen.name()) + "$";
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .parent(given)
            .include(name)
            .exclude("^(?!" + name + ")") // JMH adds the given patterns to ours.
            .mode(Mode.AverageTime)
            .timeUnit(NANOSECONDS)
            .forks(Math.min(1, given.getForkCount().orElse(1)))
            .jvmArgsPrepend("-Xms2g", "-Xmx2g", "-XX:+UseSerialGC", "-XX:+AlwaysPreTouch")
            .addProfiler(GCProfiler.class)
            .verbosity(given.verbosity().orElse(VerboseMode.SILENT))
            .shouldFailOnError(true);
    // A benchmark that takes longer to compile, or to even out its collections, says so itself.
    if (!chosen.benchmark().isAnnotationPresent(Measurement.class)) {
      options
          .measurementIterations(given.getMeasurementIterations().orElse(MEASURED_ITERATIONS))
          .measurementTime(given.getMeasurementTime().orElse(ITERATION));
    }
    if (!chosen.benchmark().isAnnotationPresent(Warmup.class)) {
      options
          .warmupIterations(given.getWarmupIterations().orElse(WARMUP_ITERATIONS))
          .warmupTime(given.getWarmupTime().orElse(ITERATION));
    }
    chosen.parameters().forEach(options::param);
    return options.build();
  }

  private static double nanos(RunResult result) {
    return result.getPrimaryResult().getScore();
  }

  private static double bytes(RunResult result) {
    return requireNonNull(result.getSecondaryResults().get("gc.alloc.rate.norm")).getScore();
  }
}
