package dev.plimsoll.benchmarks.objects;

import com.google.common.base.Preconditions;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.benchmarks.cluster.Generator;
import dev.plimsoll.benchmarks.cluster.MemoryCluster;
import dev.plimsoll.benchmarks.measure.Heap;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Finds the VPA of a pod, among VPAs that are all in its namespace. */
@State(Scope.Thread)
@Warmup(iterations = 4, time = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class VpaBenchmark {
  private static final String NAMESPACE = "shop";

  @Param("100")
  public int vpas;

  private Plimsoll plimsoll;
  private Lister pods;
  private LinearScan scan;
  private Shuffled<ObjectRef> subjects;

  @Setup
  public void fill() {
    MemoryCluster cluster =
        new MemoryCluster(
            generator ->
                IntStream.range(0, vpas)
                    .forEach(n -> generator.addWorkload(NAMESPACE, n, 1, true)));
    plimsoll = cluster.builder().expect(AutoscalerOf.class).start();
    pods = plimsoll.listers().lister(Kinds.POD, Projection.NONE);
    scan = new LinearScan(plimsoll.listers());
    subjects = new Shuffled<>(vpas, n -> ObjectRef.of(Kinds.POD, NAMESPACE, Generator.podOf(n, 0)));
    ObjectRef pod = subjects.next();
    Preconditions.checkState(ask(pod).equals(scan(pod)), "the two disagree");
    Heap.live();
  }

  @Benchmark
  public ObjectRef indexed() {
    return ask(subjects.next());
  }

  @Benchmark
  public ObjectRef scanned() {
    return scan(subjects.next());
  }

  private ObjectRef ask(ObjectRef pod) {
    return plimsoll.resolve(new AutoscalerOf(pod)).answer().orElseThrow();
  }

  private ObjectRef scan(ObjectRef pod) {
    return scan.vpaOf(pods.get(pod).orElseThrow().labels());
  }

  @TearDown
  public void close() {
    plimsoll.close();
  }
}
