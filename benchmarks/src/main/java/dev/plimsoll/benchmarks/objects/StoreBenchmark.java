package dev.plimsoll.benchmarks.objects;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.NodeSummaryOf;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.benchmarks.cluster.Generator;
import dev.plimsoll.benchmarks.cluster.MemoryCluster;
import dev.plimsoll.benchmarks.measure.Heap;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.feed.RelationOf;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.Projection;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Changes a label of a pod, in a store with the fields and the indexes that the server uses. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class StoreBenchmark {
  @Param("3000")
  public int pods;

  private Plimsoll plimsoll;
  private ListerSink sink;
  private Shuffled<Flip> changes;

  @Setup
  public void fill() {
    MemoryCluster cluster = MemoryCluster.of(pods);
    plimsoll =
        cluster
            .builder()
            .expect(NodeSummaryOf.class)
            .expect(ExplanationOf.class)
            .expect(RelationOf.class)
            .start();
    Lister lister = plimsoll.listers().lister(Kinds.POD, Projection.NONE);
    lister.count(Index.NODE, "");
    lister.count(Index.OWNER_UID, "");
    lister.select(Generator.namespaceOf(0), LabelSelector.parse("app=none"));
    sink = cluster.sink(Kinds.POD);
    changes =
        new Shuffled<>(
            pods,
            n ->
                new Flip(
                    cluster,
                    Kinds.POD,
                    Generator.podOf(n / Generator.REPLICAS, n % Generator.REPLICAS)));
    Heap.live();
  }

  @Benchmark
  public void update() {
    sink.put(changes.next().next());
  }

  @TearDown
  public void close() {
    plimsoll.close();
  }
}
