package dev.plimsoll.cli.internal;

import static java.util.Objects.requireNonNull;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.cli.internal.cluster.Cluster;
import dev.plimsoll.cli.internal.node.NodeOrder;
import dev.plimsoll.cli.internal.node.NodesResult;
import dev.plimsoll.cli.internal.output.Fields;
import dev.plimsoll.cli.internal.output.Page;
import dev.plimsoll.cli.internal.output.Result;
import dev.plimsoll.cli.internal.storage.Grouping;
import dev.plimsoll.cli.internal.storage.Query;
import dev.plimsoll.cli.internal.storage.StorageResult;
import dev.plimsoll.cli.internal.vpa.AuditResult;
import dev.plimsoll.cli.internal.vpa.ExplainResult;
import dev.plimsoll.cli.internal.workload.OwnersResult;
import dev.plimsoll.cli.internal.workload.ReplicasResult;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.core.Storage;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import picocli.CommandLine.Command;

/** {@code plimsoll demo}. */
@Command(name = "demo", description = "Runs every report on a bundled sample cluster.")
final class DemoCommand extends Subcommand {
  @Override
  public Integer call() throws IOException {
    Path folder = Files.createTempDirectory("plimsoll-demo");
    Path snapshot = folder.resolve("sample.db");
    Path dump = folder.resolve("sample.json");
    try {
      unpack(snapshot);
      unpack(dump);
      // Not root().builder(): the user's own sources and settings have no part in the sample.
      try (Plimsoll plimsoll =
          Plimsoll.builder()
              .discoverPlugins()
              .set("etcd.snapshot", snapshot.toString())
              .set("etcd.quota-bytes", "24Mi")
              .set("files.paths", dump + "\n")
              .set("usage.source", "declared")
              .start()) {
        Cluster cluster = new Cluster(plimsoll, LabelSelector.EVERYTHING, true);
        KubeObject pod = cluster.lister(Kinds.POD).inNamespace("shop").get(0);
        Storage storage = plimsoll.storage();
        root()
            .print(
                new Tour(
                    List.of(
                        new Stop(
                            "storage",
                            "storage",
                            StorageResult.of(
                                storage, Query.top(Grouping.RESOURCE, 8, root().format()))),
                        new Stop(
                            "storageByNamespace",
                            "storage --by namespace",
                            StorageResult.of(
                                    storage, Query.top(Grouping.NAMESPACE, 5, root().format()))
                                .rowsOnly()),
                        new Stop(
                            "storageByKey",
                            "storage --by key",
                            StorageResult.of(storage, Query.top(Grouping.KEY, 5, root().format()))
                                .rowsOnly()),
                        new Stop(
                            "nodes",
                            "nodes --usage declared",
                            NodesResult.of(cluster, Optional.empty(), NodeOrder.BY_NAME, false)),
                        new Stop(
                            "replicas", "replicas -A", ReplicasResult.ofEverything(cluster, false)),
                        new Stop(
                            "owners",
                            "owners -n shop pod/" + pod.name(),
                            OwnersResult.of(cluster, pod)),
                        new Stop(
                            "vpaExplain",
                            "vpa explain -n shop pod/" + pod.name(),
                            ExplainResult.of(cluster, List.of(pod.ref()))),
                        new Stop("vpaAudit", "vpa audit -A", AuditResult.of(cluster, List.of())))));
      }
      return 0;
    } finally {
      Files.deleteIfExists(snapshot);
      Files.deleteIfExists(dump);
      Files.delete(folder);
    }
  }

  private static void unpack(Path file) throws IOException {
    try (InputStream packed =
        new GZIPInputStream(
            requireNonNull(DemoCommand.class.getResourceAsStream(file.getFileName() + ".gz")))) {
      Files.copy(packed, file);
    }
  }

  private record Stop(String field, String command, Result result) {}

  private record Tour(List<Stop> stops) implements Result {
    @Override
    public List<SourceStatus> sources() {
      return stops.stream().flatMap(stop -> stop.result.sources().stream()).distinct().toList();
    }

    @Override
    public Fields fields() {
      Fields fields = new Fields();
      stops.forEach(stop -> fields.put(stop.field, stop.result.document()));
      return fields;
    }

    /** One CSV has one shape, so it is the first report's. */
    @Override
    public Csv csv() {
      return stops.get(0).result.csv();
    }

    @Override
    public void write(Page page) {
      for (Stop stop : stops) {
        page.gap().line("$ plimsoll " + stop.command).gap();
        stop.result.write(page);
      }
    }
  }
}
