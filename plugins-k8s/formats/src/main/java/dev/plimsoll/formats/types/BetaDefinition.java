package dev.plimsoll.formats.types;

import static dev.plimsoll.formats.types.Trees.members;

import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Converts a CustomResourceDefinition from v1beta1, in which the API server stores it, to v1, in
 * which it is served. In v1beta1, whatever all versions share stands once in the spec.
 */
public final class BetaDefinition {
  public static final ResourceKind KIND =
      new ResourceKind("apiextensions.k8s.io", "v1beta1", "CustomResourceDefinition");

  /**
   * The members of a version that move to the spec if all versions agree, and their names there.
   */
  public static final Map<String, String> SHARED =
      Map.of(
          "schema", "validation",
          "subresources", "subresources",
          "additionalPrinterColumns", "additionalPrinterColumns",
          "selectableFields", "selectableFields");

  private BetaDefinition() {}

  /** Returns what to decode of a stored definition so as to have these fields of v1. */
  public static Projection sourcesOf(Projection fields) {
    Optional<Projection> spec = Optional.ofNullable(fields.member("spec"));
    Projection sources = spec.isEmpty() ? fields : fields.and(Projection.of("spec.conversion"));
    for (Map.Entry<String, String> shared : SHARED.entrySet()) {
      if (spec.map(all -> all.member("versions"))
          .map(version -> version.member(shared.getKey()))
          .isPresent()) {
        sources =
            sources.and(
                Projection.of("spec." + shared.getValue(), "spec.versions." + shared.getKey()));
      }
    }
    return sources;
  }

  /** Converts a definition in place, unless it is of another version. */
  public static void convert(Map<String, @Nullable Object> definition) {
    if (!definition.replace("apiVersion", KIND.apiVersion(), KIND.group() + "/v1")) {
      return;
    }
    Map<String, @Nullable Object> spec = members(definition.get("spec"));
    if (spec.get("versions") instanceof List<?> versions) {
      versions.forEach(version -> convertVersion(members(version), spec));
    }
    spec.keySet().removeAll(SHARED.values());
    spec.remove("version");
    spec.remove("preserveUnknownFields", false);

    Map<String, @Nullable Object> conversion = members(spec.get("conversion"));
    Map<String, @Nullable Object> webhook = new HashMap<>();
    move(conversion, "webhookClientConfig", webhook, "clientConfig");
    move(conversion, "conversionReviewVersions", webhook, "conversionReviewVersions");
    if (!webhook.isEmpty()) {
      conversion.put("webhook", webhook);
    }
  }

  private static void convertVersion(
      Map<String, @Nullable Object> version, Map<String, @Nullable Object> spec) {
    SHARED.forEach(
        (inVersion, inSpec) -> version.computeIfAbsent(inVersion, absent -> spec.get(inSpec)));
    if (version.get("additionalPrinterColumns") instanceof List<?> columns) {
      columns.forEach(column -> move(members(column), "JSONPath", members(column), "jsonPath"));
    }
  }

  private static void move(
      Map<String, @Nullable Object> from,
      String oldName,
      Map<String, @Nullable Object> to,
      String newName) {
    if (from.containsKey(oldName)) {
      to.put(newName, from.remove(oldName));
    }
  }
}
