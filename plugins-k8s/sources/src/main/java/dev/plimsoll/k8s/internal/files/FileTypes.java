package dev.plimsoll.k8s.internal.files;

import static dev.plimsoll.spi.PlimsollException.Code.INVALID_INPUT;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.api.k8s.vpa.AutoscalerOf;
import dev.plimsoll.api.k8s.vpa.Katalyst;
import dev.plimsoll.formats.types.ApiType;
import dev.plimsoll.formats.types.CustomDefinition;
import dev.plimsoll.formats.types.SchemaDefaults;
import dev.plimsoll.formats.types.StandardTypes;
import dev.plimsoll.k8s.model.workload.ReplicasResolver;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The types that the files have: the built-in ones, those of their CRDs, and those guessed. */
final class FileTypes {
  private static final Map<ResourceKind, ApiType> BUILT_IN = ApiType.index(StandardTypes.ALL);
  private static final Map<ResourceKind, List<String>> SHORT_NAMES =
      Map.of(
          AutoscalerOf.VPA,
          List.of("vpa"),
          Katalyst.VPA,
          List.of("kvpa"),
          ReplicasResolver.DEPLOYMENT_CONFIG,
          List.of("dc"));
  private static final Pattern KIND = Pattern.compile("[A-Za-z][A-Za-z0-9-]*");
  private static final Pattern GROUP = Pattern.compile("[A-Za-z0-9.-]*");

  private final List<ApiType> types = new ArrayList<>(StandardTypes.ALL);
  private final Map<ResourceKind, ApiType> byKind = new HashMap<>();
  private final Map<ResourceKind, SchemaDefaults> defaults = new HashMap<>();
  private final Set<ResourceKind> relabelled = new HashSet<>();

  FileTypes(Map<ResourceKind, CompressedObjects> objects) {
    CompressedObjects definitions = objects.get(Kinds.CRD);
    if (definitions != null) {
      definitions.forEach(
          Projection.ALL,
          (crd, origin) -> {
            try {
              define(new CustomDefinition(Value.of(crd)));
            } catch (MalformedException e) {
              throw new PlimsollException(INVALID_INPUT, origin + ": " + e.getMessage(), e);
            }
          });
    }
    byKind.putAll(ApiType.index(types));
    objects.forEach(
        (kind, ofKind) -> {
          for (String version : ofKind.versions()) {
            ResourceKind written = new ResourceKind(kind.group(), version, kind.kind());
            if (!byKind.containsKey(written)) {
              types.add(guess(written, ofKind));
            }
          }
        });
    byKind.putAll(ApiType.index(types));
  }

  static boolean isBuiltIn(ResourceKind kind) {
    return BUILT_IN.containsKey(kind.anyVersion());
  }

  /** Refuses a kind that no server has, whose objects would otherwise be missed without a word. */
  static void requireExactSpelling(ResourceKind kind, int line) {
    if (!KIND.matcher(kind.kind()).matches() || !GROUP.matcher(kind.group()).matches()) {
      throw new BadSyntax(line, "this kind or apiVersion has a character that Kubernetes forbids");
    }
    for (ApiType type : StandardTypes.ALL) {
      ResourceKind meant = type.kind();
      if (!isBuiltIn(kind)
          && meant.kind().equalsIgnoreCase(kind.kind())
          && meant.group().equalsIgnoreCase(kind.group())) {
        throw new BadSyntax(
            line,
            "write exactly `apiVersion: %s` and `kind: %s`; case matters"
                .formatted(meant.apiVersion(), meant.kind()));
      }
    }
  }

  List<ApiType> all() {
    return types;
  }

  Optional<ApiType> find(ResourceKind kind) {
    return Optional.ofNullable(byKind.get(kind));
  }

  /**
   * Gives an object its schema's defaults, and the version asked for unless that takes a webhook.
   */
  void serveAs(ApiType type, Map<String, @Nullable Object> object) {
    ResourceKind kind = type.kind();
    SchemaDefaults schema =
        defaults.get(ResourceKind.parse(Value.of(object).get("apiVersion").text(), kind.kind()));
    if (schema == null) {
      return; // A version that is not served stays as it was written, for the audit to report.
    }
    schema.apply(object);
    if (relabelled.contains(kind.anyVersion())) {
      object.put("apiVersion", kind.apiVersion());
    }
  }

  /** Without a definition, the objects themselves are all that tells of a type or a version. */
  private ApiType guess(ResourceKind written, CompressedObjects objects) {
    ResourceKind kind = written.anyVersion();
    ApiType like = byKind.get(kind);
    if (like != null) {
      boolean scalable = like.scalable() && isBuiltIn(kind);
      return new ApiType(written, like.plural(), like.namespaced(), scalable, like.aliases(), true);
    }
    return new ApiType(
        written,
        StandardTypes.plural(kind.kind()),
        !objects.lookClusterScoped() || SHORT_NAMES.containsKey(kind),
        kind.equals(ReplicasResolver.DEPLOYMENT_CONFIG),
        SHORT_NAMES.getOrDefault(kind, List.of()),
        true);
  }

  private void define(CustomDefinition definition) {
    for (ApiType type : definition.types()) {
      ResourceKind kind = type.kind();
      defaults.put(kind, new SchemaDefaults(definition.schemaOf(kind.version()).orElseThrow()));
      if (!definition.hasWebhook()) {
        relabelled.add(kind.anyVersion());
      }
      types.add(type);
    }
  }
}
