package dev.plimsoll.formats.types;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNullElse;

import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads a CustomResourceDefinition of {@code apiextensions.k8s.io/v1}. A method throws {@link
 * dev.plimsoll.spi.lister.MalformedException} if a field that it needs has the wrong type.
 */
public final class CustomDefinition {
  /** All that is read but the schemas, which are nearly all of a definition's bytes. */
  public static final Projection FIELDS =
      Projection.of(
          "spec.group",
          "spec.names",
          "spec.scope",
          "spec.conversion.strategy",
          "spec.versions.name",
          "spec.versions.served",
          "spec.versions.subresources.scale");

  /** What {@link #schemaOf} reads. */
  public static final Projection SCHEMAS =
      Projection.of("spec.versions.name", "spec.versions.schema");

  private static final Pattern VERSION = Pattern.compile("v(\\d{1,9})(?:(alpha|beta)(\\d{1,9}))?");

  private final Value spec;

  public CustomDefinition(Value definition) {
    spec = definition.get("spec");
  }

  /** Returns the versions that are served, the preferred one first. */
  public List<ApiType> types() {
    Value names = spec.get("names");
    List<String> aliases =
        Stream.concat(Stream.of(names.get("singular")), names.get("shortNames").elements().stream())
            .map(Value::text)
            .toList();
    return spec.get("versions").elements().stream()
        .filter(version -> version.get("served").isTrue())
        .sorted(comparing((Value version) -> rank(version.get("name").text())).reversed())
        .map(
            version ->
                new ApiType(
                    new ResourceKind(
                        spec.get("group").text(),
                        version.get("name").text(),
                        names.get("kind").text()),
                    names.get("plural").text(),
                    !spec.get("scope").text().equals("Cluster"),
                    version.at("subresources.scale").isPresent(),
                    aliases))
        .toList();
  }

  /** Returns whether a webhook converts between versions. If not, only apiVersion differs. */
  public boolean hasWebhook() {
    return spec.at("conversion.strategy").text().equals("Webhook");
  }

  /** Returns the OpenAPI schema of a version, served or not. */
  public Optional<Value> schemaOf(String version) {
    return spec.get("versions").elements().stream()
        .filter(each -> each.get("name").text().equals(version))
        .map(each -> each.at("schema.openAPIV3Schema"))
        .findFirst();
  }

  /** Kubernetes prefers stable to beta to alpha, and within each the higher number. */
  private static String rank(String version) {
    Matcher parts = VERSION.matcher(version);
    return parts.matches()
        ? "%-6s%9s%9s"
            .formatted(
                requireNonNullElse(parts.group(2), "stable"),
                parts.group(1),
                requireNonNullElse(parts.group(3), ""))
        : "";
  }
}
