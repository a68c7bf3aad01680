package dev.plimsoll.k8s.vpa.internal.manifest;

import dev.plimsoll.spi.lister.Value;
import java.util.List;
import java.util.Map;

/** What stands in for a CRD that is not at hand, in the form that a CRD has. */
final class KnownSchemas {
  private static final Map<String, Object> TEXT = Map.of("type", "string");
  private static final Map<String, Object> INTEGER = Map.of("type", "integer");
  private static final Map<String, Object> POSITIVE = Map.of("type", "integer", "minimum", 1);
  private static final Map<String, Object> QUANTITY =
      Map.of(
          "x-kubernetes-int-or-string",
          true,
          "pattern",
          "^[-+]?(\\d+\\.?\\d*|\\.\\d+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?\\d+)?$");
  private static final Map<String, Object> AMOUNTS =
      Map.of("type", "object", "additionalProperties", QUANTITY);

  private static final Map<String, Object> BOOST =
      object(
          Map.of(
              "cpu",
              object(
                  Map.of(
                      "type",
                      oneOf("Factor", "Quantity"),
                      "factor",
                      INTEGER,
                      "quantity",
                      QUANTITY,
                      "durationSeconds",
                      INTEGER),
                  "type")));

  private static final Map<String, Object> UPDATE_POLICY =
      object(
          Map.of(
              "updateMode",
              oneOf("Off", "Initial", "Recreate", "InPlaceOrRecreate", "InPlace", "Auto"),
              "minReplicas",
              INTEGER,
              "evictAfterOOMSeconds",
              POSITIVE,
              "evictionRequirements",
              listOf(
                  object(
                      Map.of(
                          "resources",
                          listOf(TEXT),
                          "changeRequirement",
                          oneOf("TargetHigherThanRequests", "TargetLowerThanRequests")),
                      "resources",
                      "changeRequirement"))));

  private static final Map<String, Object> CONTAINER_POLICY =
      object(
          Map.ofEntries(
              Map.entry("containerName", TEXT),
              Map.entry("mode", oneOf("Auto", "Off")),
              Map.entry("minAllowed", AMOUNTS),
              Map.entry("maxAllowed", AMOUNTS),
              Map.entry("controlledResources", listOf(TEXT)),
              Map.entry("controlledValues", oneOf("RequestsAndLimits", "RequestsOnly")),
              Map.entry("startupBoost", BOOST),
              Map.entry("oomBumpUpRatio", QUANTITY),
              Map.entry("oomMinBumpUp", QUANTITY),
              Map.entry("memoryAggregationIntervalSeconds", POSITIVE),
              Map.entry("memoryAggregationIntervalCount", POSITIVE)));

  /** Version v1 of Kubernetes' VPA, with the fields of release 1.7. */
  static final Value KUBERNETES =
      Value.of(
          object(
              Map.of(
                  "spec",
                  object(
                      Map.of(
                          "targetRef",
                              object(
                                  Map.of("apiVersion", TEXT, "kind", TEXT, "name", TEXT),
                                  "kind",
                                  "name"),
                          "updatePolicy", UPDATE_POLICY,
                          "resourcePolicy",
                              object(Map.of("containerPolicies", listOf(CONTAINER_POLICY))),
                          "recommenders", listOf(object(Map.of("name", TEXT), "name")),
                          "startupBoost", BOOST),
                      "targetRef")),
              "spec"));

  /** Katalyst's versions differ, so this has only the field in which Off is left unquoted. */
  static final Value KATALYST =
      Value.of(open("spec", open("updatePolicy", open("podUpdatingStrategy", TEXT))));

  private KnownSchemas() {}

  private static Map<String, Object> object(Map<String, ?> properties, String... required) {
    return Map.of("type", "object", "properties", properties, "required", List.of(required));
  }

  private static Map<String, Object> open(String name, Map<String, Object> property) {
    return Map.of(
        "type",
        "object",
        "properties",
        Map.of(name, property),
        "x-kubernetes-preserve-unknown-fields",
        true);
  }

  private static Map<String, Object> listOf(Map<String, Object> items) {
    return Map.of("type", "array", "items", items);
  }

  private static Map<String, Object> oneOf(String... words) {
    return Map.of("type", "string", "enum", List.of(words));
  }
}
