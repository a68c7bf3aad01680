package dev.plimsoll.api.k8s;

import java.util.Map;

/**
 * A container's requests and limits, each by resource and sorted by name.
 *
 * @param requests what it is guaranteed
 * @param limits what it may not pass
 */
public record Requirements(Map<String, Quantity> requests, Map<String, Quantity> limits) {
  /** No requests and no limits. */
  public static final Requirements NONE = new Requirements(Map.of(), Map.of());

  /** Copies both maps. */
  public Requirements {
    requests = ResourceList.of(requests);
    limits = ResourceList.of(limits);
  }

  /** Returns these with the other's amounts written over them. Nothing is removed. */
  public Requirements overlaidWith(Requirements other) {
    return new Requirements(overlay(requests, other.requests), overlay(limits, other.limits));
  }

  private static Map<String, Quantity> overlay(
      Map<String, Quantity> under, Map<String, Quantity> over) {
    return ResourceList.of(under).mergedWith(over, (below, above) -> above);
  }
}
