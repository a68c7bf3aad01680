package dev.plimsoll.benchmarks.process;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.plimsoll.benchmarks.cluster.MemoryCluster;
import dev.plimsoll.benchmarks.measure.Contestant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Whole commands on a file of pods that all differ, which need no server. */
public final class FileCommands implements AutoCloseable {
  static final String NODES = "nodes";
  static final String AUDIT = "vpa audit -A --fail-on never";
  static final String DRAIN =
      "capacity --without topology.kubernetes.io/zone=zone-0 --fail-on never";
  static final String PLAN = "plan";
  public static final List<String> ALL = List.of(NODES, AUDIT, DRAIN, PLAN);

  private final Path scratch = Files.createTempDirectory("plimsoll-benchmarks");
  private final Set<Path> warm = new HashSet<>();
  private final int pods;

  public FileCommands(int pods) throws IOException {
    this.pods = pods;
  }

  /** Runs a command of two builds, in an order that a steady drift favours neither in. */
  public Contestant.Bout bout(String command, Path first, Path second)
      throws IOException, InterruptedException {
    double opening = run(first, command).seconds();
    double between = run(second, command).seconds() + run(second, command).seconds();
    double closing = run(first, command).seconds();
    return new Contestant.Bout(
        new Contestant.Cost((opening + closing) / 2 * 1e9, Double.NaN),
        new Contestant.Cost(between / 2 * 1e9, Double.NaN));
  }

  Run run(Path launcher, String command) throws IOException, InterruptedException {
    Path file = scratch.resolve("cluster.json");
    if (!Files.exists(file)) {
      MemoryCluster.varied(pods).writeTo(file);
    }
    Commands commands = new Commands(launcher, scratch, Map.of());
    if (warm.add(launcher)) {
      commands.plimsoll("--version"); // Makes the class-data archive.
    }
    return commands.plimsoll(
        Stream.concat(Stream.of(command.split(" ")), Stream.of("-o", "json", "-f", file.toString()))
            .toArray(String[]::new));
  }

  @Override
  public void close() throws IOException {
    MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
