package dev.plimsoll.benchmarks.process;

import static com.google.common.base.Preconditions.checkState;
import static dev.plimsoll.benchmarks.measure.Ratios.Target.NONE;
import static dev.plimsoll.benchmarks.measure.Ratios.Target.atLeast;
import static dev.plimsoll.benchmarks.measure.Ratios.Target.atMost;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import dev.plimsoll.benchmarks.cluster.Generator;
import dev.plimsoll.benchmarks.cluster.RealCluster;
import dev.plimsoll.benchmarks.measure.Ratios;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import java.util.function.Consumer;

/**
 * Grows one cluster through each size, and at each runs our commands and their peers in turn. A
 * time counts only if both found every pod.
 */
public final class EndToEnd {
  private static final String SECONDS = "s";
  private static final String MEGABYTES = "MB";

  private record Pair(Run ours, Run peer) {}

  private record Figure(String what, String unit) {}

  private final Path launcher;
  private final int repeats;
  private final Consumer<String> progress;

  /** The time of a command is the median of its repeats. */
  public EndToEnd(Path launcher, int repeats, Consumer<String> progress) {
    this.launcher = launcher;
    this.repeats = repeats;
    this.progress = progress;
  }

  /** Returns the ratios to the peers at the largest size, then those of the largest to the rest. */
  public Ratios run(List<Integer> sizes) throws Exception {
    if (sizes.stream().anyMatch(pods -> pods <= 0 || pods % Generator.PODS_IN_NAMESPACE != 0)) {
      throw new IllegalArgumentException(
          "pods come in multiples of " + Generator.PODS_IN_NAMESPACE);
    }
    Path scratch = Files.createTempDirectory("plimsoll-benchmarks");
    try (RealCluster cluster = RealCluster.start()) {
      Commands commands = new Commands(launcher, cluster, scratch);
      commands.plimsoll("--version").call(); // Makes the class-data archive.
      NavigableMap<Integer, Size> measured = new TreeMap<>();
      for (int pods : new TreeSet<>(sizes)) {
        progress.accept("filling to " + pods + " pods");
        cluster.growTo(pods);
        Size size = new Size(cluster, commands, pods);
        size.storage(scratch.resolve("snapshot"));
        size.storageThroughApi();
        size.nodes();
        size.capacity();
        size.others();
        measured.put(pods, size);
      }
      Size largest = measured.pollLastEntry().getValue();
      measured.values().forEach(largest::addGrowthFrom);
      return largest.table;
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  /** The measurements at one size. */
  private final class Size {
    private final RealCluster cluster;
    private final Commands commands;
    private final int pods;
    private final Ratios table = new Ratios();
    private final Map<Figure, Double> ours = new LinkedHashMap<>();

    Size(RealCluster cluster, Commands commands, int pods) {
      this.cluster = cluster;
      this.commands = commands;
      this.pods = pods;
    }

    void storage(Path snapshot) throws Exception {
      String endpoint = cluster.etcd().endpoint();
      Pair live =
          race(
              "storage",
              commands.plimsoll("storage", "--endpoints", endpoint, "-o", "json"),
              commands.etcdctlAndJq(endpoint));
      checkState(
          pods(live.ours, "objects") == pods
              && live.peer.json().at("/pods/objects").asInt() == pods);
      // jq takes the padding of base64 for data.
      checkState(
          Math.abs(pods(live.ours, "valueBytes") - live.peer.json().at("/pods/bytes").asDouble())
              <= 2.0 * pods);
      table.add(
          "storage; etcdctl and jq : ours",
          SECONDS,
          live.peer.seconds(),
          live.ours.seconds(),
          atLeast(2.5));
      table.add(
          "storage, resident; etcdctl and jq : ours",
          MEGABYTES,
          live.peer.residentMegabytes(),
          live.ours.residentMegabytes(),
          NONE);
      table.add(
          "storage, resident; ours : the target",
          MEGABYTES,
          live.ours.residentMegabytes(),
          256,
          atMost(1));

      cluster.etcd().etcdctl("snapshot", "save", snapshot.toString());
      Pair file =
          race(
              "storage --snapshot",
              commands.plimsoll("storage", "--snapshot", snapshot.toString(), "-o", "json"),
              commands.snapshotStatus(snapshot));
      checkState(pods(file.ours, "objects") == pods);
      checkState(file.ours.json().get("revision").equals(file.peer.json().get("revision")));
      table.add(
          "storage --snapshot, %,d MB; ours : etcdctl".formatted(Files.size(snapshot) / 1_000_000),
          SECONDS,
          file.ours.seconds(),
          file.peer.seconds(),
          atMost(4));

      Pair nodes =
          race(
              "nodes --snapshot",
              commands.plimsoll("nodes", "--snapshot", snapshot.toString(), "-o", "json"),
              commands.plimsoll("storage", "--snapshot", snapshot.toString(), "-o", "json"));
      checkState(nodes.ours.json().at("/total/podCount").asInt() == pods);
      table.add(
          "nodes --snapshot : storage --snapshot",
          SECONDS,
          nodes.ours.seconds(),
          nodes.peer.seconds(),
          atMost(2));
      table.add(
          "nodes --snapshot, resident; ours : the target",
          MEGABYTES,
          nodes.ours.residentMegabytes(),
          256,
          atMost(1));
    }

    void storageThroughApi() throws Exception {
      // The first is not stored, and the second is a view of the core group's events.
      List<String> types =
          cluster
              .api()
              .kubectl("api-resources", "--verbs=list", "-o", "name")
              .lines()
              .filter(name -> !Set.of("componentstatuses", "events.events.k8s.io").contains(name))
              .toList();
      Pair listed =
          race(
              "storage by API server",
              commands.plimsoll("storage", "--set", "kubernetes.storage=true", "-o", "json"),
              commands.kubectlGet(types));
      checkState(pods(listed.ours, "objects") == pods && listed.peer.json().asInt() == pods);
      table.add(
          "storage by API server; kubectl : ours",
          SECONDS,
          listed.peer.seconds(),
          listed.ours.seconds(),
          atLeast(8));
      table.add(
          "storage by API server, resident; ours : the target",
          MEGABYTES,
          listed.ours.residentMegabytes(),
          256,
          atMost(1));
    }

    void nodes() throws Exception {
      Pair nodes =
          race(
              "nodes", commands.plimsoll("nodes", "-o", "json"), commands.java(InformerPeer.class));
      checkState(nodes.ours.json().at("/total/podCount").asInt() == pods);
      checkState(nodes.peer.json().asInt() == pods);
      table.add(
          "nodes; informer : ours",
          SECONDS,
          nodes.peer.seconds(),
          nodes.ours.seconds(),
          atLeast(3));
      table.add(
          "nodes, resident; informer : ours",
          MEGABYTES,
          nodes.peer.residentMegabytes(),
          nodes.ours.residentMegabytes(),
          NONE);

      progress.accept("weighing pods");
      double kept = printed(HeapProbe.class) - printed(HeapProbe.class, "without-pods");
      table.add(
          "Heap a pod; informer : ours",
          "B",
          printed(InformerPeer.class, "weigh") / pods,
          kept / pods,
          atLeast(30));
    }

    void capacity() throws Exception {
      Callable<Run> nodes = commands.plimsoll("nodes", "-o", "json");
      for (String by : List.of("zone", "workload")) {
        String name = "capacity --by " + by;
        Pair grouped = race(name, commands.plimsoll("capacity", "--by", by, "-o", "json"), nodes);
        checkState(grouped.ours.json().at("/total/podCount").asInt() == pods);
        table.add(
            name + "; ours : nodes",
            SECONDS,
            grouped.ours.seconds(),
            grouped.peer.seconds(),
            atMost(1.1));
        table.add(
            name + ", CPU; ours : nodes",
            SECONDS,
            grouped.ours.cpuSeconds(),
            grouped.peer.cpuSeconds(),
            NONE);
      }

      String name = "capacity --without a zone";
      Pair drained =
          race(
              name,
              commands.plimsoll(
                  "capacity", "--without", "topology.kubernetes.io/zone=zone-0", "-o", "json"),
              nodes);
      long placed =
          drained
              .ours
              .json()
              .get("pods")
              .valueStream()
              .filter(pod -> pod.get("fits").asBoolean(false))
              .count();
      checkState(
          placed
              == (long) drained.ours.json().get("without").size()
                  * pods
                  / Generator.nodesFor(pods));
      table.add(
          name + "; ours : nodes and 5 s",
          SECONDS,
          drained.ours.seconds(),
          drained.peer.seconds() + 5,
          atMost(1));
      table.add(
          name + ", CPU; ours : nodes",
          SECONDS,
          drained.ours.cpuSeconds(),
          drained.peer.cpuSeconds(),
          NONE);
    }

    void others() throws Exception {
      note("replicas -A", commands.plimsoll("replicas", "-A", "-o", "json").call());
      note("vpa explain -A", commands.plimsoll("vpa", "explain", "-A", "-o", "json").call());

      progress.accept("serve");
      StreamLoad.Figures stream = new StreamLoad(cluster, commands, pods).run();
      ours.put(new Figure("serve, until ready", SECONDS), stream.readySeconds());
      ours.put(new Figure("serve, every node's first snapshot", SECONDS), stream.snapshotSeconds());
      ours.put(new Figure("serve, live heap", MEGABYTES), stream.idleHeap() / 1e6);
      ours.put(new Figure("serve, live heap with subscribers", MEGABYTES), stream.busyHeap() / 1e6);
      for (int percentile : List.of(50, 99)) {
        table.add(
            "Patch to event, p" + percentile + "; stream : fabric8 watch",
            "ms",
            Quantiles.percentiles().index(percentile).compute(stream.streamMillis()),
            Quantiles.percentiles().index(percentile).compute(stream.watchMillis()),
            NONE);
      }
    }

    void addGrowthFrom(Size smaller) {
      ours.forEach(
          (figure, value) ->
              table.add(
                  "%s; %,d : %,d pods".formatted(figure.what, pods, smaller.pods),
                  figure.unit,
                  value,
                  requireNonNull(smaller.ours.get(figure)),
                  NONE));
    }

    private Pair race(String name, Callable<Run> plimsoll, Callable<Run> peer) throws Exception {
      List<Run> ourRuns = new ArrayList<>();
      List<Run> peerRuns = new ArrayList<>();
      for (int i = 0; i < repeats; i++) {
        ourRuns.add(plimsoll.call());
        peerRuns.add(peer.call());
        progress.accept(
            "%s: %.2f s, its peer %.2f s"
                .formatted(name, ourRuns.get(i).seconds(), peerRuns.get(i).seconds()));
      }
      note(name, Run.median(ourRuns));
      return new Pair(Run.median(ourRuns), Run.median(peerRuns));
    }

    private void note(String name, Run run) {
      checkState(run.json().get("complete").asBoolean(), "%s gave only a part", name);
      ours.put(new Figure(name, SECONDS), run.seconds());
      ours.put(new Figure(name + ", resident", MEGABYTES), run.residentMegabytes());
    }

    private double printed(Class<?> main, String... arguments) throws Exception {
      return commands.java(main, arguments).call().json().asDouble();
    }
  }

  private static long pods(Run storage, String figure) {
    return storage
        .json()
        .get("rows")
        .valueStream()
        .filter(row -> row.get("resource").asString().equals("pods"))
        .mapToLong(row -> row.get(figure).asLong())
        .sum();
  }
}
