package dev.plimsoll.benchmarks.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.benchmarks.cluster.Generator;
import dev.plimsoll.benchmarks.cluster.MemoryCluster;
import dev.plimsoll.benchmarks.measure.Heap;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Value;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Changes pods whose VPA nobody watches, while that of others is watched. Each batch ends with a
 * change that is watched, and waits for its callback, so the work of every thread is in the time.
 */
@State(Scope.Thread)
@Warmup(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class WatchBenchmark {
  private static final int BATCH = 1_000;

  @Param("100")
  public int workloads;

  @Param("10")
  public int watches;

  private final Semaphore heard = new Semaphore(0);
  private Plimsoll plimsoll;
  private ListerSink sink;
  private Shuffled<Flip<Value>> changes;
  private Generator.Draft last;
  private Value lastDecoded;
  private boolean lastExists = true;

  @Setup
  public void fill() throws InterruptedException {
    MemoryCluster cluster = MemoryCluster.ofShop(workloads, workloads);
    plimsoll = cluster.builder().expect(AutoscalerOf.class).set("watch.resync", "1h").start();
    for (int n = 0; n < watches; n++) {
      ObjectRef pod = ObjectRef.of(Kinds.POD, "shop", Generator.podOf(n, 0));
      plimsoll.watch(new AutoscalerOf(pod), vpa -> heard.release());
    }
    heard.acquire(watches);
    List<Generator.Draft> pods = cluster.drafts(Kinds.POD);
    Function<byte[], Value> decoder = json -> cluster.decode(Kinds.POD, json);
    int step = Math.max(1, workloads / BATCH) * MemoryCluster.SHOP_REPLICAS;
    changes = new Shuffled<>(pods.size() / step, n -> new Flip<>(pods.get(n * step + 1), decoder));
    last = pods.get(0);
    lastDecoded = decoder.apply(MemoryCluster.json(last).getBytes(UTF_8));
    sink = cluster.sink(Kinds.POD);
    Heap.live();
  }

  @Benchmark
  @OperationsPerInvocation(BATCH)
  public void unrelated() throws InterruptedException {
    for (int i = 1; i < BATCH; i++) {
      sink.put(changes.next().next());
    }
    lastExists = !lastExists;
    if (lastExists) {
      sink.put(lastDecoded);
    } else {
      sink.delete(last.namespace(), last.name());
    }
    heard.acquire();
  }

  @TearDown
  public void close() {
    plimsoll.close();
  }
}
