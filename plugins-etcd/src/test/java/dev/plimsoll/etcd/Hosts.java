package dev.plimsoll.etcd;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.core.ActivitySampler;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.storage.StorageActivity.Writes;
import dev.plimsoll.spi.storage.StorageSummary;
import dev.plimsoll.spi.storage.Usage;
import dev.plimsoll.testkit.Etcd;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Plimsoll as these tests assemble it, and its key sizes in the shape that {@link Etcd} gives. */
final class Hosts {
  private Hosts() {}

  static Plimsoll.Builder following(String endpoints) {
    return Plimsoll.builder()
        .discoverPlugins()
        .set("etcd.endpoints", endpoints)
        .set("etcd.heartbeat", "100ms");
  }

  static Plimsoll.Builder once(String endpoints) {
    return following(endpoints).set("follow", "false");
  }

  static Plimsoll.Builder reading(Path file) {
    return Plimsoll.builder().discoverPlugins().set("etcd.snapshot", file.toString());
  }

  static StorageSummary report(Plimsoll.Builder builder) {
    try (Plimsoll plimsoll = builder.start()) {
      return plimsoll.storage().report();
    }
  }

  static Map<String, Integer> sizes(Plimsoll.Builder builder) {
    try (Plimsoll plimsoll = builder.start()) {
      return sizes(plimsoll);
    }
  }

  static Map<String, Integer> sizes(Plimsoll plimsoll) {
    return plimsoll
        .storage()
        .keys(place -> true, comparingLong(Usage::valueBytes), Integer.MAX_VALUE)
        .stream()
        .filter(key -> key.usage().objects() == 1)
        .collect(
            toMap(key -> new String(key.key(), ISO_8859_1), key -> (int) key.usage().valueBytes()));
  }

  static void awaitTruth(Plimsoll plimsoll, Etcd etcd) {
    Map<String, Integer> truth = etcd.sizes();
    long revision = etcd.revision();
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () -> {
              StorageSummary report = plimsoll.storage().report();
              assertThat(report.status().message()).isEmpty();
              assertThat(report.revision()).isEqualTo(revision);
              assertThat(sizes(plimsoll)).isEqualTo(truth);
              assertThat(report.totals().valueBytes())
                  .isEqualTo(truth.values().stream().mapToLong(size -> size).sum());
            });
  }

  static void awaitStale(Plimsoll plimsoll) {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> plimsoll.storage().status().state() == SourceStatus.State.STALE);
  }

  static void write(Etcd etcd, String name, int count, int bytes) {
    IntStream.range(0, count)
        .forEach(n -> etcd.put("/registry/pods/ns-" + n % 3 + "/" + name + "-" + n, bytes + n));
  }

  /** Raises an alarm through etcd's JSON gateway, since etcdctl can only list and disarm them. */
  static void raiseAlarm(Etcd etcd, String memberId, String alarm) throws Exception {
    String json =
        "{\"action\":\"ACTIVATE\",\"memberID\":\"%s\",\"alarm\":\"%s\"}".formatted(memberId, alarm);
    send(
        HttpRequest.newBuilder(URI.create(etcd.endpoint() + "/v3/maintenance/alarm"))
            .POST(HttpRequest.BodyPublishers.ofString(json)));
    assertThat(etcd.etcdctl("alarm", "list")).contains(alarm);
  }

  static String send(HttpRequest.Builder request) throws Exception {
    return HttpClient.newBuilder()
        .version(HttpClient.Version.HTTP_1_1)
        .build()
        .send(request.build(), HttpResponse.BodyHandlers.ofString())
        .body();
  }

  static String firstMemberId(Etcd etcd) {
    return Long.toUnsignedString(
        Long.parseUnsignedLong(etcd.etcdctl("member", "list").split(",", 2)[0], 16));
  }

  /** Returns the first number that etcdctl's {@code -w fields} or JSON gives for a field. */
  static long field(String output, String name) {
    return Long.parseLong(
        Pattern.compile('"' + name + "\" ?: ?(\\d+)")
            .matcher(output)
            .results()
            .findFirst()
            .orElseThrow()
            .group(1));
  }

  /** Counts the changes that came by the watch, and not by a new list, while some code ran. */
  static long watchedDuring(Plimsoll plimsoll, Runnable code) {
    try (ActivitySampler sampler = plimsoll.storage().sampleActivity(Duration.ofHours(1))) {
      code.run();
      sampler.sample();
      return plimsoll.storage().activity().orElseThrow().totalsByResource().values().stream()
          .mapToLong(Writes::count)
          .sum();
    }
  }
}
