package dev.plimsoll.benchmarks.measure;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.profile.ProfilerException;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.IterationType;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;

/**
 * The far end of a {@link Contestant}: a JVM that runs one benchmark, and measures only when it is
 * given a turn. It says {@code ready} before each turn, waits for a byte, and afterwards prints the
 * operations, their nanoseconds and the bytes that they allocated.
 */
public final class Turns implements InternalProfiler {
  static final String READY = "ready";

  /** JMH takes {@code System.out} for itself while it runs. */
  private static final PrintStream COORDINATOR = System.out;

  private final GCProfiler allocation = new GCProfiler("");

  public Turns() throws ProfilerException {}

  /** Runs the benchmark whose options come first on standard input. */
  public static void main(String[] args)
      throws IOException, ClassNotFoundException, RunnerException {
    new Runner((Options) new ObjectInputStream(System.in).readObject()).runSingle();
  }

  @Override
  public String getDescription() {
    return "Waits for a turn before each measurement";
  }

  @Override
  public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
    if (iteration.getType() == IterationType.MEASUREMENT) {
      COORDINATOR.println(READY);
      try {
        if (System.in.read() < 0) {
          System.exit(0);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    allocation.beforeIteration(benchmark, iteration);
  }

  @Override
  @SuppressWarnings("rawtypes") // JMH declares it so.
  public Collection<? extends Result> afterIteration(
      BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
    double bytes =
        allocation.afterIteration(benchmark, iteration, result).stream()
            .filter(figure -> figure.getLabel().equals("gc.alloc.rate.norm"))
            .mapToDouble(figure -> figure.getScore())
            .sum();
    if (iteration.getType() == IterationType.MEASUREMENT) {
      long operations = result.getMetadata().getMeasuredOps();
      double nanos = result.getPrimaryResult().getScore();
      COORDINATOR.println(operations + " " + operations * nanos + " " + operations * bytes);
    }
    return List.of();
  }
}
