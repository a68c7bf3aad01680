package dev.plimsoll.etcd;

import static dev.plimsoll.etcd.Hosts.field;
import static dev.plimsoll.etcd.Hosts.once;
import static dev.plimsoll.etcd.Hosts.report;
import static dev.plimsoll.etcd.Hosts.sizes;
import static dev.plimsoll.etcd.Hosts.write;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.storage.Advice;
import dev.plimsoll.spi.storage.StorageSummary;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.StoreMember;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.TcpProxy;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@RealServers({"etcd", "etcdctl"})
class ScanningTest {
  @Test
  void aPageThatIsTooLargeIsAskedForInParts(Etcd etcd) {
    write(etcd, "a-small", 90, 0);
    IntStream.range(0, 40).forEach(n -> etcd.put("/registry/secrets/ns/" + n, 1 << 20));
    assertThat(sizes(once(etcd.endpoint()))).isEqualTo(etcd.sizes());
  }

  @Test
  void narrowedRangesMissNoKey(Etcd etcd) throws Exception {
    Random random = new Random(1);
    byte[] alphabet = {0, 1, '/', 'a', (byte) 0xfe, (byte) 0xff};
    Base64.Encoder base64 = Base64.getEncoder();
    HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    for (int batch = 0; batch < 400; batch++) {
      String puts =
          Stream.generate(
                  () -> {
                    byte[] key = new byte[1 + random.nextInt(16)];
                    IntStream.range(0, key.length)
                        .forEach(i -> key[i] = alphabet[random.nextInt(alphabet.length)]);
                    return "{\"requestPut\":{\"key\":\"" + base64.encodeToString(key) + "\"}}";
                  })
              .distinct()
              .limit(128)
              .collect(joining(","));
      http.send(
          HttpRequest.newBuilder(URI.create(etcd.endpoint() + "/v3/kv/txn"))
              .POST(HttpRequest.BodyPublishers.ofString("{\"success\":[" + puts + "]}"))
              .build(),
          HttpResponse.BodyHandlers.discarding());
    }
    assertThat(sizes(once(etcd.endpoint()))).hasSizeGreaterThan(35_000).isEqualTo(etcd.sizes());
  }

  @Test
  void pagesAreOfOneRevisionWhileWritesGoOn(Etcd etcd) {
    write(etcd, "a", 200, 50_000);
    long base = etcd.revision();
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<?> writer =
        CompletableFuture.runAsync(
            () -> {
              for (int n = 0; !done.get(); n++) {
                etcd.put("/z/" + n, 1);
              }
            });
    StorageSummary report = report(once(etcd.endpoint()));
    done.set(true);
    writer.join();
    assertThat(report.totals().objects()).isEqualTo(200 + report.revision() - base);
  }

  @Test
  void everyMemberIsFoundFromOneAddressWithoutAScheme() {
    try (Etcd etcd = Etcd.builder().members(3).flag("--quota-backend-bytes=123456789").start()) {
      StoreFacts facts = report(once(etcd.endpoint().replace("http://", ""))).facts();
      assertThat(facts.quotaBytes()).hasValue(123_456_789);
      assertThat(facts.members())
          .extracting(StoreMember::endpoint)
          .containsExactlyInAnyOrder(etcd.endpoint(0), etcd.endpoint(1), etcd.endpoint(2));
      assertThat(facts.members())
          .allMatch(member -> member.sizeBytes().isPresent())
          .filteredOn(member -> member.leader().orElseThrow())
          .hasSize(1);
    }
  }

  @Test
  void historyIsMeasuredAndLeavesNoFile(Etcd etcd) {
    etcd.put("/registry/leases/ns/a", 1000);
    etcd.put("/registry/leases/ns/a", 10);
    // The first snapshot makes etcd commit, after which its size stands still.
    report(once(etcd.endpoint()).set("etcd.history", "true"));
    StorageSummary report = report(once(etcd.endpoint()).set("etcd.history", "true"));
    assertThat(report.totals().historyBytes()).hasValue(1000);
    assertThat(report.revision()).isEqualTo(etcd.revision());
    assertThat(report.facts().members().get(0).sizeBytes())
        .hasValue(field(etcd.etcdctl("endpoint", "status", "-w", "json"), "dbSize"));
    // A test in another JVM may have one there for an instant.
    await()
        .untilAsserted(
            () ->
                assertThat(Path.of(System.getProperty("java.io.tmpdir")))
                    .isDirectoryNotContaining("glob:**/plimsoll*.tmp"));
  }

  @Test
  void aSnapshotCutShortIsAFailureAndNoTotal(Etcd etcd) {
    write(etcd, "a", 20, 500_000);
    try (TcpProxy proxy = TcpProxy.to(etcd.endpoint())) {
      proxy.restoreFor(3_000_000);
      assertThat(
              catchThrowableOfType(
                      PlimsollException.class, once(proxy.url()).set("etcd.history", "true")::start)
                  .code())
          .isEqualTo(PlimsollException.Code.UNAVAILABLE);
    }
  }

