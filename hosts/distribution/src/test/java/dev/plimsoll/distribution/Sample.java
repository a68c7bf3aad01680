package dev.plimsoll.distribution;

import static org.awaitility.Awaitility.await;

import dev.plimsoll.testkit.ApiServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** The cluster that the demo was made from. */
final class Sample {
  private static final Path FOLDER = Path.of("../cli/sample");

  private Sample() {}

  static void applyTo(ApiServer api) throws IOException {
    api.apply(Files.readString(FOLDER.resolve("crds.yaml")));
    api.kubectl("wait", "--for=condition=Established", "crd", "--all");
    api.apply(Files.readString(FOLDER.resolve("cluster.yaml")));
    api.startControllers();
    await()
        .atMost(Duration.ofMinutes(2))
        .until(
            () ->
                api.kubectl("get", "pods", "-A", "-l", "app in (checkout,storefront)", "-o", "name")
                        .lines()
                        .count()
                    == 7);
  }
}
