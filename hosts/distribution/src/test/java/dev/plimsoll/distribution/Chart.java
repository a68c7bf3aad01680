package dev.plimsoll.distribution;

import static java.util.stream.Collectors.joining;

import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.tools.Child;
import dev.plimsoll.testkit.tools.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;

/** The chart, through the real Helm. Values are YAML, and a refusal is thrown with Helm's words. */
final class Chart {
  static final Path FOLDER = Path.of("../../deploy/chart");

  private Chart() {}

  /** Returns the values for one feature with its alerts, and with no pods to disturb a forecast. */
  static String only(String feature) {
    return Stream.of("check", "nodes", "vpa", "storage", "stream")
        .map(one -> one + ": {enabled: " + one.equals(feature) + "}\n")
        .collect(joining("", "replicas: 0\nprometheusRule: {enabled: true}\n", ""));
  }

  static String everything() throws IOException {
    return Files.readString(Path.of("src/test/resources/everything.yaml"));
  }

  static String render(String values) {
    return helm(values, "template", "trial", FOLDER, "--kube-version=1.34.0", "--values=-");
  }

  /** Installs a release, or upgrades it. */
  static void install(ApiServer api, String release, String values) {
    helm(
        values,
        "upgrade",
        "--install",
        release,
        FOLDER,
        "--kubeconfig=" + api.kubeconfig(),
        "--values=-");
  }

  static String helm(String input, Object... words) {
    return Child.run(
        Stream.concat(
                Stream.of(Programs.require("helm"), "--namespace=plimsoll"),
                Stream.of(words).map(Object::toString))
            .toList(),
        input,
        Duration.ofMinutes(2));
  }
}
