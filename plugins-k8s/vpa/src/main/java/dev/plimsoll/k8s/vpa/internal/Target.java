package dev.plimsoll.k8s.vpa.internal;

import static java.util.Comparator.comparing;

import dev.plimsoll.spi.lister.Index;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.ObjectRef;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.Value;
import java.util.Comparator;
import java.util.List;

/** What an autoscaler points at, as its spec spells it. */
public record Target(String namespace, String apiVersion, String kind, String name) {
  /** What an index of targets is by. The version and the group are left to the one who looks. */
  public record Key(String namespace, String kind, String name) {
    public static Key of(ObjectRef workload) {
      return new Key(workload.namespace(), workload.kind(), workload.name());
    }
  }

  /** VPAs of either kind, and Katalyst's profiles. */
  public static final Index<Key> INDEX = object -> List.of(of(object).key());

  /** Oldest first, and then by name. One that has not been created yet is the youngest. */
  public static final Comparator<KubeObject> SENIORITY =
      comparing(
              (KubeObject vpa) ->
                  vpa.field("metadata.creationTimestamp").json().map(Object::toString).orElse("~"))
          .thenComparing(KubeObject::name);

  public static Target of(KubeObject autoscaler) {
    return at(autoscaler, "spec.targetRef");
  }

  public static Target at(KubeObject autoscaler, String path) {
    Value ref = autoscaler.field(path);
    Target target =
        new Target(
            autoscaler.namespace(),
            ref.get("apiVersion").text(),
            ref.get("kind").text(),
            ref.get("name").scalar().orElse(""));
    if (target.kind.isEmpty() || target.name.isEmpty()) {
      throw ref.malformed("needs a kind and a name");
    }
    return target;
  }

  /** Returns what to write to target a workload. */
  public static String spell(ObjectRef workload) {
    return "targetRef: {apiVersion: %s, kind: %s, name: %s}"
        .formatted(workload.apiVersion(), workload.kind(), workload.name());
  }

  public Key key() {
    return new Key(namespace, kind, name);
  }

  public ResourceKind resourceKind() {
    return ResourceKind.parse(apiVersion, kind).anyVersion();
  }

  @Override
  public String toString() {
    return kind + " " + namespace + "/" + name;
  }
}
