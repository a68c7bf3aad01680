package dev.plimsoll.benchmarks.ledger;

import dev.plimsoll.benchmarks.measure.Heap;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Reads a resource's average size. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class StatisticsBenchmark {
  @Param("10000")
  public int keys;

  @Param public Subject subject;

  private Sizes sizes;

  @Setup
  public void fill() {
    sizes = subject.holding(keys);
    Heap.live();
  }

  @Benchmark
  public long average() {
    return sizes.averageBytes();
  }

  @TearDown
  public void close() {
    sizes.close();
  }
}
