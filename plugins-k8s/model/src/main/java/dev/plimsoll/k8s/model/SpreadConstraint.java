package dev.plimsoll.k8s.model;

import dev.plimsoll.spi.lister.Value;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A topology spread constraint.
 *
 * @param hard whether the scheduler may not break it
 */
public record SpreadConstraint(
    PodSelector pods,
    String topologyKey,
    boolean hard,
    long maxSkew,
    long minDomains,
    boolean honoursAffinity,
    boolean honoursTaints) {
  static SpreadConstraint of(Value json, String namespace, Map<String, String> labels) {
    return new SpreadConstraint(
        PodSelector.of(json, Optional.of(Set.of(namespace)), labels),
        json.get("topologyKey").text(),
        !json.get("whenUnsatisfiable").text().equals("ScheduleAnyway"),
        json.get("maxSkew").integer().orElse(1),
        json.get("minDomains").integer().orElse(1),
        !json.get("nodeAffinityPolicy").text().equals("Ignore"),
        json.get("nodeTaintsPolicy").text().equals("Honor"));
  }
}
