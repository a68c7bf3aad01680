package dev.plimsoll.benchmarks.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.benchmarks.cluster.Generator;
import dev.plimsoll.benchmarks.cluster.MemoryCluster;
import dev.plimsoll.benchmarks.measure.Heap;
import dev.plimsoll.formats.KubernetesLayout;
import dev.plimsoll.formats.types.StandardTypes;
import dev.plimsoll.server.PlimsollServer;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.storage.StorageSink;
import dev.plimsoll.storage.StoragePlugin;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/**
 * The server with every part, over a generated cluster that comes through the SPI, since no API
 * server here can hold the largest. Its storage is fed as etcd's would be.
 *
 * <p>It prints its ports, and then obeys lines of input, answering each with a line: {@code weigh}
 * gives the live heap, and {@code roll-out} replaces every pod and ReplicaSet.
 */
final class GeneratedServer {
  private static final int VALUE_BYTES = 6_000;

  private final int pods;
  private final boolean varied;
  private final MemoryCluster cluster;
  private final PlimsollServer server;
  private final StorageSink storage;
  private long revision;
  private int rollouts;

  private GeneratedServer(int pods, boolean varied) {
    this.varied = varied;
    this.pods = pods;
    cluster = varied ? MemoryCluster.varied(pods) : MemoryCluster.of(pods);
    PlimsollServer.Builder builder = PlimsollServer.builder();
    for (PlimsollServer.Port port : PlimsollServer.Port.values()) {
      builder.bind(port, new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    }
    server =
        builder.start(
            cluster
                .builder()
                .plugin(new StoragePlugin())
                .feedStorage(KubernetesLayout.parse("/registry"))
                .set("lister.sync-timeout", "10m"));
    storage = server.plimsoll().storageSink();
  }

  public static void main(String[] args) {
    GeneratedServer running =
        new GeneratedServer(Integer.parseInt(args[0]), Boolean.parseBoolean(args[1]));
    try (PlimsollServer server = running.server) {
      running.cluster.forEach(running::store);
      running.storage.caughtUp(running.revision);
      server.addresses().values().forEach(address -> System.out.println(address.getPort()));
      new BufferedReader(new InputStreamReader(System.in, UTF_8))
          .lines()
          .forEach(
              order -> System.out.println(order.equals("weigh") ? Heap.live() : running.rollOut()));
    }
  }

  /** Returns how many pods it replaced. */
  private long rollOut() {
    Generator old = new Generator(MemoryCluster.to(this::delete), rollouts++);
    Generator alike = new Generator(MemoryCluster.to(this::put), rollouts);
    Generator next = varied ? alike.varied() : alike;
    for (int workload = 0; workload < pods / Generator.REPLICAS; workload++) {
      next.addWorkload(Generator.namespaceOf(workload), workload, Generator.REPLICAS, false);
      old.addWorkload(Generator.namespaceOf(workload), workload, Generator.REPLICAS, false);
      storage.caughtUp(revision);
    }
    return pods;
  }

  private void put(Generator.Draft draft) {
    cluster.put(draft);
    store(draft);
  }

  private void store(Generator.Draft draft) {
    storage.put(keyOf(draft), VALUE_BYTES, ++revision);
  }

  private void delete(Generator.Draft draft) {
    ResourceKind kind = draft.kind().anyVersion();
    if (kind.equals(Kinds.POD) || kind.equals(Kinds.REPLICA_SET)) {
      cluster.sink(kind).delete(draft.namespace(), draft.name());
      storage.delete(keyOf(draft), ++revision);
    }
  }

  private static String keyOf(Generator.Draft draft) {
    return "/registry/"
        + StandardTypes.plural(draft.kind().kind())
        + "/"
        + (draft.namespace().isEmpty() ? "" : draft.namespace() + "/")
        + draft.name();
  }
}
