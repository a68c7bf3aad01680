package dev.plimsoll.benchmarks.measure;

import com.google.common.collect.ImmutableMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** One JMH benchmark, with one value for each of its parameters. */
public record Case(Class<?> benchmark, String method, Map<String, String> parameters) {
  private static final TimeValue TURN = TimeValue.milliseconds(100);
  private static final int USUAL_TURNS = 10;

  public static Case of(Class<?> benchmark, String method) {
    return new Case(benchmark, method, Map.of());
  }

  /** Returns this case with a parameter set, or set anew. */
  public Case with(String parameter, Object value) {
    return new Case(
        benchmark,
        method,
        ImmutableMap.<String, String>builder()
            .putAll(parameters)
            .put(parameter, value.toString())
            .buildKeepingLast());
  }

  /** Returns the name by which JMH knows the benchmark. */
  String name() {
    return benchmark.getName() + "." + method;
  }

  /** A benchmark that needs longer, to even out its collections, says so by its iterations. */
  int turns() {
    Measurement own = benchmark.getAnnotation(Measurement.class);
    return own == null ? USUAL_TURNS : own.iterations();
  }

  List<String> jvmFlags() {
    Fork own = benchmark.getAnnotation(Fork.class);
    return own == null ? List.of() : List.of(own.jvmArgsAppend());
  }

  /** Returns the options that run it in the calling JVM, for so many turns. */
  public ChainedOptionsBuilder options(int turns) {
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(Pattern.quote(name()) + "$")
            .mode(Mode.AverageTime)
            .timeUnit(TimeUnit.NANOSECONDS)
            .forks(0)
            .measurementIterations(turns)
            .measurementTime(TURN)
            .verbosity(VerboseMode.SILENT)
            .shouldFailOnError(true);
    if (!benchmark.isAnnotationPresent(Warmup.class)) {
      options.warmupIterations(4).warmupTime(TimeValue.milliseconds(300));
    }
    parameters.forEach(options::param);
    return options;
  }

  @Override
  public String toString() {
    return benchmark.getSimpleName() + "." + method + " " + parameters;
  }
}
