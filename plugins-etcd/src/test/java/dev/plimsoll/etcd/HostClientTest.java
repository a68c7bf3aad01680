package dev.plimsoll.etcd;

import static dev.plimsoll.etcd.Hosts.awaitStale;
import static dev.plimsoll.etcd.Hosts.awaitTruth;
import static dev.plimsoll.etcd.Hosts.firstMemberId;
import static dev.plimsoll.etcd.Hosts.raiseAlarm;
import static dev.plimsoll.etcd.Hosts.report;
import static dev.plimsoll.etcd.Hosts.sizes;
import static dev.plimsoll.etcd.Hosts.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.storage.StorageSummary;
import dev.plimsoll.spi.storage.StoreMember;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.TcpProxy;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.grpc.Status;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each way in which jetcd's client loses events or waits for ever, with the client's defaults. */
@RealServers({"etcd", "etcdctl"})
class HostClientTest {
  private static Client client(String url) {
    return Client.builder().endpoints(url).build();
  }

  /** The long timeout keeps a watch that has died unnoticed from being replaced during a test. */
  private static Plimsoll.Builder through(Client client) {
    return Plimsoll.builder()
        .plugin(EtcdPlugin.withClient(client))
        .set("etcd.heartbeat", "100ms")
        .set("request-timeout", "4m");
  }

  private static void awaitWatchers(Etcd etcd, int count) {
    HttpRequest.Builder metrics = HttpRequest.newBuilder(URI.create(etcd.endpoint() + "/metrics"));
    await().until(() -> Hosts.send(metrics).contains("mvcc_watcher_total " + count + "\n"));
  }

  @Test
  void closingEndsOurWatchAndLeavesTheClientAndItsWatchesOpen(Etcd etcd) throws Exception {
    ByteSequence key = ByteSequence.from("/own", UTF_8);
    try (Client client = client(etcd.endpoint())) {
      CountDownLatch heard = new CountDownLatch(1);
      client.getWatchClient().watch(key, response -> heard.countDown());
      try (Plimsoll plimsoll = through(client).start()) {
        write(etcd, "a", 30, 0);
        etcd.etcdctl("del", "--prefix", "/registry/pods/ns-1/");
        awaitTruth(plimsoll, etcd);
        awaitWatchers(etcd, 2);
      }
      awaitWatchers(etcd, 1);
      client.getKVClient().put(key, key).get();
      await().until(() -> heard.getCount() == 0);
    }
  }

  @Test
  void membersAlarmsAndHistoryAreRead(Etcd etcd) throws Exception {
    etcd.put("/registry/leases/ns/a", 1000);
    etcd.put("/registry/leases/ns/a", 10);
    raiseAlarm(etcd, firstMemberId(etcd), "NOSPACE");
    raiseAlarm(etcd, "0", "CORRUPT");
    try (Client client = client(etcd.endpoint())) {
      StorageSummary report =
          report(through(client).set("follow", "false").set("etcd.history", "true"));

      assertThat(report.totals().historyBytes()).hasValue(1000);
      assertThat(report.facts().alarms()).containsExactly("CORRUPT", "NOSPACE");
      StoreMember member = report.facts().members().get(0);
      assertThat(member.endpoint()).isEqualTo(etcd.endpoint());
      assertThat(member.leader()).hasValue(true);
      assertThat(member.inUseBytes()).isPresent();
    }
  }

  /** jetcd would resume from the revision at which the watch was created, past the backlog. */
  @Test
  void aWatchThatIsCutBeforeItsBacklogArrivesLosesNothing(Etcd etcd) {
    write(etcd, "a", 10, 10);
    try (TcpProxy proxy = TcpProxy.to(etcd.endpoint());
        Client client = client(proxy.url());
        Plimsoll plimsoll = through(client).start()) {
      awaitWatchers(etcd, 1);
      proxy.cut();
      awaitStale(plimsoll);
      etcd.delete("/registry/pods/ns-0/a-0");
      write(etcd, "backlog", 3, 1_000_000);
      proxy.restoreFor(400_000);
      await().atMost(Duration.ofMinutes(1)).until(proxy::isCut);
      long watched =
          Hosts.watchedDuring(
              plimsoll,
              () -> {
                proxy.restore();
                awaitTruth(plimsoll, etcd);
              });
      assertThat(watched).isEqualTo(4);
    }
  }