  @Test
  void followingTheAdviceRepairsAnEtcdThatIsOutOfSpace() {
    try (Etcd etcd = Etcd.builder().flag("--quota-backend-bytes=8388608").start()) {
      assertThatThrownBy(
              () ->
                  IntStream.range(0, 1000).forEach(n -> etcd.put("/registry/leases/ns/a", 300_000)))
          .hasMessageContaining("database space exceeded");

      StorageSummary full = report(once(etcd.endpoint()));
      assertThat(full.facts().alarms()).containsExactly("NOSPACE");
      assertThat(full.totals().valueBytes()).isEqualTo(300_000);
      assertThat(full.advice())
          .extracting(Advice::code)
          .containsExactly("Compact", "Defragment", "Disarm");
      assertThat(
              report(once(etcd.endpoint()).set("etcd.history", "true"))
                  .advice()
                  .get(0)
                  .reclaimableBytes()
                  .orElseThrow())
          .isEqualTo(300_000 * (full.revision() - 2));
      assertThat(report(Hosts.reading(etcd.database(0))).facts().alarms())
          .containsExactly("NOSPACE");

      String prefix = "ETCDCTL_ENDPOINTS=" + etcd.endpoint() + " etcdctl ";
      full.advice().stream()
          .flatMap(advice -> advice.commands().stream())
          .forEach(
              command -> {
                if (command.endsWith("disarm")) {
                  assertThat(report(once(etcd.endpoint())).advice())
                      .extracting(Advice::code)
                      .containsExactly("Disarm");
                }
                assertThat(command).startsWith(prefix);
                etcd.etcdctl(command.substring(prefix.length()).split(" "));
              });
      etcd.put("/registry/leases/ns/a", 300_000);
      assertThat(report(once(etcd.endpoint())).advice()).isEmpty();
    }
  }

  @Test
  void historyOfUnderHalfTheDatabaseIsAdvisedOnUntilItIsCompacted(Etcd etcd) {
    write(etcd, "a", 120, 30_000);
    assertThat(report(once(etcd.endpoint())).advice()).isEmpty();
    write(etcd, "a", 80, 30_000);
    StorageSummary measured = report(once(etcd.endpoint()).set("etcd.history", "true"));
    StorageSummary live = report(once(etcd.endpoint()));
    assertThat(
            100
                * measured.totals().historyBytes().orElseThrow()
                / live.facts().members().get(0).inUseBytes().orElseThrow())
        .isBetween(36L, 43L);
    assertThat(live.advice())
        .filteredOn(advice -> advice.code().equals("Compact"))
        .singleElement()
        .satisfies(advice -> assertThat(advice.message()).contains("--history"));

    etcd.compact();
    assertThat(report(once(etcd.endpoint())).advice())
        .extracting(Advice::code)
        .doesNotContain("Compact");
  }

  @Test
  void passwordsAreCheckedAndNeverRepeated(Etcd etcd) {
    etcd.put("/registry/pods/ns/a", 5);
    Stream.of(
            "user add root:root-pw",
            "user grant-role root root",
            "user add nobody:nobody-pw",
            "auth enable")
        .forEach(command -> etcd.etcdctl(command.split(" ")));

    assertThat(sizes(once(etcd.endpoint()).set("etcd.user", "root:root-pw"))).hasSize(1);
    assertThat(
            sizes(
                once(etcd.endpoint())
                    .set("etcd.history", "true")
                    .environment(Map.of("ETCDCTL_USER", "root", "ETCDCTL_PASSWORD", "root-pw"))))
        .hasSize(1);
    assertThatThrownBy(once(etcd.endpoint())::start).hasMessageContaining("needs a user");
    assertThatThrownBy(once(etcd.endpoint()).set("etcd.user", "root:wrong-pw")::start)
        .hasMessageContaining("refused the user name or password")
        .hasMessageNotContaining("wrong-pw");
    assertThatThrownBy(once(etcd.endpoint()).set("etcd.user", "nobody:nobody-pw")::start)
        .hasMessageContaining("denied permission");

    Stream.of(
            "role add reader",
            "role grant-permission reader read --from-key ",
            "user grant-role nobody reader")
        .forEach(command -> etcd.etcdctl(("--user=root:root-pw " + command).split(" ", -1)));
    assertThat(sizes(once(etcd.endpoint()).set("etcd.user", "nobody:nobody-pw"))).hasSize(1);
    assertThatThrownBy(
            once(etcd.endpoint()).set("etcd.user", "nobody:nobody-pw").set("etcd.history", "true")
                ::start)
        .hasMessageContaining("be root for --history");

    try (Plimsoll plimsoll =
        Hosts.following(etcd.endpoint()).set("etcd.user", "root:root-pw").start()) {
      etcd.stop(0);
      etcd.start();
      etcd.etcdctl("--user=root:root-pw", "put", "/registry/pods/ns/b", "abc");
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> plimsoll.storage().of("pods").valueBytes() == 8);
    }
  }

  @Test
  void anExpiredTokenIsRenewedWithoutFallingBehind(@TempDir Path folder) throws IOException {
    Path secret = Files.writeString(folder.resolve("secret"), "only for this test");
    try (Etcd etcd =
        Etcd.builder()
            .flag("--auth-token=jwt,sign-method=HS256,ttl=1s,priv-key=" + secret)
            .start()) {
      Stream.of("user add root:root-pw", "user grant-role root root", "auth enable")
          .forEach(command -> etcd.etcdctl(command.split(" ")));
      try (Plimsoll plimsoll =
          Hosts.following(etcd.endpoint()).set("etcd.user", "root:root-pw").start()) {
        await()
            .during(Duration.ofSeconds(3))
            .pollInterval(Duration.ofMillis(5))
            .failFast(() -> plimsoll.storage().status().message().contains("refused"))
            .until(() -> plimsoll.storage().status().message().isEmpty());
      }
    }
  }

  @Test
  void httpsIsNeverPlaintext(Etcd etcd) {
    assertThatThrownBy(
            once(etcd.endpoint().replace("http:", "https:")).set("etcd.dial-timeout", "2s")::start)
        .hasMessageStartingWith("etcd at https://");
  }
}
