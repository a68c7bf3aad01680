package dev.plimsoll.benchmarks.process;

import static com.google.common.base.Preconditions.checkArgument;

import dev.plimsoll.benchmarks.cluster.Generator;
import dev.plimsoll.benchmarks.cluster.RealCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A cluster of one size, which is started and filled when it is first needed. */
final class Testbed implements AutoCloseable {
  private final int pods;
  private final Path launcher;
  private final Path scratch;
  private final Consumer<String> progress;
  private @Nullable RealCluster cluster;
  private @Nullable Commands commands;
  private StreamLoad.@Nullable Figures stream;

  Testbed(int pods, Path launcher, Path scratch, Consumer<String> progress) {
    checkArgument(
        pods > 0 && pods % Generator.PODS_IN_NAMESPACE == 0,
        "pods come in multiples of %s",
        Generator.PODS_IN_NAMESPACE);
    this.pods = pods;
    this.launcher = launcher;
    this.scratch = scratch;
    this.progress = progress;
  }

  int pods() {
    return pods;
  }

  RealCluster cluster() {
    if (cluster == null) {
      long start = System.nanoTime();
      progress.accept("filling a cluster with %,d pods".formatted(pods));
      cluster = RealCluster.start();
      cluster.growTo(pods);
      progress.accept("filled in %.0f s".formatted((System.nanoTime() - start) / 1e9));
    }
    return cluster;
  }

  Commands commands() throws Exception {
    if (commands == null) {
      commands = Commands.on(cluster(), launcher, scratch);
      commands.plimsoll("--version"); // Makes the class-data archive.
    }
    return commands;
  }

  String endpoint() {
    return cluster().etcd().endpoint();
  }

  Path snapshot() throws IOException {
    Path file = scratch.resolve("snapshot-" + pods);
    if (!Files.exists(file)) {
      cluster().etcd().etcdctl("snapshot", "save", file.toString());
      progress.accept("the snapshot has %,d MB".formatted(Files.size(file) / 1_000_000));
    }
    return file;
  }

  /** Returns the types that are in etcd, by kubectl's names. */
  List<String> storedTypes() {
    // The first is not stored, and the second is a view of the core group's events.
    return cluster()
        .api()
        .kubectl("api-resources", "--verbs=list", "-o", "name")
        .lines()
        .filter(name -> !Set.of("componentstatuses", "events.events.k8s.io").contains(name))
        .toList();
  }

  /** This changes pods, so it comes after whatever compares sizes. */
  StreamLoad.Figures underSubscribers() throws Exception {
    if (stream == null) {
      progress.accept("serve with subscribers, %,d pods".formatted(pods));
      stream = new StreamLoad(cluster(), commands(), pods).run();
    }
    return stream;
  }

  @Override
  public void close() {
    if (cluster != null) {
      cluster.close();
    }
  }
}
