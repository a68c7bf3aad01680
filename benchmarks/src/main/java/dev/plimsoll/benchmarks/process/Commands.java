package dev.plimsoll.benchmarks.process;

import dev.plimsoll.benchmarks.cluster.RealCluster;
import dev.plimsoll.testkit.tools.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The processes that are compared, each told of one cluster and of no other. */
final class Commands {
  private static final String SUM_BY_RESOURCE =
      """
      etcdctl get / --prefix --command-timeout=10m -w json | jq '
        reduce .kvs[] as $kv ({};
          .[$kv.key | @base64d | split("/")[2]] |=
            {objects: (.objects + 1), bytes: (.bytes + ($kv.value | length) * 3 / 4)})'
      """;

  /** The members of a list's items are the ones that are indented by twelve spaces. */
  private static final String COUNT_PODS =
      """
      "$1" --cache-dir "$2" get "$3" -A -o json | grep -cxF '            "kind": "Pod",'
      """;

  private final Path launcher;
  private final Path scratch;
  private final Map<String, String> variables;

  /** Takes the variables that name a cluster. */
  Commands(Path launcher, Path scratch, Map<String, String> cluster) {
    this.launcher = launcher;
    this.scratch = scratch;
    variables = new HashMap<>(cluster);
    variables.put("JAVA_HOME", System.getProperty("java.home"));
    variables.put("PLIMSOLL_CDS", "wait");
    variables.put("PLIMSOLL_CDS_DIR", scratch.resolve("cds").toString());
  }

  static Commands on(RealCluster cluster, Path launcher, Path scratch) {
    return new Commands(
        launcher,
        scratch,
        Map.of(
            "PATH",
            Path.of(Programs.require("etcdctl")).getParent()
                + File.pathSeparator
                + System.getenv("PATH"),
            "KUBECONFIG",
            cluster.api().kubeconfig().toString(),
            "ETCDCTL_API",
            "3"));
  }

  Run kubectl(String... arguments) throws IOException, InterruptedException {
    return run(
        List.of(
            Programs.require("kubectl"),
            "--cache-dir",
            scratch.resolve("kubectl-cache").toString()),
        arguments);
  }

  Run plimsoll(String... arguments) throws IOException, InterruptedException {
    return run(List.of(launcher.toString()), arguments);
  }

  /** Starts a command that does not end by itself, with its heap limited. */
  Process start(String heap, String... arguments) throws IOException {
    ProcessBuilder builder =
        Run.isolated(variables, concat(List.of(launcher.toString()), arguments));
    builder.environment().put("JAVA_OPTS", "-Xmx" + heap);
    return builder.start();
  }

  Run etcdctlAndJq(String endpoint) throws IOException, InterruptedException {
    return run(
        List.of("env", "ETCDCTL_ENDPOINTS=" + endpoint, "bash", "-o", "pipefail", "-c"),
        SUM_BY_RESOURCE);
  }

  /** Has kubectl print every object of the types as JSON, and prints how many were pods. */
  Run kubectlGet(List<String> types) throws IOException, InterruptedException {
    return run(
        List.of("bash", "-o", "pipefail", "-c", COUNT_PODS, "bash"),
        Programs.require("kubectl"),
        scratch.resolve("kubectl-cache").toString(),
        String.join(",", types));
  }

  Run snapshotStatus(Path snapshot) throws IOException, InterruptedException {
    return run(List.of("etcdctl", "snapshot", "status", "-w", "json"), snapshot.toString());
  }

  /** Runs a class of this module in a JVM with its default flags. */
  Run java(Class<?> main, String... arguments) throws IOException, InterruptedException {
    return run(
        List.of(tool("java"), "-cp", System.getProperty("java.class.path"), main.getName()),
        arguments);
  }

  /**
   * Returns the bytes that another JVM can reach. The serial collector leaves some dead objects in
   * place, and the histogram counts them, in all but every fourth full collection.
   */
  long liveHeap(Process jvm) throws IOException, InterruptedException {
    long least = Long.MAX_VALUE;
    for (int i = 0; i < 4; i++) {
      String histogram =
          run(List.of(tool("jcmd")), String.valueOf(jvm.pid()), "GC.class_histogram").output();
      String total = histogram.substring(histogram.strip().lastIndexOf(' ')).strip();
      least = Math.min(least, Long.parseLong(total));
    }
    return least;
  }

  private Run run(List<String> program, String... arguments)
      throws IOException, InterruptedException {
    return Run.of(variables, scratch, concat(program, arguments));
  }

  private static List<String> concat(List<String> program, String... arguments) {
    return Stream.concat(program.stream(), Stream.of(arguments)).toList();
  }

  private static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }
}
