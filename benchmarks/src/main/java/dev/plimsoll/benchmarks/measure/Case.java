package dev.plimsoll.benchmarks.measure;

import com.google.common.collect.ImmutableMap;
import java.util.Map;

/** One JMH benchmark, with one value for each of its parameters. */
public record Case(Class<?> benchmark, String method, Map<String, String> parameters) {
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

  @Override
  public String toString() {
    return benchmark.getSimpleName() + "." + method + " " + parameters;
  }
}
