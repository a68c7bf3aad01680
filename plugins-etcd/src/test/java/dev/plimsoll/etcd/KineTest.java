package dev.plimsoll.etcd;

import static dev.plimsoll.etcd.Hosts.awaitStale;
import static dev.plimsoll.etcd.Hosts.following;
import static dev.plimsoll.etcd.Hosts.once;
import static dev.plimsoll.etcd.Hosts.report;
import static dev.plimsoll.etcd.Hosts.sizes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.etcd.FakeKine.Paging;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.storage.StorageSummary;
import dev.plimsoll.spi.storage.StoreMember;
import dev.plimsoll.testkit.tools.TcpProxy;
import java.io.IOException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KineTest {
  private static void write(FakeKine kine, int count, int bytes) {
    IntStream.range(0, count).forEach(n -> kine.put("/registry/pods/ns/p-" + n, bytes + n));
  }

  private static void awaitTruth(Plimsoll plimsoll, FakeKine kine) {
    await()
        .untilAsserted(
            () -> {
              assertThat(plimsoll.storage().report().revision()).isEqualTo(kine.revision());
              assertThat(plimsoll.storage().status().state()).isEqualTo(SourceStatus.State.SYNCED);
              assertThat(sizes(plimsoll)).isEqualTo(kine.sizes());
            });
  }

  /** There are enough keys that a scan of etcd would narrow its range. */
  @ParameterizedTest
  @EnumSource(names = {"FROM_KEY", "AFTER_TRIMMED_KEY"})
  void everyKeyUnderASlashIsListed(Paging paging) throws IOException {
    try (FakeKine kine = new FakeKine(paging)) {
      IntStream.range(0, 35_000).forEach(n -> kine.put("/registry/pods/ns/p-" + n, n % 7));
      kine.put("/bootstrap/0a1b", 900);
      kine.delete("/registry/pods/ns/p-1");
      assertThat(sizes(once(kine.url()))).hasSize(35_001).isEqualTo(kine.sizes());
    }
  }

  @Test
  void aListThatIsShorterThanTheCountIsAFailure() throws IOException {
    try (FakeKine kine = new FakeKine(Paging.BROKEN)) {
      write(kine, 99, 0);
      assertThatThrownBy(once(kine.url())::start).hasMessageContaining("counts 100 keys, but");
    }
  }

  @Test
  void whatKineDoesNotTellIsUnknown() throws IOException {
    try (FakeKine kine = new FakeKine(Paging.FROM_KEY)) {
      write(kine, 5, 10);
      StorageSummary report = report(once(kine.url()));

      assertThat(report.facts().members()).hasSize(1);
      StoreMember member = report.facts().members().get(0);
      assertThat(member.sizeBytes()).hasValue(FakeKine.SIZE_BYTES);
      assertThat(member.inUseBytes()).isEmpty();
      assertThat(member.leader()).isEmpty();
      assertThat(report.facts().quotaBytes()).isEmpty();
      assertThat(report.totals().historyBytes()).isEmpty();
      assertThat(report.advice()).isEmpty();
      assertThatThrownBy(once(kine.url()).set("etcd.history", "true")::start)
          .hasMessageContaining("is kine, which serves no snapshot");
    }
  }

  @Test
  void itIsFollowedAcrossACutAndARevisionThatNoWatchReports() throws IOException {
    try (FakeKine kine = new FakeKine(Paging.FROM_KEY);
        TcpProxy proxy = TcpProxy.to(kine.url());
        Plimsoll plimsoll = following(proxy.url()).start()) {
      long watched =
          Hosts.watchedDuring(
              plimsoll,
              () -> {
                write(kine, 10, 10);
                awaitTruth(plimsoll, kine);
                proxy.cut();
                awaitStale(plimsoll);
                kine.delete("/registry/pods/ns/p-1");
                write(kine, 11, 50);
                proxy.restore();
                awaitTruth(plimsoll, kine);
              });
      assertThat(watched).isEqualTo(22);
      kine.put("compact_rev_key", 4);
      awaitTruth(plimsoll, kine);
    }
  }
}
