package dev.plimsoll.k8s.nodes.internal.report;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import dev.plimsoll.api.k8s.NodeSummary;
import dev.plimsoll.k8s.model.report.NodeRow;
import dev.plimsoll.k8s.model.report.ResourceUnit;
import dev.plimsoll.spi.PlimsollException;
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
      return nodes.stream().sorted(comparingInt(NodeRow::podCount).reversed()).toList();
    }
    String resource = field.replaceFirst("\\.(requests|limits|used)$", "");
    if (!nodes.isEmpty()
        && nodes.stream().noneMatch(node -> node.resources().containsKey(resource))) {
      throw PlimsollException.invalidArgument(
          "--sort-by: no node has \""
              + resource
              + "\"; give name, pods, or a resource such as cpu, memory.limits or cpu.used");
    }
    return nodes.stream()
        .sorted(
            comparing(
                    (NodeRow node) ->
                        Optional.ofNullable(node.resources().get(resource))
                            .flatMap(this::share)
                            .orElse(-1.0))
                .reversed())
        .toList();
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
