package dev.plimsoll.k8s.workloads.internal;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.k8s.model.PodResources;
import dev.plimsoll.k8s.model.PodShape;
import dev.plimsoll.spi.report.Arguments;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Option;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.ReportContext;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import java.util.List;
import java.util.stream.Stream;

/** A pod's containers in the order in which they start, for the page. */
public final class ContainerList {
  private static final Option<String> POD = Option.operand("name", "A pod.");

  public static final Report REPORT =
      Report.named("containers", "Lists a pod's containers, with their resources.")
          .reads(Report.Source.OBJECTS)
          .options(POD, Option.NAMESPACE)
          .from(ContainerList::run);

  private ContainerList() {}

  private static Result run(Arguments arguments, ReportContext context) {
    List<Fields> rows =
        context
            .listers()
            .lister(Kinds.POD, PodResources.FIELDS)
            .get(arguments.find(Option.NAMESPACE).orElse(""), arguments.get(POD))
            .map(PodShape::of)
            .stream()
            .flatMap(
                pod ->
                    Stream.concat(
                        pod.initContainers().stream()
                            .map(one -> json(one, one.sidecar() ? "sidecar" : "init")),
                        pod.containers().stream().map(one -> json(one, "main"))))
            .toList();
    return Result.of(Table.of(rows)).withFields(new Fields().put("rows", rows));
  }

  private static Fields json(PodShape.Container container, String role) {
    return new Fields()
        .put("name", container.name())
        .put("role", role)
        .put("requests", container.current().requests())
        .put("limits", container.current().limits());
  }
}
