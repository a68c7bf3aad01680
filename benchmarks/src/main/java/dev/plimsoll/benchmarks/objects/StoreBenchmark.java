package dev.plimsoll.benchmarks.objects;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.NodeSummaryOf;
import dev.plimsoll.api.k8s.vpa.ExplanationOf;
import dev.plimsoll.benchmarks.cluster.Generator;
import dev.plimsoll.benchmarks.cluster.MemoryCluster;
import dev.plimsoll.benchmarks.cluster.ProtobufWriter;
import dev.plimsoll.benchmarks.measure.Heap;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.formats.codec.Bytes;
import dev.plimsoll.formats.codec.ProtobufWatch;
import dev.plimsoll.spi.feed.RelationOf;
import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.Projection;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.informers.impl.cache.CacheImpl;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Changes a label of a pod, in a store with the fields that the server uses. Ours and fabric8's
 * informer cache both have indexes by namespace, node, owner and label.
 *
 * <p>The informer keeps 1.4 GB at 30,000 pods, and in a tighter heap would do little but collect.
 * The young generation is small enough that a few seconds see many collections.
 */
@State(Scope.Thread)
@Fork(jvmArgsAppend = {"-Xms3g", "-Xmx3g", "-Xmn256m"})
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 30)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class StoreBenchmark {
  /** Whose store it is. */
  public enum Store {
    PLIMSOLL,
    INFORMER
  }

  /** What an update starts from. */
  public enum Input {
    /** The tree or the object that each one's decoder made beforehand. */
    DECODED,
    /** What each one's watch delivers: JSON to the informer, and protobuf to ours. */
    WATCH
  }

  @Param("3000")
  public int pods;

  @Param public Store store;
  @Param public Input input;

  private Runnable update;
  private Runnable closer = () -> {};

  @Setup
  public void fill() {
    MemoryCluster cluster = MemoryCluster.of(pods);
    update = store == Store.PLIMSOLL ? ours(cluster) : informers(cluster);
    // From here on every pod has the label, so that each update is of the same kind.
    IntStream.range(0, pods).forEach(n -> update.run());
    Heap.live();
  }

  private Runnable ours(MemoryCluster cluster) {
    Plimsoll plimsoll =
        cluster
            .builder()
            .expect(NodeSummaryOf.class)
            .expect(ExplanationOf.class)
            .expect(RelationOf.class)
            .start();
    closer = plimsoll::close;
    Lister lister = plimsoll.listers().lister(Kinds.POD, Projection.of("spec.nodeName"));
    lister.inNamespace(Generator.namespaceOf(0));
    lister.count(Index.NODE, "");
    lister.count(Index.OWNER_UID, "");
    lister.select(Generator.namespaceOf(0), LabelSelector.parse("app=none"));
    ListerSink sink = cluster.sink(Kinds.POD);
    if (input == Input.DECODED) {
      return updates(cluster, json -> cluster.decode(Kinds.POD, json), sink::put);
    }
    ProtobufWatch.Decoder decoder = new ProtobufWatch.Decoder(cluster.fieldsOf(Kinds.POD));
    return updates(
        cluster,
        new ProtobufWriter()::modifiedPod,
        event -> {
          try {
            decoder.read(Bytes.of(event), (type, pod) -> sink.put(pod));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  private Runnable informers(MemoryCluster cluster) {
    CacheImpl<Pod> cache = new CacheImpl<>();
    cache.addIndexFunc("node", pod -> List.of(pod.getSpec().getNodeName()));
    cache.addIndexFunc(
        "owner",
        pod ->
            pod.getMetadata().getOwnerReferences().stream().map(OwnerReference::getUid).toList());
    cache.addIndexFunc("label", StoreBenchmark::labelKeys);
    KubernetesSerialization mapper = new KubernetesSerialization();
    Function<byte[], Pod> decoder = json -> mapper.unmarshal(new String(json, UTF_8), Pod.class);
    return input == Input.DECODED
        ? updates(cluster, decoder, cache::put)
        : updates(cluster, json -> json, json -> cache.put(decoder.apply(json)));
  }

  private static List<String> labelKeys(Pod pod) {
    List<String> keys = new ArrayList<>();
    pod.getMetadata()
        .getLabels()
        .forEach(
            (key, value) -> keys.add(pod.getMetadata().getNamespace() + "/" + key + "=" + value));
    return keys;
  }

  private static <T> Runnable updates(
      MemoryCluster cluster, Function<byte[], T> prepare, Consumer<T> put) {
    Shuffled<Flip<T>> changes = Flip.all(cluster, Kinds.POD, prepare);
    return () -> put.accept(changes.next().next());
  }

  @Benchmark
  public void update() {
    update.run();
  }

  @TearDown
  public void close() {
    closer.run();
  }
}
