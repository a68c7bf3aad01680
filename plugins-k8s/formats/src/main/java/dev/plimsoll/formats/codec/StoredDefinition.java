package dev.plimsoll.formats.codec;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.plimsoll.formats.types.BetaDefinition;
import dev.plimsoll.spi.lister.ResourceKind;
import java.util.List;
import java.util.Map;

/**
 * The API server serves a CustomResourceDefinition as v1 but stores it as v1beta1, which holds only
 * once a schema that all versions share. With three versions, that is a third of the size.
 */
final class StoredDefinition {
  private static final ResourceKind DEFINITION =
      new ResourceKind("apiextensions.k8s.io", "v1", "CustomResourceDefinition");

  private StoredDefinition() {}

  static boolean isDefinition(ResourceKind kind) {
    return kind.equals(DEFINITION);
  }

  /** Gives a definition the members of v1beta1, though not their order. */
  static void convert(Map<String, String> definition) {
    definition.put("apiVersion", RawJson.quote(DEFINITION.group() + "/v1beta1"));
    RawJson.edit(definition, "spec", StoredDefinition::convertSpec);
  }

  private static void convertSpec(Map<String, String> spec) {
    spec.putIfAbsent("preserveUnknownFields", "false");
    RawJson.edit(spec, "conversion", StoredDefinition::convertWebhook);
    List<Map<String, String>> versions =
        RawJson.elements(spec.getOrDefault("versions", "[]")).stream()
            .map(RawJson::members)
            .toList();
    if (versions.isEmpty()) {
      return;
    }
    spec.put("version", versions.get(0).getOrDefault("name", "null"));
    BetaDefinition.SHARED.forEach(
        (inVersion, inSpec) -> {
          String first = versions.get(0).get(inVersion);
          if (first != null
              && versions.stream().allMatch(version -> first.equals(version.get(inVersion)))) {
            versions.forEach(version -> version.remove(inVersion));
            spec.put(inSpec, first);
          }
        });
    spec.put("versions", versions.stream().map(RawJson::object).collect(joining(",", "[", "]")));
  }

  private static void convertWebhook(Map<String, String> conversion) {
    RawJson.members(requireNonNullElse(conversion.remove("webhook"), "{}"))
        .forEach(
            (name, value) ->
                conversion.put(name.equals("clientConfig") ? "webhookClientConfig" : name, value));
  }
}
