package dev.plimsoll.k8s.capacity.internal;

import com.google.common.collect.Lists;
import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.report.Fields;
import dev.plimsoll.spi.report.Report;
import dev.plimsoll.spi.report.Result;
import dev.plimsoll.spi.report.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The zones, pools and nodes that the page offers to drain. It reads no pods. */
public final class NodeChoices {
  public static final Report REPORT =
      Report.named("node-choices", "Lists the zones, the pools and the nodes.")
          .reads(Report.Source.OBJECTS)
          .from(
              (arguments, context) ->
                  of(context.listers().lister(Kinds.NODE, Projection.NONE).all()));

  private NodeChoices() {}

  private static Result of(List<KubeObject> nodes) {
    List<Fields> groups = new ArrayList<>();
    for (Grouping by : List.of(Grouping.parse("zone"), Grouping.parse("pool"))) {
      Map<String, String> names = new TreeMap<>();
      nodes.forEach(
          node ->
              by.nameIn(node.labels())
                  .ifPresent(name -> names.put(by.selectorOf(node.labels()), name)));
      names.forEach(
          (selector, name) ->
              groups.add(
                  new Fields().put("by", by.text()).put("name", name).put("selector", selector)));
    }
    return Result.of(Table.of(nodes))
        .withFields(
            new Fields()
                .put("groups", groups)
                .put("nodes", Lists.transform(nodes, KubeObject::name)));
  }
}
