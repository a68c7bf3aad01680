package dev.plimsoll.cli.internal;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.cli.internal.serve.Serving;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.core.Storage;
import dev.plimsoll.reports.internal.cluster.Cluster;
import dev.plimsoll.reports.internal.node.NodeOrder;
import dev.plimsoll.reports.internal.node.NodesResult;
import dev.plimsoll.reports.internal.output.Fields;
import dev.plimsoll.reports.internal.output.Page;
import dev.plimsoll.reports.internal.output.Result;
import dev.plimsoll.reports.internal.storage.Grouping;
import dev.plimsoll.reports.internal.storage.Query;
import dev.plimsoll.reports.internal.storage.StorageResult;
import dev.plimsoll.reports.internal.vpa.AuditResult;
import dev.plimsoll.reports.internal.vpa.ExplainResult;
import dev.plimsoll.reports.internal.workload.OwnersResult;
import dev.plimsoll.reports.internal.workload.ReplicasResult;
import dev.plimsoll.server.PlimsollServer;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code plimsoll demo}. */
@Command(name = "demo", description = "Runs every report on a bundled sample cluster.")
final class DemoCommand extends Subcommand {
  @Option(names = "--serve", description = "Serve the page on the sample, in place of printing.")
  private boolean serve;

  @Option(
      names = "--http-bind-address",
      paramLabel = "ADDRESS",
      description = "With --serve, where (" + Serving.HTTP_ADDRESS + ").")
  private String http = Serving.HTTP_ADDRESS;

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (Sample sample = Sample.unpack()) {
      if (serve) {
        return Serving.untilStopped(
            Serving.bind(PlimsollServer.builder(), PlimsollServer.Port.HTTP, http)
                .start(sample.sources(root().plugins())),
            root().terminal(),
            sample::close);
      }
      try (Plimsoll plimsoll = sample.sources(root().plugins()).start()) {
        printReports(plimsoll);
      }
      return 0;
    }
  }

  private void printReports(Plimsoll plimsoll) {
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
                        StorageResult.of(storage, Query.top(Grouping.NAMESPACE, 5, root().format()))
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
                        "replicas", "replicas -A", ReplicasResult.of(cluster, List.of(), false)),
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
