package dev.plimsoll.k8s.simulation;

import dev.plimsoll.spi.lister.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A topology spread constraint that the scheduler may not break. */
record SpreadConstraint(
    PodSelector pods,
    String topologyKey,
    long maxSkew,
    long minDomains,
    boolean honoursAffinity,
    boolean honoursTaints) {
  static List<SpreadConstraint> hardOnes(Value list, String namespace, Map<String, String> labels) {
    return list.elements().stream()
        .filter(one -> !one.get("whenUnsatisfiable").text().equals("ScheduleAnyway"))
        .map(
            one ->
                new SpreadConstraint(
                    PodSelector.of(one, Optional.of(Set.of(namespace)), labels),
                    one.get("topologyKey").text(),
                    one.get("maxSkew").integer().orElse(1),
                    one.get("minDomains").integer().orElse(1),
                    !one.get("nodeAffinityPolicy").text().equals("Ignore"),
                    one.get("nodeTaintsPolicy").text().equals("Honor")))
        .toList();
  }
}
