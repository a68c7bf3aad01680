package dev.plimsoll.server.internal.page;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.resolver.Reason;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Finds nodes, pods, workloads and VPAs by name. It keeps one page of them. */
final class ObjectSearch {
  /** There are many of these for each object that a person names, so they come after the others. */
  private static final List<ResourceKind> GENERATED = List.of(Kinds.REPLICA_SET, Kinds.POD);

  private ObjectSearch() {}

  static Report among(Explorable kinds) {
    return Report.named("search", "Finds objects by their kind, namespace and name.")
        .reads(Report.Source.OBJECTS)
        .is(Report.Trait.ON_DEMAND)
        .options(Paging.FILTER, Paging.AT, Paging.LIMIT)
        .from((arguments, context) -> run(kinds, new Paging(arguments), context));
  }

  private static Result run(Explorable kinds, Paging paging, ReportContext context) {
    Listers listers = context.listers();
    List<ResourceKind> searched =
        listers.types().stream()
            .filter(kinds::includes)
            .map(type -> type.kind().anyVersion())
            .distinct()
            .sorted(
                Comparator.<ResourceKind>comparingInt(GENERATED::indexOf)
                    .thenComparing(ResourceKind::kind))
            .toList();
    searched.forEach(kind -> listers.lister(kind, Projection.NONE).start());
    Words words = paging.filter();
    List<KubeObject> named = new ArrayList<>();
    List<KubeObject> others = new ArrayList<>();
    for (ResourceKind kind : searched) {
      try {
        for (KubeObject object : listers.lister(kind, Projection.NONE).all()) {
          String name = object.name();
          if (words.occurIn(kind.kind() + "/" + name + " " + object.namespace() + "/" + name)) {
            (words.lowerCase().contains(name) ? named : others).add(object);
          }
        }
      } catch (PlimsollException e) {
        context.incomplete(Reason.of(e));
      }
    }
    others.addAll(0, named);
    return Lookups.resultOf(
        new Fields().put("rows", Page.of(Lists.transform(others, KubeObject::ref), paging)));
  }
}
