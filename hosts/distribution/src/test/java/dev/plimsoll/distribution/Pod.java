package dev.plimsoll.distribution;

import dev.plimsoll.testkit.ApiServer;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/** Gives a process what a kubelet gives a container. */
final class Pod {
  private Pod() {}

  /** Returns the machine with a service account's credentials, and no folder to write to. */
  static Machine on(Machine machine, ApiServer api, String namespace, String account)
      throws IOException {
    Path token =
        machine.write("account/token", api.kubectl("create", "token", "-n", namespace, account));
    machine.write("account/ca.crt", Files.readString(api.authority()));
    machine.write("account/namespace", namespace);
    machine.administer("chmod", "a-w", "account");
    URI server = URI.create(api.url());
    return machine
        .with("HOME", "/")
        .with("JDK_JAVA_OPTIONS", "-Djava.io.tmpdir=" + token.getParent())
        .with("KUBERNETES_SERVICE_HOST", server.getHost())
        .with("KUBERNETES_SERVICE_PORT", server.getPort())
        .with("PLIMSOLL_KUBERNETES_SERVICE_ACCOUNT", token.getParent());
  }
}
