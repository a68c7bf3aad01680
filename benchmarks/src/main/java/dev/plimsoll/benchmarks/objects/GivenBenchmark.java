package dev.plimsoll.benchmarks.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Preconditions;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.benchmarks.cluster.Generator;
import dev.plimsoll.benchmarks.cluster.MemoryCluster;
import dev.plimsoll.benchmarks.measure.Heap;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.lister.GivenObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.Projection;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Finds the VPA of a pod that the caller has decoded, as a webhook does. */
@State(Scope.Thread)
@Warmup(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class GivenBenchmark {
  @Param("100")
  public int workloads;

  @Param("100")
  public int vpas;

  private Plimsoll plimsoll;
  private LinearScan scan;
  private Shuffled<GivenObject> subjects;

  @Setup
  public void fill() {
    MemoryCluster cluster = MemoryCluster.ofShop(workloads, vpas);
    plimsoll = cluster.builder().expect(AutoscalerOf.class).start();
    plimsoll.listers().lister(Kinds.POD, Projection.NONE).all();
    scan = new LinearScan(plimsoll.listers());
    List<Generator.Draft> pods = cluster.drafts(Kinds.POD);
    // There are as many given pods whatever the number of VPAs, so each is as cold in both cases.
    subjects =
        new Shuffled<>(
            workloads,
            n -> {
              String json = MemoryCluster.json(pods.get(n % vpas * MemoryCluster.SHOP_REPLICAS));
              return GivenObject.readBy(
                  () -> cluster.decode(Kinds.POD, json.getBytes(UTF_8)).json().orElseThrow());
            });
    GivenObject pod = subjects.next();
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

  private ObjectRef ask(GivenObject pod) {
    return plimsoll.given(pod).resolve(new AutoscalerOf(pod.ref())).answer().orElseThrow();
  }

  private ObjectRef scan(GivenObject pod) {
    return scan.vpaOf(pod.json().at("metadata.labels").textMembers());
  }

  @TearDown
  public void close() {
    plimsoll.close();
  }
}
