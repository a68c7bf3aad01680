package dev.plimsoll.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** {@code plimsoll serve} in a JVM of its own, on free ports of loopback. */
final class Served implements AutoCloseable {
  private final Process process;
  private final Map<String, String> urls = new HashMap<>();

  Served(Map<String, String> environment, Object... flags) throws IOException {
    this(System.getProperty("java.class.path"), environment, flags);
  }

  Served(String classPath, Map<String, String> environment, Object... flags) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath,
                Main.class.getName(),
                "serve",
                "--broker-bind-address=0"));
    Stream.of("metrics", "health-probe", "http")
        .forEach(port -> command.add("--" + port + "-bind-address=127.0.0.1:0"));
    Stream.of(flags).map(String::valueOf).forEach(command::add);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().clear();
    builder.environment().putAll(environment);
    process = builder.start();
    process
        .errorReader()
        .lines()
        .filter(line -> line.contains(" on http"))
        .limit(3)
        .map(line -> line.split(" ", -1))
        .forEach(words -> urls.put(words[1], words[3]));
    await()
        .atMost(Duration.ofMinutes(1))
        .ignoreExceptions()
        .until(() -> get("health", "/readyz").equals("ok\n"));
  }

  Process process() {
    return process;
  }

  String url(String port) {
    return urls.get(port);
  }

  String get(String port, String path) throws IOException {
    try (InputStream answer = URI.create(url(port) + path).toURL().openStream()) {
      return new String(answer.readAllBytes(), UTF_8);
    }
  }

  JsonNode api(String route) throws IOException {
    return new JsonMapper().readTree(get("http", "/api/v1/" + route));
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
