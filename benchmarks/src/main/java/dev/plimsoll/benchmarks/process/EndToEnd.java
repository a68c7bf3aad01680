package dev.plimsoll.benchmarks.process;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.plimsoll.benchmarks.measure.Ratios.Target.NONE;
import static dev.plimsoll.benchmarks.measure.Ratios.Target.atLeast;
import static dev.plimsoll.benchmarks.measure.Ratios.Target.atMost;
import static dev.plimsoll.benchmarks.process.Figure.once;
import static dev.plimsoll.benchmarks.process.Figure.target;
import static java.util.stream.Collectors.joining;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import dev.plimsoll.benchmarks.measure.Ratios;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Compares whole commands with their peers on a large cluster, and with themselves on a small one.
 * Both clusters run at once, so that the two sides of every row are measured in turn.
 */
public final class EndToEnd {
  private static final String SECONDS = "s";
  private static final String MEGABYTES = "MB";

  /** The ratios, a table of how each command's time was spread, and a chart in SVG. */
  public record Results(Ratios ratios, String spread, String chart) {
    @Override
    public String toString() {
      return ratios + System.lineSeparator() + spread;
    }
  }

  private record Row(String what, String unit, Figure first, Figure second, Ratios.Target target) {}

  private final Path launcher;
  private final int mostRounds;
  private final Consumer<String> progress;

  /** No command runs more often than {@code mostRounds}, and the slow ones less often. */
  public EndToEnd(Path launcher, int mostRounds, Consumer<String> progress) {
    this.launcher = launcher;
    this.mostRounds = mostRounds;
    this.progress = progress;
  }

