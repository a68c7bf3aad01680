package dev.plimsoll.distribution;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One verb on one resource, as a role grants it and as the audit log records its use. */
record Right(String verb, String group, String resource) {
  static Set<Right> grantedBy(JsonNode role) {
    Set<Right> rights = new HashSet<>();
    for (JsonNode rule : role.required("rules")) {
      for (JsonNode verb : rule.required("verbs")) {
        for (JsonNode group : rule.path("apiGroups")) {
          for (JsonNode resource : rule.required("resources")) {
            rights.add(new Right(verb.asString(), group.asString(), resource.asString()));
          }
        }
      }
    }
    return rights;
  }

  /**
   * Returns what an account asked for in an audit log, of the requests decided in the given way.
   */
  static Set<Right> decided(String decision, String account, Path auditLog) throws IOException {
    JsonMapper json = new JsonMapper();
    return Files.readAllLines(auditLog).stream()
        .filter(line -> line.endsWith("}}") && line.contains(":plimsoll:" + account + '"'))
        .map(json::readTree)
        .filter(event -> event.has("objectRef"))
        .filter(
            event ->
                event
                    .path("annotations")
                    .path("authorization.k8s.io/decision")
                    .asString("")
                    .equals(decision))
        .map(
            event ->
                new Right(
                    event.required("verb").asString(),
                    event.at("/objectRef/apiGroup").asString(""),
                    event.at("/objectRef/resource").asString()))
        .collect(toSet());
  }
}
