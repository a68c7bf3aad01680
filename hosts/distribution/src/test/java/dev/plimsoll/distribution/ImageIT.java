package dev.plimsoll.distribution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.RealServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The Dockerfile's last stage, replayed in a folder, since a test has no container engine. */
@RealServers({"etcd", "kube-apiserver", "kubectl"})
class ImageIT {
  /** What Falco's k8s-metacollector chart grants. */
  private static final String CHART_RESOURCES =
      "pods,namespaces,services,endpoints,replicationcontrollers,deployments.apps,replicasets.apps,"
          + "daemonsets.apps,endpointslices.discovery.k8s.io";

  @Test
  void falcosChartCanRunIt(@TempDir Path folder, ApiServer api) throws IOException {
    Machine image = build(Machine.in(folder).without("PLIMSOLL_CDS"));
    api.kubectl("create", "serviceaccount", "collector");
    api.kubectl(
        "create",
        "clusterrole",
        "collector",
        "--verb=get,list,watch",
        "--resource=" + CHART_RESOURCES);
    api.kubectl(
        "create",
        "clusterrolebinding",
        "collector",
        "--clusterrole=collector",
        "--serviceaccount=default:collector");
    Path log = image.root().resolve("home/classes.log");
    Machine pod =
        Pod.on(image, api, "default", "collector")
            .with(
                "JAVA_OPTS",
                image.environment().get("JAVA_OPTS") + " -Xlog:class+load:file=" + log);

    try (Served served = new Served(pod.start("image/meta-collector", "run", Served.ON_LOOPBACK))) {
      assertThat(served.get("health", "/healthz")).contains("ok");
      assertThat(served.get("health", "/readyz")).contains("ok");
      assertThat(served.get("metrics", "/metrics")).contains("meta_collector_server_subscribers");
      assertThat(served.running().stop().status()).isZero();
    }
    assertThat(Files.readAllLines(log))
        .anyMatch(load -> load.endsWith("dev.plimsoll.cli.Main source: shared objects file"));
  }

  private static Machine build(Machine machine) throws IOException {
    Path root = machine.root().resolve("image");
    String dockerfile = Files.readString(Path.of("../../Dockerfile"));
    List<String> stage =
        dockerfile
            .substring(dockerfile.lastIndexOf("FROM "))
            .replace("\\\n", "")
            .replaceAll(
                "(?<=[ =])/(opt|meta-collector)", Matcher.quoteReplacement(root.toString()) + "$0")
            .lines()
            .toList();
    machine.install(Archive.STANDALONE, "image/opt/plimsoll");
    machine.administer("chmod", "a+w", root, root.resolve("opt/plimsoll"));
    Machine image = machine;
    for (String line : stage) {
      String[] words = line.split(" ", 2);
      if (words[0].equals("ENV")) {
        String[] variable = words[1].replace("\"", "").split("=", 2);
        image = image.with(variable[0], variable[1]);
      } else if (words[0].equals("RUN")) {
        image.run("sh", "-c", words[1]).quietly();
      }
    }
    machine.administer("chmod", "-R", "a-w", root);
    return image;
  }
}
