package dev.plimsoll.benchmarks.ledger;

import dev.plimsoll.benchmarks.measure.Heap;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Writes to keys that are known. Times are for one key. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class UpdateBenchmark {
  @Param("10000")
  public int keys;

  @Param public KeyChoice access;
  @Param public Subject subject;

  private Updates updates;

  @Setup
  public void fill() {
    updates = new Updates(subject, keys, access);
    Heap.live(); // As in a server that has run for a while, all that is kept is old.
  }

  @Benchmark
  public void one() {
    updates.writeOne();
  }

  @Benchmark
  @OperationsPerInvocation(Updates.BATCH)
  public void batch() {
    updates.writeBatch();
  }

  @TearDown
  public void close() {
    updates.close();
  }
}
