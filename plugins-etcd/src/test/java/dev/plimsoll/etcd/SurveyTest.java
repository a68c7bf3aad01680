package dev.plimsoll.etcd;

import static dev.plimsoll.etcd.Hosts.field;
import static dev.plimsoll.etcd.Hosts.firstMemberId;
import static dev.plimsoll.etcd.Hosts.following;
import static dev.plimsoll.etcd.Hosts.once;
import static dev.plimsoll.etcd.Hosts.raiseAlarm;
import static dev.plimsoll.etcd.Hosts.report;
import static dev.plimsoll.etcd.Hosts.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.core.Storage;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.storage.Advice;
import dev.plimsoll.spi.storage.StorageSummary;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.StoreMember;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.Child;
import dev.plimsoll.testkit.tools.Programs;
import dev.plimsoll.testkit.tools.Scratch;
import io.grpc.Status;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The members, sizes, quota and alarms that come with the keys. */
@RealServers({"etcd", "etcdctl"})
class SurveyTest {
  private static final Status DENIED =
      Status.PERMISSION_DENIED.withDescription("etcdserver: permission denied");

  /** An alarm outlives its member, so that of a removed member has an id that is not listed. */
  @Test
  void alarmsOfMemberZeroAndOfARemovedMemberAreReported(Etcd etcd) throws Exception {
    raiseAlarm(etcd, "0", "NOSPACE");
    raiseAlarm(etcd, "12345", "CORRUPT");

    StorageSummary report = report(once(etcd.endpoint()));
    assertThat(report.facts().alarms()).containsExactly("CORRUPT", "NOSPACE");
    assertThat(report.facts().members().get(0).alarms()).isEmpty();
    assertThat(report.advice()).extracting(Advice::code).contains("Corrupt", "Disarm");
  }

  @Test
  void etcdsGrpcProxyGivesTheAlarmsAndASize(Etcd etcd, @TempDir Path folder) throws Exception {
    write(etcd, "a", 3, 10);
    raiseAlarm(etcd, firstMemberId(etcd), "NOSPACE");
    String address = "127.0.0.1:" + Scratch.freePort();
    List<String> command =
        List.of(
            Programs.require("etcd"),
            "grpc-proxy",
            "start",
            "--endpoints=" + etcd.endpoint(),
            "--listen-addr=" + address,
            "--advertise-client-url=" + address,
            "--data-dir=" + folder.resolve("data"));
    try (Child proxy = Child.start(command, folder.resolve("log"))) {
      StorageSummary report =
          await()
              .atMost(Duration.ofMinutes(1))
              .ignoreException(PlimsollException.class)
              .until(() -> report(once(address)), Objects::nonNull);
      assertThat(report.totals().objects()).isEqualTo(3);
      assertThat(report.facts().members()).hasSize(1);
      assertThat(report.facts().members().get(0).alarms()).containsExactly("NOSPACE");
      assertThat(report.facts().members().get(0).sizeBytes()).isPresent();
    }
  }

  /** etcd 3.6 gives its status only to an administrator. */
  @Test
  void aDeniedStatusHidesNoAlarm(Etcd etcd) throws Exception {
    raiseAlarm(etcd, firstMemberId(etcd), "NOSPACE");
    try (InterceptingProxy proxy = new InterceptingProxy(etcd.endpoint())) {
      proxy.refuse("Status", DENIED);
      // Otherwise the member would answer at the address that it advertises.
      proxy.refuse("MemberList", DENIED);

      StoreFacts facts = report(once(proxy.url())).facts();
      assertThat(facts.alarms()).containsExactly("NOSPACE");
      assertThat(facts.members()).extracting(StoreMember::endpoint).containsExactly(proxy.url());
      assertThat(facts.members().get(0).sizeBytes()).isEmpty();
      assertThat(facts.measuredAt()).isEmpty();
    }
  }

  @Test
  void aSurveyThatFailsAltogetherKeepsTheScanAndSaysSo(Etcd etcd) throws Exception {
    write(etcd, "a", 3, 10);
    try (InterceptingProxy proxy = new InterceptingProxy(etcd.endpoint())) {
      List.of("Status", "MemberList", "Alarm")
          .forEach(method -> proxy.refuse(method, Status.UNAVAILABLE));

      StorageSummary report = report(once(proxy.url()));
      assertThat(report.totals().objects()).isEqualTo(3);
      assertThat(report.advice()).extracting(Advice::code).containsExactly("AlarmsUnknown");
    }
  }

  @Test
  void alarmsStayCurrentWhileOtherCallsFailAndAreMarkedWhenTheirsDoes(Etcd etcd) throws Exception {
    try (InterceptingProxy proxy = new InterceptingProxy(etcd.endpoint());
        Plimsoll plimsoll = following(proxy.url()).start()) {
      Storage storage = plimsoll.storage();
      proxy.refuse("Status", Status.UNAVAILABLE);
      proxy.refuse("MemberList", Status.UNAVAILABLE);
      raiseAlarm(etcd, firstMemberId(etcd), "NOSPACE");
      await().until(() -> storage.report().facts().alarms().equals(List.of("NOSPACE")));

      proxy.refuse("Alarm", Status.UNAVAILABLE);
      await()
          .untilAsserted(
              () ->
                  assertThat(storage.report().advice())
                      .extracting(Advice::code)
                      .contains("AlarmsUnknown", "Disarm"));

      etcd.etcdctl("alarm", "disarm");
      proxy.allow("Alarm");
      await().until(() -> storage.report().advice().isEmpty());
      assertThat(storage.report().facts().alarms()).isEmpty();
    }
  }

  /**
   * The fields are 12, {@code dbSizeQuota}, and 13, {@code downgradeInfo}. No metrics are served.
   */
  @ParameterizedTest
  @CsvSource({
    "6080808080206a00, 8589934592", // 8 GiB
    "6a00, 2147483648", // the default, which early releases leave out
    "60ffffffffffffffffff016a00, ", // -1, which turns the quota off
    "'', " // etcd 3.5
  })
  void theQuotaIsReadFromTheStatusOfEtcd36(String fields, Long quota, Etcd etcd) throws Exception {
    try (InterceptingProxy proxy = new InterceptingProxy(etcd.endpoint())) {
      proxy.addFields("Status", ByteString.copyFrom(HexFormat.of().parseHex(fields)));
      assertThat(report(once(proxy.url())).facts().quotaBytes())
          .isEqualTo(quota == null ? OptionalLong.empty() : OptionalLong.of(quota));
    }
  }

  @Test
  void sizesAndHeadroomAreRefreshedAndSayWhenTheyWereMeasured(Etcd etcd) {
    try (Plimsoll plimsoll = following(etcd.endpoint()).start()) {
      StoreFacts first = plimsoll.storage().report().facts();
      write(etcd, "a", 5, 500_000);
      Instant written = Instant.now();
      await()
          .untilAsserted(
              () -> {
                StoreFacts facts = plimsoll.storage().report().facts();
                long size = field(etcd.etcdctl("endpoint", "status", "-w", "json"), "dbSize");
                assertThat(size).isGreaterThan(2_500_000);
                assertThat(facts.headroomBytes()).hasValue((2L << 30) - size);
                assertThat(facts.measuredAt().orElseThrow()).isAfter(written);
              });
      assertThat(first.measuredAt().orElseThrow()).isBefore(written);
    }
  }
}
