package dev.plimsoll.distribution;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A running {@code plimsoll serve}, reached at the addresses that it prints. */
record Served(Running running) implements AutoCloseable {
  /** The ports that {@code run} has, on loopback. */
  static final List<String> ON_LOOPBACK =
      List.of(
          "--broker-bind-address=127.0.0.1:0",
          "--metrics-bind-address=127.0.0.1:0",
          "--health-probe-bind-address=127.0.0.1:0");

  /** Waits for an answer of 200 from {@code health}, {@code metrics} or {@code http}. */
  String get(String port, String path) {
    return patiently()
        .until(
            () -> {
              try (InputStream body = URI.create(url(port) + path).toURL().openStream()) {
                return new String(body.readAllBytes(), UTF_8);
              }
            },
            Objects::nonNull);
  }

  JsonNode api(String path) {
    return new JsonMapper().readTree(get("http", "/api/v1/" + path));
  }

  ConditionFactory patiently() {
    return Awaitility.await()
        .atMost(Duration.ofMinutes(2))
        .failFast(
            () ->
                assertThat(running.process().isAlive())
                    .as(Files.readString(running.err()))
                    .isTrue())
        .ignoreExceptions();
  }

  /** Waits until the port is open, and returns its URL, or the stream's address. */
  String url(String port) {
    Pattern opened = Pattern.compile(port + " on (\\S+)\n");
    return patiently()
        .until(() -> opened.matcher(Files.readString(running.err())), Matcher::find)
        .group(1);
  }

  @Override
  public void close() {
    running.close();
  }
}
