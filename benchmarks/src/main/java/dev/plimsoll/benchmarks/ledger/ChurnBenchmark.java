package dev.plimsoll.benchmarks.ledger;

import dev.plimsoll.benchmarks.measure.Heap;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One delete and one insert, in a store that stays the same size. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class ChurnBenchmark {
  @Param("10000")
  public int keys;

  @Param public Subject subject;

  private Sizes sizes;
  private Churn churn;

  @Setup
  public void fill() {
    sizes = subject.holding(keys);
    churn = new Churn(keys);
    Heap.live();
  }

  @Benchmark
  public void replace() {
    churn.replaceOne(sizes);
  }

  @TearDown
  public void close() {
    sizes.close();
  }
}
