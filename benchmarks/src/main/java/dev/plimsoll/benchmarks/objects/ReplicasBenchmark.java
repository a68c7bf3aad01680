package dev.plimsoll.benchmarks.objects;

import com.google.common.base.Preconditions;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.Replicas;
import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.benchmarks.cluster.Generator;
import dev.plimsoll.benchmarks.cluster.MemoryCluster;
import dev.plimsoll.benchmarks.measure.Heap;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.lister.ObjectRef;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Asks how many replicas a Deployment has. */
@State(Scope.Thread)
@Warmup(iterations = 4, time = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class ReplicasBenchmark {
  @Param("3000")
  public int pods;

  private Plimsoll plimsoll;
  private Shuffled<ReplicasOf> questions;

  @Setup
  public void fill() {
    plimsoll = MemoryCluster.of(pods).builder().start();
    questions =
        new Shuffled<>(
            pods / Generator.REPLICAS,
            n ->
                new ReplicasOf(
                    ObjectRef.of(Kinds.DEPLOYMENT, Generator.namespaceOf(n), Generator.nameOf(n))));
    Preconditions.checkState(replicas().replicas() == Generator.REPLICAS);
    Heap.live();
  }

  @Benchmark
  public Replicas replicas() {
    return plimsoll.resolve(questions.next()).answer().orElseThrow();
  }

  @TearDown
  public void close() {
    plimsoll.close();
  }
}
