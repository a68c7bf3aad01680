package dev.plimsoll.testkit.internal;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Headless Chromium, kept off the network. */
public final class Browser {
  private static final int PATIENCE_SECONDS = 120;

  private Browser() {}

  /** Returns a page's markup once its scripts have run. */
  public static String render(String url, Path scratch) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                "chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--user-data-dir=" + scratch.resolve("profile"),
                "--window-size=1400,1000",
                "--virtual-time-budget=2000",
                "--dump-dom",
                url));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    Path page = scratch.resolve("page.html");
    Path log = scratch.resolve("chromium.log");
    Process process =
        new ProcessBuilder(command)
            .redirectOutput(page.toFile())
            .redirectError(log.toFile())
            .start();
    try {
      if (!process.waitFor(PATIENCE_SECONDS, SECONDS) || process.exitValue() != 0) {
        throw new IOException("chromium failed: " + Files.readString(log));
      }
      return Files.readString(page);
    } finally {
      process.destroyForcibly();
    }
  }
}
