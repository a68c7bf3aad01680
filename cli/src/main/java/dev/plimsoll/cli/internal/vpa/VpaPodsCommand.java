package dev.plimsoll.cli.internal.vpa;

import dev.plimsoll.api.k8s.ReplicasOf;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.api.k8s.vpa.PodsOfAutoscaler;
import dev.plimsoll.cli.internal.cluster.ClusterCommand;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.reports.internal.cluster.Cluster;
import dev.plimsoll.reports.internal.cluster.Shapes;
import dev.plimsoll.reports.internal.output.Fields;
import dev.plimsoll.reports.internal.output.Page;
import dev.plimsoll.reports.internal.output.Result;
import dev.plimsoll.reports.internal.output.Table;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code plimsoll vpa pods}. */
@Command(name = "pods", description = "Lists the pods that a VPA controls.")
final class VpaPodsCommand extends ClusterCommand {
  @Parameters(
      paramLabel = "NAME",
      description = "The VPA; vpa/NAME or kvpa/NAME if both kinds have that name.")
  private String name = "";

  @Override
  protected Plimsoll.Builder prepare(Plimsoll.Builder builder) {
    return builder.expect(PodsOfAutoscaler.class).expect(ReplicasOf.class);
  }

  @Override
  protected int run(Cluster cluster) {
    ObjectRef vpa = find(cluster).ref();
    Resolution<List<ObjectRef>> pods =
        Cluster.requireLooked(cluster.plimsoll().resolve(new PodsOfAutoscaler(vpa)));
    Optional<Resolution<Boolean>> legal =
        Optional.of(vpa)
            .filter(ref -> ref.kind().equals(Katalyst.VPA.kind()))
            .map(ref -> cluster.plimsoll().resolve(new Katalyst.IsLegal(ref)));
    List<Reason> reasons =
        pods.withReasons(legal.map(Resolution::reasons).orElse(List.of())).reasons().stream()
            .distinct()
            .toList();
    root()
        .print(
            new Listing(
                vpa,
                pods.answer().orElse(List.of()),
                legal.flatMap(Resolution::answer),
                reasons,
                cluster.sources(reasons.stream().filter(Reason::isFailure).toList())));
    return 0;
  }

  private KubeObject find(Cluster cluster) {
    if (name.contains("/")) {
      KubeObject object = cluster.find(name);
      if (!object.ref().kind().endsWith("VerticalPodAutoscaler")) {
        throw misuse(object.ref() + " is not a VPA; for a workload, use `vpa explain`");
      }
      return object;
    }
    return cluster.find(
        Stream.of(AutoscalerOf.VPA, Katalyst.VPA)
            .filter(
                kind ->
                    cluster.lister(kind).all().stream().anyMatch(vpa -> vpa.name().equals(name)))
            .findFirst()
            .orElse(AutoscalerOf.VPA),
        name);
  }

  private record Listing(
      ObjectRef vpa,
      List<ObjectRef> pods,
      Optional<Boolean> legal,
      List<Reason> reasons,
      List<SourceStatus> sources)
      implements Result {
    @Override
    public Fields fields() {
      return new Fields()
          .put("autoscaler", Shapes.of(vpa))
          .put("pods", Shapes.references(pods))
          .put("legal", legal)
          .put("reasons", Shapes.reasons(reasons));
    }

    @Override
    public Csv csv() {
      return new Csv(Shapes.REFERENCE, Shapes.references(pods));
    }

    @Override
    public void write(Page page) {
      page.line(vpa + " has " + pods.size() + (pods.size() == 1 ? " pod." : " pods.")).gap();
      page.table(
              new Table<>(pods)
                  .left("NAMESPACE", ObjectRef::namespace)
                  .left("POD", ObjectRef::name))
          .gap();
      reasons.forEach(reason -> Shapes.write(reason, page));
    }
  }
}
