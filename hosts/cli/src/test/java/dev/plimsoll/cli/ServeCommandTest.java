package dev.plimsoll.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ServeCommandTest {
  @Test
  void theDemoIsServedUntilSigtermWhichIsExitZero() throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "demo",
                "--serve",
                "--http-bind-address",
                "127.0.0.1:0")
            .start();
    try {
      String url =
          process
              .errorReader()
              .lines()
              .filter(line -> line.contains("http://"))
              .findFirst()
              .orElseThrow()
              .replaceFirst(".* ", "");
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .until(
              () -> {
                try (InputStream answer =
                    URI.create(url + "/api/v1/vpa/audit").toURL().openStream()) {
                  return new String(answer.readAllBytes(), UTF_8).contains("TargetMissing");
                }
              });
      process.toHandle().destroy();
      assertThat(process.waitFor()).isZero();
    } finally {
      process.destroyForcibly();
    }
  }

  @Test
  void whatCannotBeServedIsSaidBeforeListening() {
    Run.of("serve").assertFailed(2, "nothing to serve");
    Run.of("serve", "--metrics-bind-address", "nowhere").assertFailed(2, "is not an address");
    Run.of("serve", "--http-bind-address", ":0").assertFailed(2, "--token-file");
    Run.of("run", "--zap-devel", "--zap-log-level=debug").assertFailed(2, "no lister source");
    Run.of("plugins", "-o", "html").assertFailed(2, "storage");
  }
}
