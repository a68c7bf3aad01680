package dev.plimsoll.k8s.simulation.internal.scheduler;

import dev.plimsoll.k8s.model.Constraints;
import dev.plimsoll.k8s.model.Pod;
import dev.plimsoll.k8s.simulation.internal.cluster.Claims;
import dev.plimsoll.k8s.simulation.internal.cluster.Cluster;
import dev.plimsoll.k8s.simulation.internal.cluster.Node;
import dev.plimsoll.k8s.simulation.internal.cluster.Resident;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** One try at finding a node for one pod. */
record Attempt(Resident resident, Cluster cluster, Claims claims) {
  /** The rules that still apply when every other workload has made way. */
  private static final List<Function<Attempt, List<Filter>>> LASTING =
      List.of(
          ResourceRules::resources,
          ResourceRules::slots,
          NodeRules::taints,
          NodeRules::nodeSelection,
          NodeRules::hostPorts,
          VolumeRules::filters,
          NodeRules::unmodelled,
          NodeRules::ofPlugins);

  /** These go by the labels and the constraints alone, so replicas share their filters. */
  private static final List<Function<Attempt, List<Filter>>> PASSING =
      List.of(
          NodeRules::gates,
          NodeRules::cordon,
          NodeRules::readiness,
          AffinityRules::affinity,
          AffinityRules::antiAffinity,
          AffinityRules::existingAntiAffinity,
          SpreadRule::filters);

  Pod pod() {
    return resident.pod();
  }

  Constraints constraints() {
    return pod().constraints();
  }

  List<Filter> lastingFilters() {
    return filtersOf(LASTING);
  }

  List<Filter> filters() {
    List<Filter> filters = lastingFilters();
    filters.addAll(cluster.census.derive(resident, () -> filtersOf(PASSING)));
    return filters;
  }

  private List<Filter> filtersOf(List<Function<Attempt, List<Filter>>> rules) {
    List<Filter> filters = new ArrayList<>();
    rules.forEach(rule -> filters.addAll(rule.apply(this)));
    return filters;
  }

  /** Returns the nodes to try, which is just one if the pod is held to it, as a DaemonSet's is. */
  List<Node> nodes() {
    return constraints()
        .nodeAffinity()
        .pin()
        .map(name -> cluster.node(name).stream().toList())
        .orElse(cluster.nodes());
  }

  Attempt with(Pod other) {
    return new Attempt(cluster.imagine(resident.draft().with(other)), cluster, claims);
  }

  static boolean passes(Node node, List<Filter> filters) {
    for (Filter filter : filters) {
      if (filter.excludes(node)) {
        return false;
      }
    }
    return true;
  }
}
