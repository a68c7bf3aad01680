package dev.plimsoll.benchmarks.ledger;

import com.google.common.base.Preconditions;
import dev.plimsoll.benchmarks.measure.Heap;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/**
 * Uniform writes, while another thread asks for the same resource's statistics in a tight loop. The
 * ledger gives that reader at most 50,000 answers a second. The rival is left out: its reader holds
 * the lock for milliseconds.
 */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class BusyReaderBenchmark {
  @Param("10000")
  public int keys;

  private Updates updates;
  private Thread reader;

  @Setup
  public void fill() {
    updates = new Updates(Subject.PLIMSOLL, keys, KeyChoice.UNIFORM);
    Heap.live();
  }

  /** It reads only during this side's turns. */
  @Setup(Level.Iteration)
  public void startReader() {
    Sizes sizes = updates.sizes();
    reader =
        new Thread(
            () -> {
              while (sizes.averageBytes() > 0 && !Thread.interrupted()) {}
            });
    reader.start();
  }

  @Benchmark
  public void besideAReader() {
    updates.writeOne();
  }

  @TearDown(Level.Iteration)
  public void stopReader() throws InterruptedException {
    Preconditions.checkState(reader.isAlive(), "the reader saw no keys");
    reader.interrupt();
    reader.join();
  }

  @TearDown
  public void close() {
    updates.close();
  }
}
