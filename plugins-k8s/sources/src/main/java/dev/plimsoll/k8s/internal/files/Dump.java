package dev.plimsoll.k8s.internal.files;

import dev.plimsoll.formats.types.ApiType;
import dev.plimsoll.spi.lister.ListerSink;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Everything in the files, read once: the types, the objects of each, and what is known to lack.
 */
final class Dump {
  private final Map<ResourceKind, CompressedObjects> objects;
  private final List<String> gaps;
  private final String defaultNamespace;
  private final FileTypes types;

  Dump(Map<ResourceKind, CompressedObjects> objects, List<String> gaps, String defaultNamespace) {
    this.objects = objects;
    this.gaps = gaps;
    this.defaultNamespace = defaultNamespace;
    types = new FileTypes(objects);
  }

  FileTypes types() {
    return types;
  }

  List<String> gaps() {
    return gaps;
  }

  /**
   * Lists one type's objects, in one namespace if it has namespaces and one is given.
   *
   * @param alone whether the files are all there is, and do not lie over a cluster
   */
  void list(
      ResourceKind kind,
      Projection fields,
      Optional<String> only,
      boolean alone,
      ListerSink.Relist into) {
    CompressedObjects ofKind = objects.get(kind.anyVersion());
    ApiType type = types.find(kind).orElse(null);
    if (ofKind == null || type == null) {
      return;
    }
    ofKind.forEach(
        fields,
        (object, origin) -> {
          Map<String, @Nullable Object> metadata = Defaults.members(object.get("metadata"));
          String namespace = Defaults.namespace(metadata, defaultNamespace);
          metadata.put("namespace", type.namespaced() ? namespace : "");
          if (!type.namespaced() || only.orElse(namespace).equals(namespace)) {
            types.serveAs(type, object);
            if (alone) {
              Defaults.applyReplicas(kind.anyVersion(), object);
            }
            into.add(Value.of(object), origin);
          }
        });
  }
}
