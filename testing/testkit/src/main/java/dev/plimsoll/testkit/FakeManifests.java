package dev.plimsoll.testkit;

import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Value;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** Reads what a test writes for a {@link FakeCluster}. */
final class FakeManifests {
  private static final Pattern CLUSTER_SCOPED =
      Pattern.compile(
          "Namespace|Node|PersistentVolume|Cluster.*|.*Class|CSIDriver|CSINode|VolumeAttachment"
              + "|CustomResourceDefinition|APIService|.*WebhookConfiguration|ResourceSlice");

  /** It is a class of its own, so that fabric8 is loaded only for a test that has it. */
  static final class Fabric8 {
    private static final KubernetesSerialization JSON = new KubernetesSerialization();

    private Fabric8() {}

    static List<Value> read(HasMetadata... objects) {
      return Stream.of(objects).map(one -> Value.of(JSON.convertValue(one, Map.class))).toList();
    }
  }

  private FakeManifests() {}

  static List<Value> read(String yaml) {
    List<Value> objects = new ArrayList<>();
    Load load = new Load(LoadSettings.builder().setSchema(new CoreSchema()).build());
    for (Object document : load.loadAllFromString(yaml)) {
      if (document instanceof Map<?, ?> list && "List".equals(list.get("kind"))) {
        objects.addAll(Value.of(list).get("items").elements());
      } else if (document != null) {
        objects.add(Value.of(document));
      }
    }
    return objects;
  }

  /** Also checks that it says which object it is. */
  static ResourceKind kindOf(Value object) {
    for (String path : List.of("apiVersion", "kind", "metadata.name")) {
      if (!(object.json().orElseThrow() instanceof Map) || !object.at(path).isPresent()) {
        throw new IllegalArgumentException("an object has no " + path);
      }
    }
    return ResourceKind.parse(object.get("apiVersion").text(), object.get("kind").text());
  }

  /** For a type that has not been defined. */
  static boolean isLikelyNamespaced(ResourceKind kind) {
    return !CLUSTER_SCOPED.matcher(kind.kind()).matches();
  }

  static List<ResourceType> typesDefinedBy(Value object) {
    if (!object.get("kind").text().equals("CustomResourceDefinition")) {
      return List.of();
    }
    Value spec = object.get("spec");
    return spec.get("versions").elements().stream()
        .map(
            version ->
                ResourceType.of(
                    new ResourceKind(
                        spec.get("group").text(),
                        version.get("name").text(),
                        spec.at("names.kind").text()),
                    spec.at("names.plural").text(),
                    !spec.get("scope").text().equals("Cluster")))
        .toList();
  }
}
