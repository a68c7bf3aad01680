package dev.plimsoll.etcd;

import static dev.plimsoll.etcd.Hosts.awaitStale;
import static dev.plimsoll.etcd.Hosts.awaitTruth;
import static dev.plimsoll.etcd.Hosts.following;
import static dev.plimsoll.etcd.Hosts.write;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.storage.StoreMember;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.TcpProxy;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * After each failure of the connection or the cluster, the ledger is stale and then right again.
 */
@RealServers({"etcd", "etcdctl"})
class FollowingTest {
  @Test
  void followsPutsAndDeletesFromAnEmptyStore(Etcd etcd) {
    try (Plimsoll plimsoll = following(etcd.endpoint()).start()) {
      write(etcd, "a", 30, 0);
      etcd.etcdctl("del", "--prefix", "/registry/pods/ns-1/");
      awaitTruth(plimsoll, etcd);
    }
    await()
        .until(
            () ->
                Thread.getAllStackTraces().keySet().stream()
                    .noneMatch(t -> t.getName().startsWith("plimsoll")));
  }

  @Test
  void resumesAfterACutWithoutListingAgain(Etcd etcd) {
    write(etcd, "large", 20, 100_000);
    write(etcd, "a", 10, 10);
    try (TcpProxy proxy = TcpProxy.to(etcd.endpoint());
        Plimsoll plimsoll = following(proxy.url()).start()) {
      proxy.cut();
      awaitStale(plimsoll);
      long before = proxy.bytesReceived();
      etcd.delete("/registry/pods/ns-0/a-0");
      write(etcd, "b", 5, 10);
      proxy.restore();
      awaitTruth(plimsoll, etcd);
      assertThat(proxy.bytesReceived() - before).isLessThan(1_000_000);
    }
  }

  @Test
  void losesNothingWhenCutInMidCatchUp(Etcd etcd) {
    write(etcd, "a", 10, 10);
    try (TcpProxy proxy = TcpProxy.to(etcd.endpoint());
        Plimsoll plimsoll = following(proxy.url()).start()) {
      proxy.cut();
      awaitStale(plimsoll);
      etcd.delete("/registry/pods/ns-0/a-0");
      // More than one message may hold, so this also needs fragments.
      write(etcd, "backlog", 40, 1_000_000);
      for (int bytes : List.of(400_000, 5_000_000)) {
        proxy.restoreFor(bytes);
        await().atMost(Duration.ofMinutes(1)).until(proxy::isCut);
        assertThat(plimsoll.storage().status().state()).isEqualTo(SourceStatus.State.STALE);
      }
      long watched =
          Hosts.watchedDuring(
              plimsoll,
              () -> {
                proxy.restore();
                awaitTruth(plimsoll, etcd);
              });
      assertThat(watched).isEqualTo(41);
    }
  }

  @Test
  void aFrozenEtcdIsMarkedWithin30SecondsByDefault(Etcd etcd) {
    write(etcd, "a", 5, 10);
    try (TcpProxy proxy = TcpProxy.to(etcd.endpoint());
        Plimsoll plimsoll =
            Plimsoll.builder().discoverPlugins().set("etcd.endpoints", proxy.url()).start()) {
      proxy.stall();
      write(etcd, "b", 5, 10);
      await()
          .atMost(Duration.ofSeconds(30))
          .until(() -> plimsoll.storage().status().state() == SourceStatus.State.STALE);
      assertThat(plimsoll.storage().status().message()).contains("did not answer within 5s");
      proxy.restore();
      awaitTruth(plimsoll, etcd);
    }
  }

  @Test
  void survivesARestart(Etcd etcd) {
    write(etcd, "a", 10, 10);
    try (Plimsoll plimsoll = following(etcd.endpoint()).start()) {
      etcd.stop(0);
      awaitStale(plimsoll);
      assertThat(plimsoll.storage().of("pods").objects()).isEqualTo(10);
      etcd.start();
      write(etcd, "a", 15, 20);
      awaitTruth(plimsoll, etcd);
    }
  }

  /** With no later write, the compaction erases the very next revision's tombstone. */
  @ParameterizedTest
  @ValueSource(ints = {0, 5})
  void seesADeleteThatWasCompactedAway(int laterWrites, Etcd etcd) {
    write(etcd, "a", 10, 10);
    try (TcpProxy proxy = TcpProxy.to(etcd.endpoint());
        Plimsoll plimsoll = following(proxy.url()).start()) {
      proxy.cut();
      awaitStale(plimsoll);
      etcd.delete("/registry/pods/ns-0/a-0");
      write(etcd, "b", laterWrites, 10);
      etcd.compact();
      proxy.restore();
      awaitTruth(plimsoll, etcd);
    }
  }

  /** With 20 writes the restored cluster has our revision again, and with as many keys. */
  @ParameterizedTest
  @ValueSource(ints = {0, 20, 30})
  void startsOverAfterARestore(int writesAfterRestore, Etcd etcd, @TempDir Path folder) {
    write(etcd, "a", 10, 10);
    etcd.etcdctl("snapshot", "save", folder.resolve("backup").toString());
    write(etcd, "b", 20, 10);
    try (TcpProxy proxy = TcpProxy.to(etcd.endpoint());
        Plimsoll plimsoll = following(proxy.url()).start()) {
      proxy.cut();
      awaitStale(plimsoll);
      etcd.restore(folder.resolve("backup"));
      write(etcd, "b", writesAfterRestore, 500);
      proxy.restore();
      awaitTruth(plimsoll, etcd);
      write(etcd, "a", 3, 77);
      awaitTruth(plimsoll, etcd);
    }
  }

  @Test
  void survivesTheLossOfAMemberAndThenOfQuorum() {
    try (Etcd etcd = Etcd.builder().members(3).start();
        Plimsoll plimsoll =
            following(IntStream.range(0, 3).mapToObj(etcd::endpoint).collect(joining(",")))
                .start()) {
      write(etcd, "a", 10, 10);
      etcd.stop(0);
      await().atMost(Duration.ofMinutes(1)).ignoreExceptions().until(() -> etcd.revision() > 0);
      write(etcd, "b", 10, 10);
      awaitTruth(plimsoll, etcd);
      await()
          .atMost(Duration.ofMinutes(1))
          .untilAsserted(
              () ->
                  assertThat(plimsoll.storage().report().facts().members())
                      .hasSize(3)
                      .filteredOn(member -> member.sizeBytes().isEmpty())
                      .extracting(StoreMember::endpoint)
                      .containsExactly(etcd.endpoint(0)));

      // The member being watched stays up, so only its lack of a leader shows the failure.
      etcd.stop(2);
      await()
          .atMost(Duration.ofSeconds(30))
          .until(() -> plimsoll.storage().status().state() == SourceStatus.State.STALE);
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> plimsoll.storage().status().message().contains("has no leader"));
      etcd.start();
      write(etcd, "a", 12, 99);
      awaitTruth(plimsoll, etcd);
    }
  }
}
