package dev.plimsoll.k8s.capacity.internal;

import static java.util.Comparator.comparing;

import dev.plimsoll.api.k8s.NodeSummary;
import dev.plimsoll.api.k8s.Quantity;
import dev.plimsoll.k8s.model.Pools;
import dev.plimsoll.k8s.model.report.NodeRow;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.resolver.Reason;
import dev.plimsoll.spi.resolver.Resolution;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Sums the nodes, or the pods on them, into groups. One is made for each run of the report. */
final class Grouper {
  private final Grouping by;
  private final Optional<Resolution<Map<ObjectRef, Map<String, Quantity>>>> proposals;
  private final Map<Optional<String>, Group> groups = new HashMap<>();
  private final Group total;

  Grouper(Grouping by, Optional<Resolution<Map<ObjectRef, Map<String, Quantity>>>> proposals) {
    this.by = by;
    this.proposals = proposals;
    total = new Group(Optional.of(Groups.TOTAL), by.isOfNodes());
  }

  /** Groups nodes, whose rows are in the same order. */
  Groups ofNodes(List<KubeObject> nodes, List<NodeRow> rows) {
    for (int i = 0; i < rows.size(); i++) {
      NodeRow row = rows.get(i);
      Map<String, String> labels = nodes.get(i).labels();
      boolean virtual = Pools.isVirtual(labels);
      Group own = groupNamed(virtual ? Optional.of(Groups.VIRTUAL) : by.nameIn(labels));
      if (!virtual) {
        own.selectedBy(by.selectorOf(labels));
      }
      for (Group group : virtual ? List.of(own) : List.of(own, total)) {
        group.add(row);
        row.pods().forEach(pod -> propose(group, pod));
      }
    }
    return finish(rows, Optional.empty(), Map.of());
  }

  /**
   * Groups the pods of the chosen namespaces. One that has a quota is a group even with no pods.
   */
  Groups ofPods(
      List<NodeRow> rows,
      Predicate<String> namespaces,
      PodGroups names,
      Optional<Map<String, NamespaceQuotas>> quotas) {
    for (NodeRow row : rows) {
      for (NodeSummary.Pod pod : row.pods()) {
        if (namespaces.test(pod.ref().namespace())) {
          for (Group group : List.of(groupNamed(names.nameOf(pod.ref())), total)) {
            group.add(pod);
            propose(group, pod);
          }
        }
      }
    }
    quotas.orElse(Map.of()).keySet().stream()
        .filter(namespaces)
        .map(Optional::of)
        .forEach(this::groupNamed);
    return finish(rows, quotas, names.workloads());
  }

  private Group groupNamed(Optional<String> name) {
    return groups.computeIfAbsent(name, first -> new Group(name, by.isOfNodes()));
  }

  private void propose(Group group, NodeSummary.Pod pod) {
    proposals
        .flatMap(Resolution::answer)
        .ifPresent(byPod -> group.propose(byPod.getOrDefault(pod.ref(), pod.requests())));
  }

  private Groups finish(
      List<NodeRow> rows,
      Optional<Map<String, NamespaceQuotas>> quotas,
      Map<String, ObjectRef> workloads) {
    List<Group> sorted =
        groups.values().stream()
            .sorted(
                comparing((Group group) -> group.name().isEmpty())
                    .thenComparing(group -> group.name().orElse("")))
            .toList();
    List<Reason> reasons =
        Stream.concat(
                proposals.stream().flatMap(asked -> asked.reasons().stream()),
                rows.stream().flatMap(row -> row.reasons().stream()))
            .distinct()
            .toList();
    return new Groups(by, sorted, total, quotas, workloads, stateOfProposals(), reasons);
  }

  /** If some VPAs could not be read, any pod might be sized by one of those. */
  private Groups.Proposals stateOfProposals() {
    if (proposals.isEmpty()) {
      return Groups.Proposals.NOT_ASKED;
    }
    boolean known =
        proposals.get().answer().isPresent()
            && proposals.get().reasons().stream().noneMatch(Reason::isFailure);
    return known ? Groups.Proposals.KNOWN : Groups.Proposals.UNKNOWN;
  }
}