  /** After either status, jetcd neither resumes the watch nor says that it is closed. */
  @ParameterizedTest
  @ValueSource(strings = {"OK", "UNAVAILABLE"})
  void aWatchThatEndsWithoutADescriptionIsReplaced(Status.Code code, Etcd etcd) throws IOException {
    try (InterceptingProxy proxy = new InterceptingProxy(etcd.endpoint());
        Client client = client(proxy.url());
        Plimsoll plimsoll = through(client).start()) {
      await().until(() -> proxy.end("Watch", code.toStatus()));
      write(etcd, "a", 5, 10);
      awaitTruth(plimsoll, etcd);
    }
  }

  /** With no heartbeat, only the watch's error shows the loss. jetcd then closes it for good. */
  @Test
  void aWatchThatLosesItsLeaderIsMarkedAndReplaced() {
    try (Etcd etcd = Etcd.builder().members(2).start();
        Client client = client(etcd.endpoint(0));
        Plimsoll plimsoll = through(client).set("etcd.heartbeat", "1h").start()) {
      write(etcd, "a", 5, 10);
      awaitTruth(plimsoll, etcd);
      etcd.stop(1);
      awaitStale(plimsoll);
      etcd.start();
      write(etcd, "b", 5, 10);
      awaitTruth(plimsoll, etcd);
    }
  }

  @Test
  void pagesAndBacklogsOverTheClientsMessageLimitAreRead(Etcd etcd) {
    write(etcd, "a", 6, 1_000_000);
    try (TcpProxy proxy = TcpProxy.to(etcd.endpoint());
        Client client = client(proxy.url());
        Plimsoll plimsoll = through(client).start()) {
      assertThat(sizes(plimsoll)).isEqualTo(etcd.sizes());
      proxy.cut();
      awaitStale(plimsoll);
      write(etcd, "b", 6, 1_000_000);
      proxy.restore();
      awaitTruth(plimsoll, etcd);
    }
  }

  @Test
  void oneRevisionOverTheMessageLimitCostsOneList(Etcd etcd) {
    IntStream.range(0, 50).forEach(n -> etcd.put("/long/" + "k".repeat(100_000) + n, 1));
    try (TcpProxy proxy = TcpProxy.to(etcd.endpoint());
        Client client = client(proxy.url());
        Plimsoll plimsoll = through(client).start()) {
      etcd.etcdctl("del", "--prefix", "/long/");
      awaitTruth(plimsoll, etcd);
      await()
          .during(Duration.ofSeconds(1))
          .pollInterval(Duration.ofMillis(2))
          .until(() -> plimsoll.storage().status().state() == SourceStatus.State.SYNCED);
    }
  }

  @Test
  void aDeleteThatWasCompactedAwayAndARestoreAreSeen(Etcd etcd, @TempDir Path folder) {
    write(etcd, "a", 10, 10);
    etcd.etcdctl("snapshot", "save", folder.resolve("backup").toString());
    try (TcpProxy proxy = TcpProxy.to(etcd.endpoint());
        Client client = client(proxy.url());
        Plimsoll plimsoll = through(client).start()) {
      proxy.cut();
      awaitStale(plimsoll);
      etcd.delete("/registry/pods/ns-0/a-0");
      etcd.compact();
      proxy.restore();
      awaitTruth(plimsoll, etcd);

      proxy.cut();
      awaitStale(plimsoll);
      etcd.restore(folder.resolve("backup"));
      write(etcd, "b", 5, 500);
      proxy.restore();
      awaitTruth(plimsoll, etcd);
    }
  }

  @Test
  void aFrozenEtcdIsMarked(Etcd etcd) {
    try (TcpProxy proxy = TcpProxy.to(etcd.endpoint());
        Client client = client(proxy.url());
        Plimsoll plimsoll = through(client).set("etcd.dial-timeout", "2s").start()) {
      proxy.stall();
      awaitStale(plimsoll);
      assertThat(plimsoll.storage().status().message()).contains("did not answer within 2s");
    }
  }

  /** The client has never connected. One that has may still send a call into the dying channel. */
  @Test
  void anEtcdThatIsDownFailsTheStartThoughJetcdWouldWaitForEver(Etcd etcd) {
    try (TcpProxy proxy = TcpProxy.to(etcd.endpoint())) {
      proxy.cut();
      try (Client client = client(proxy.url())) {
        assertThatThrownBy(through(client).set("request-timeout", "1s")::start)
            .hasMessageContaining("did not answer within 1s");
      }
    }
  }
}
