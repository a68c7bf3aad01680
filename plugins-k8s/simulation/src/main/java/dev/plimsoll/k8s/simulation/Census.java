package dev.plimsoll.k8s.simulation;

import static java.util.Comparator.comparingInt;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Counts, by node, the pods that some selectors match. Pods are only ever added, so each count is
 * kept and later reads just the pods that have come since, among those with one of its labels.
 * Placing all the replicas of a workload therefore reads each of them once. Not thread-safe.
 */
final class Census {
  private record Resident(Pod pod, Node node) {}

  private record Query(List<PodSelector> selectors, boolean withTerminating) {}

  private static final class Count {
    final List<Resident> candidates;
    final Map<Node, Integer> byNode = new LinkedHashMap<>();
    int read;

    Count(List<Resident> candidates) {
      this.candidates = candidates;
    }
  }

  private final List<Resident> all = new ArrayList<>();
  private final Map<String, Map<String, List<Resident>>> byLabel = new HashMap<>();
  private final Map<Query, Count> counts = new HashMap<>();

  void add(Pod pod, Node node) {
    Resident resident = new Resident(pod, node);
    all.add(resident);
    byLabel.forEach((key, byValue) -> file(resident, key, byValue));
  }

  /** Returns how many pods that match every selector each node has, leaving out those with none. */
  Map<Node, Integer> count(List<PodSelector> selectors, boolean withTerminating) {
    Count count =
        counts.computeIfAbsent(
            new Query(selectors, withTerminating), first -> new Count(candidates(selectors)));
    for (; count.read < count.candidates.size(); count.read++) {
      Resident next = count.candidates.get(count.read);
      if ((withTerminating || !next.pod.terminating())
          && selectors.stream().allMatch(selector -> selector.matches(next.pod))) {
        count.byNode.merge(next.node, 1, Integer::sum);
      }
    }
    return Collections.unmodifiableMap(count.byNode);
  }

  /** Returns the shortest of the growing lists that hold every match. */
  private List<Resident> candidates(List<PodSelector> selectors) {
    return selectors.stream()
        .flatMap(selector -> selector.labels().stream())
        .flatMap(labels -> labels.requiredLabels().entrySet().stream())
        .filter(required -> required.getValue().size() == 1)
        .map(required -> withLabel(required.getKey(), required.getValue().iterator().next()))
        .min(comparingInt(List::size))
        .orElse(all);
  }

  private List<Resident> withLabel(String key, String value) {
    Map<String, List<Resident>> byValue = byLabel.get(key);
    if (byValue == null) {
      byValue = new HashMap<>();
      for (Resident resident : all) {
        file(resident, key, byValue);
      }
      byLabel.put(key, byValue);
    }
    return byValue.computeIfAbsent(value, first -> new ArrayList<>());
  }

  private static void file(Resident resident, String key, Map<String, List<Resident>> byValue) {
    String value = resident.pod.labels().get(key);
    if (value != null) {
      byValue.computeIfAbsent(value, first -> new ArrayList<>()).add(resident);
    }
  }
}
