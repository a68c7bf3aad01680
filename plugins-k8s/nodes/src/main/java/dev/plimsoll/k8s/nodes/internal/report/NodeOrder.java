package dev.plimsoll.k8s.nodes.internal.report;

import dev.plimsoll.api.k8s.NodeSummary;
import dev.plimsoll.k8s.model.report.NodeRow;
import dev.plimsoll.k8s.model.report.ResourceUnit;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.report.Table;
import java.util.List;
import java.util.Optional;

/** The value of {@code --sort-by}: {@code name}, {@code pods}, or {@code RESOURCE[.FIGURE]}. */
record NodeOrder(String field) {

  /** Resources are checked against those that the nodes have. */
  List<NodeRow> sort(List<NodeRow> nodes) {
    if (field.equals("name")) {
      return nodes;
    }
    if (field.matches("pods|podCount")) {
      return Table.of(nodes).sortedBy(NodeRow::podCount, false).rows();
    }
    String resource = field.replaceFirst("\\.(requests|limits|used)$", "");
    if (!nodes.isEmpty()
        && nodes.stream().noneMatch(node -> node.resources().containsKey(resource))) {
      throw PlimsollException.invalidArgument(
          "--sort-by: no node has \""
              + resource
              + "\"; give name, pods, or a resource such as cpu, memory.limits or cpu.used");
    }
    return Table.of(nodes)
        .sortedBy(
            node -> Optional.ofNullable(node.resources().get(resource)).flatMap(this::share), false)
        .rows();
  }

  private Optional<Double> share(NodeSummary.Amounts amounts) {
    if (field.endsWith(".used")) {
      return ResourceUnit.share(amounts.used(), amounts.capacity());
    }
    return ResourceUnit.share(
        Optional.of(field.endsWith(".limits") ? amounts.limits() : amounts.requests()),
        amounts.allocatable());
  }
}