  /** Measures the rows in whose names the pattern is found. Equal sizes share one cluster. */
  public Results run(int fewPods, int manyPods, Pattern chosen) throws Exception {
    Path scratch = Files.createTempDirectory("plimsoll-benchmarks");
    try (Testbed few = new Testbed(fewPods, launcher, scratch, progress);
        Testbed many = new Testbed(manyPods, launcher, scratch, progress);
        FileCommands files = new FileCommands(manyPods)) {
      Contenders large = new Contenders(many);
      Contenders small = fewPods == manyPods ? large : new Contenders(few);
      List<Row> all =
          Stream.of(
                  storage(large),
                  nodes(large),
                  serve(large),
                  varied(files, manyPods),
                  oneObject(small, large),
                  growth(small, large))
              .flatMap(List::stream)
              .toList();
      List<Row> rows = all.stream().filter(row -> chosen.matcher(row.what).find()).toList();
      checkArgument(
          !rows.isEmpty(),
          "%s matches none of these rows:\n%s",
          chosen,
          all.stream().map(Row::what).collect(joining("\n")));
      return measure(rows, large);
    } finally {
      MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private Results measure(List<Row> rows, Contenders on) throws Exception {
    List<Timed> commands =
        rows.stream()
            .flatMap(row -> Stream.of(row.first, row.second))
            .flatMap(figure -> figure.needs().stream())
            .distinct()
            .toList();
    Timed.interleave(commands, mostRounds, progress);
    Ratios table = new Ratios();
    for (Row row : rows) {
      table.add(
          row.what, row.unit, row.first.value().call(), row.second.value().call(), row.target);
    }
    return new Results(table, Timed.spreadOf(commands), chartOf(on));
  }

  private static String chartOf(Contenders on) {
    PeerChart chart = new PeerChart();
    draw(chart, on.storage, "plimsoll storage, from etcd", on.etcdctlAndJq, "etcdctl and jq");
    draw(
        chart,
        on.storageByApi,
        "plimsoll storage, by kubeconfig",
        on.kubectl,
        "kubectl get of every type");
    draw(
        chart,
        on.storageOfSnapshot,
        "plimsoll storage --snapshot",
        on.snapshotStatus,
        "etcdctl snapshot status");
    draw(chart, on.nodes, "plimsoll nodes", on.informer, "fabric8's informer, until synced");
    draw(chart, on.nodes, "plimsoll nodes", on.rawPods, "kubectl get --raw of all pods");
    draw(chart, on.explainPod, "plimsoll vpa explain pod/X", on.getPod, "kubectl get pod X");
    return chart.toString();
  }

  private static void draw(PeerChart chart, Timed ours, String name, Timed peer, String peersName) {
    if (ours.hasRun() && peer.hasRun()) {
      chart.add(ours.as(name), peer.as(peersName));
    }
  }

  private List<Row> varied(FileCommands files, int pods) {
    Function<String, Timed> timed =
        command ->
            new Timed(
                "%s, a file of %,d varied pods".formatted(command.replaceFirst(" -.*", ""), pods),
                3,
                () -> files.run(launcher, command),
                run -> run.json().get("complete").asBoolean());
    Timed nodes = timed.apply(FileCommands.NODES);
    return List.of(
        times(
            "Varied pods, vpa audit : nodes", timed.apply(FileCommands.AUDIT), nodes, atMost(1.5)),
        times(
            "Varied pods, capacity --without a zone : nodes",
            timed.apply(FileCommands.DRAIN),
            nodes,
            atMost(1.5)),
        times("Varied pods, plan : nodes", timed.apply(FileCommands.PLAN), nodes, atMost(3)));
  }

  private static List<Row> storage(Contenders on) {
    return List.of(
        times("storage; etcdctl and jq : ours", on.etcdctlAndJq, on.storage, atLeast(4.5)),
        sizes("storage, resident; etcdctl and jq : ours", on.etcdctlAndJq, on.storage),
        within256Megabytes("storage", on.storage),
        times(
            "storage --snapshot; ours : etcdctl",
            on.storageOfSnapshot,
            on.snapshotStatus,
            atMost(2.5)),
        times(
            "nodes --snapshot : storage --snapshot",
            on.nodesOfSnapshot,
            on.storageOfSnapshot,
            atMost(2)),
        within256Megabytes("nodes --snapshot", on.nodesOfSnapshot),
        times("storage by API server; kubectl : ours", on.kubectl, on.storageByApi, atLeast(8)),
        within256Megabytes("storage by API server", on.storageByApi));
  }

  private static List<Row> nodes(Contenders on) {
    return List.of(
        times("nodes; informer : ours", on.informer, on.nodes, atLeast(4)),
        times("nodes; ours : kubectl get --raw", on.nodes, on.rawPods, atMost(0.8)),
        times("vpa explain pod/X; ours : kubectl get pod", on.explainPod, on.getPod, atMost(8)),
        sizes("nodes, resident; informer : ours", on.informer, on.nodes),
        new Row(
            "Heap a pod; informer : ours",
            "B",
            once(on::informersHeapOfPod),
            once(on::heapOfPod),
            atLeast(30)),
        times("vpa explain -A : nodes", on.explainAll, on.nodes, atMost(1.5)),
        times("check : nodes", on.check, on.nodes, atMost(1.5)),
        times("serve, until ready : nodes", on.serveUntilReady, on.nodes, atMost(1.5)),
        times("capacity --by zone : nodes", on.capacityByZone, on.nodes, atMost(1.1)),
        times("capacity --by workload : nodes", on.capacityByWorkload, on.nodes, atMost(1.1)),
        new Row(
            "capacity --without a zone : nodes and 5 s",
            SECONDS,
            on.capacityWithoutZone.seconds(),
            on.nodes.seconds().plus(5),
            atMost(1)));
  }

  private static List<Row> serve(Contenders on) {
    return List.of(
        new Row(
            "serve, live heap; ours : the target for 30,000 pods",
            MEGABYTES,
            served(on, StreamLoad.Figures::idleMegabytes),
            target(40),
            atMost(1)),
        delay(on, 50),
        delay(on, 99));
  }

  private static Row delay(Contenders on, int percentile) {
    Quantiles.ScaleAndIndex quantile = Quantiles.percentiles().index(percentile);
    return new Row(
        "Patch to event, p" + percentile + "; stream : fabric8 watch",
        "ms",
        served(on, figures -> quantile.compute(figures.streamMillis())),
        served(on, figures -> quantile.compute(figures.watchMillis())),
        NONE);
  }

  private static List<Row> oneObject(Contenders small, Contenders large) {
    String sizes = sizesOf(small, large);
    return List.of(
        times(
            "One object, vpa explain pod/X" + sizes,
            large.explainPod,
            small.explainPod,
            atMost(1.3)),
        times("One object, nodes NAME" + sizes, large.oneNode, small.oneNode, atMost(1.3)),
        times(
            "One object, owners pod/X" + sizes, large.ownersOfPod, small.ownersOfPod, atMost(1.3)),
        times(
            "One object, replicas deploy/X" + sizes,
            large.replicasOfOne,
            small.replicasOfOne,
            atMost(1.3)));
  }

  private static List<Row> growth(Contenders small, Contenders large) {
    String sizes = sizesOf(small, large);
    return List.of(
        times("Growth, storage" + sizes, large.storage, small.storage, NONE),
        times(
            "Growth, storage --snapshot" + sizes,
            large.storageOfSnapshot,
            small.storageOfSnapshot,
            NONE),
        times("Growth, nodes" + sizes, large.nodes, small.nodes, NONE),
        times("Growth, replicas -A" + sizes, large.replicasOfAll, small.replicasOfAll, NONE),
        times("Growth, vpa explain -A" + sizes, large.explainAll, small.explainAll, NONE),
        times(
            "Growth, serve until ready" + sizes,
            large.serveUntilReady,
            small.serveUntilReady,
            NONE),
        growthOfServe(
            "first snapshots", SECONDS, StreamLoad.Figures::snapshotSeconds, small, large),
        growthOfServe("live heap", MEGABYTES, StreamLoad.Figures::idleMegabytes, small, large),
        growthOfServe(
            "live heap with subscribers",
            MEGABYTES,
            StreamLoad.Figures::busyMegabytes,
            small,
            large));
  }

  private static Row growthOfServe(
      String what,
      String unit,
      ToDoubleFunction<StreamLoad.Figures> figure,
      Contenders small,
      Contenders large) {
    return new Row(
        "Growth, serve's " + what + sizesOf(small, large),
        unit,
        served(large, figure),
        served(small, figure),
        NONE);
  }

  private static Figure served(Contenders on, ToDoubleFunction<StreamLoad.Figures> figure) {
    return once(() -> figure.applyAsDouble(on.bed.underSubscribers()));
  }

  private static String sizesOf(Contenders small, Contenders large) {
    return "; %,d : %,d pods".formatted(large.bed.pods(), small.bed.pods());
  }

  private static Row times(String what, Timed first, Timed second, Ratios.Target target) {
    return new Row(what, SECONDS, first.seconds(), second.seconds(), target);
  }

  private static Row sizes(String what, Timed first, Timed second) {
    return new Row(what, MEGABYTES, first.resident(), second.resident(), NONE);
  }

  private static Row within256Megabytes(String name, Timed command) {
    return new Row(
        name + ", resident; ours : the target",
        MEGABYTES,
        command.resident(),
        target(256),
        atMost(1));
  }
}
