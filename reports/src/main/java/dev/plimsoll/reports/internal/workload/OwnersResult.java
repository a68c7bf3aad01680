package dev.plimsoll.reports.internal.workload;

import dev.plimsoll.api.k8s.OwnersOf;
import dev.plimsoll.reports.internal.cluster.Cluster;
import dev.plimsoll.reports.internal.cluster.Shapes;
import dev.plimsoll.reports.internal.output.Fields;
import dev.plimsoll.reports.internal.output.Page;
import dev.plimsoll.reports.internal.output.Result;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.List;

/** The answer of {@code plimsoll owners}. */
public record OwnersResult(
    ObjectRef object, List<ObjectRef> owners, List<Reason> reasons, List<SourceStatus> sources)
    implements Result {
  public static OwnersResult of(Cluster cluster, KubeObject object) {
    Resolution<List<ObjectRef>> chain =
        Cluster.requireLooked(cluster.plimsoll().resolve(new OwnersOf(object.ref())));
    return new OwnersResult(
        object.ref(),
        chain.answer().orElse(List.of()),
        chain.reasons(),
        cluster.sources(chain.reasons().stream().filter(Reason::isFailure).toList()));
  }

  @Override
  public Fields fields() {
    return new Fields()
        .put("object", Shapes.of(object))
        .put("owners", Shapes.references(owners))
        .put("reasons", Shapes.reasons(reasons));
  }

  @Override
  public Csv csv() {
    return new Csv(Shapes.REFERENCE, Shapes.references(owners));
  }

  @Override
  public void write(Page page) {
    page.line(object + (owners.isEmpty() && reasons.isEmpty() ? " has no owner." : ""));
    for (int depth = 0; depth < owners.size(); depth++) {
      page.line(
          "   ".repeat(Math.min(depth, 10))
              + "└─ "
              + owners.get(depth)
              + " ("
              + owners.get(depth).apiVersion()
              + ")");
    }
    page.gap();
    reasons.forEach(reason -> Shapes.write(reason, page));
  }
}
