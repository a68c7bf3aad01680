package dev.plimsoll.benchmarks.objects;

import com.google.common.base.Preconditions;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.benchmarks.cluster.Generator;
import dev.plimsoll.benchmarks.cluster.MemoryCluster;
import dev.plimsoll.benchmarks.measure.Heap;
import dev.plimsoll.core.MetadataFeed;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.feed.RelationOf;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * From a change to a Deployment until the subscribers of its 10 nodes have all polled it, in a
 * cluster where every node has a subscriber.
 */
@State(Scope.Thread)
@Warmup(iterations = 8, time = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class FeedBenchmark {

  @Param("3000")
  public int pods;

  private final Queue<Integer> ready = new ConcurrentLinkedQueue<>();
  private final List<MetadataFeed.Subscriber> subscribers = new ArrayList<>();
  private Plimsoll plimsoll;
  private ListerSink sink;
  private Shuffled<Flip<Value>> changes;

  @Setup
  public void fill() {
    MemoryCluster cluster = MemoryCluster.of(pods);
    plimsoll = cluster.builder().expect(RelationOf.class).start();
    IntStream.range(0, Generator.nodesFor(pods))
        .forEach(
            n ->
                subscribers.add(
                    plimsoll
                        .feed()
                        .subscribe(
                            Generator.node(n), Generator.RELATED_KINDS, () -> ready.add(n))));
    take(subscribers.size() * Generator.RELATED_TO_NODE);
    sink = cluster.sink(Kinds.DEPLOYMENT);
    changes = Flip.all(cluster, Kinds.DEPLOYMENT, json -> cluster.decode(Kinds.DEPLOYMENT, json));
    Heap.live();
  }

  @Benchmark
  public void fanOut() {
    sink.put(changes.next().next());
    take(Generator.REPLICAS);
  }

  private void take(int events) {
    for (int left = events; left > 0; ) {
      Integer woken = ready.poll();
      while (woken != null && subscribers.get(woken).poll().isPresent()) {
        left--;
      }
      Preconditions.checkState(!Thread.currentThread().isInterrupted(), "an event never came");
      Thread.onSpinWait();
    }
  }

  @TearDown
  public void close() {
    plimsoll.close();
  }
}
