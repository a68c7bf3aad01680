package dev.plimsoll.k8s.vpa.internal.kubernetes;

import dev.plimsoll.api.k8s.Requirements;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.json.JsonMapper;

/** Writes containers' new resources as a JSON patch. */
final class ResourcesPatch {
  private ResourcesPatch() {}

  /**
   * Each container's resources are set whole, which holds whether or not it had any. Its name is
   * tested first, so the patch fails on a pod whose containers have moved.
   */
  static String of(KubeObject pod, Map<String, Requirements> changes) {
    List<Map<String, Object>> operations = new ArrayList<>();
    List<Value> containers = pod.field("spec.containers").elements();
    for (int i = 0; i < containers.size(); i++) {
      String name = containers.get(i).get("name").text();
      Requirements change = changes.get(name);
      if (change != null) {
        String path = "/spec/containers/" + i;
        operations.add(operation("test", path + "/name", name));
        operations.add(
            operation(
                "add", path + "/resources", with(containers.get(i).get("resources"), change)));
      }
    }
    return JsonMapper.shared().writeValueAsString(operations);
  }

  private static Map<String, Object> operation(String op, String path, Object value) {
    return new TreeMap<>(Map.of("op", op, "path", path, "value", value));
  }

  private static Map<String, Object> with(Value resources, Requirements change) {
    Map<String, Object> members = new TreeMap<>();
    resources.members().forEach((name, member) -> members.put(name, member.json().orElseThrow()));
    Map.of("requests", change.requests(), "limits", change.limits())
        .forEach(
            (name, amounts) -> {
              Map<String, String> texts = new TreeMap<>(resources.get(name).textMembers());
              amounts.forEach((resource, amount) -> texts.put(resource, amount.toString()));
              if (!texts.isEmpty()) {
                members.put(name, texts);
              }
            });
    return members;
  }
}
