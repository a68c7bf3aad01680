package dev.plimsoll.distribution;

import dev.plimsoll.testkit.ApiServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Gives a process what a kubelet gives a container. */
final class Pod {
  private Pod() {}

  /** Returns the machine with a service account's credentials, and no folder to write to. */
  static Machine on(Machine machine, ApiServer api, String namespace, String account)
      throws IOException {
    Path token =
        machine.write(account + "/token", api.kubectl("create", "token", "-n", namespace, account));
    machine.write(account + "/ca.crt", Files.readString(api.authority()));
    machine.write(account + "/namespace", namespace);
    machine.administer("chmod", "a-w", account);
    URI server = URI.create(api.url());
    return machine
        .with("HOME", "/")
        .with("JDK_JAVA_OPTIONS", "-Djava.io.tmpdir=" + token.getParent())
        .with("KUBERNETES_SERVICE_HOST", server.getHost())
        .with("KUBERNETES_SERVICE_PORT", server.getPort())
        .with("PLIMSOLL_KUBERNETES_SERVICE_ACCOUNT", token.getParent());
  }

  /** Runs a Deployment's container with its volumes, and with each open port on loopback. */
  static Served serve(Machine machine, ApiServer api, Path launcher, JsonNode deployment)
      throws IOException {
    String namespace = deployment.requiredAt("/metadata/namespace").asString();
    JsonNode spec = deployment.requiredAt("/spec/template/spec");
    String account = spec.required("serviceAccountName").asString();
    JsonNode container = spec.requiredAt("/containers/0");
    Path root = machine.root().resolve(account + "-root");
    for (JsonNode mount : container.path("volumeMounts")) {
      JsonNode volume =
          spec.required("volumes")
              .valueStream()
              .filter(one -> one.required("name").equals(mount.required("name")))
              .findFirst()
              .orElseThrow();
      mount(api, namespace, volume, Path.of(root + mount.required("mountPath").asString()));
    }
    List<String> arguments =
        container
            .required("args")
            .valueStream()
            .map(
                word ->
                    word.asString()
                        .replaceFirst("-address=.*:.*", "-address=127.0.0.1:0")
                        .replace("=/", "=" + root + "/"))
            .toList();
    // A test's server ends before the optimising compiler has paid for itself.
    return new Served(
        on(machine, api, namespace, account)
            .with("JAVA_OPTS", "-XX:TieredStopAtLevel=1")
            .start(launcher, arguments));
  }

  /** A kubelet keeps the files in a hidden folder, and links to each. */
  private static void mount(ApiServer api, String namespace, JsonNode volume, Path folder)
      throws IOException {
    boolean secret = volume.has("secret");
    String object =
        secret
            ? "secrets/" + volume.at("/secret/secretName").asString()
            : "configmaps/" + volume.requiredAt("/configMap/name").asString();
    JsonNode files =
        new JsonMapper()
            .readTree(api.get("/api/v1/namespaces/" + namespace + "/" + object))
            .required(secret ? "data" : "binaryData");
    Path hidden = Files.createDirectories(folder.resolve("..data"));
    for (Map.Entry<String, JsonNode> file : files.properties()) {
      Path written =
          Files.write(
              hidden.resolve(file.getKey()),
              Base64.getDecoder().decode(file.getValue().asString()));
      Files.createSymbolicLink(folder.resolve(file.getKey()), folder.relativize(written));
    }
  }
}
