package dev.plimsoll.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.dataformat.yaml.YAMLMapper;

@RealServers({"etcd", "etcdctl"})
class StorageCommandTest {
  private static final String HOSTILE = "=1+1\033[2J\u009b,\"x\"\n";

  @TempDir static Path folder;
  private static Etcd etcd;

  @BeforeAll
  static void fill(Etcd server) {
    etcd = server;
    etcd.put("/registry/pods/shop/a", 100_000);
    etcd.put("/registry/pods/shop/b", 150_001);
    etcd.put("/registry/deployments/ci/a", 900_000);
    etcd.etcdctl("snapshot", "save", folder.resolve("old.db").toString());
    etcd.put("/registry/deployments/ci/a", 300);
    etcd.put("/registry/minions/a", 2_000);
    etcd.put(HOSTILE, 7);
    etcd.put(new byte[] {'k', (byte) 0xff}, new byte[1]);
    etcd.etcdctl("snapshot", "save", folder.resolve("new.db").toString());
  }

  private static Run storage(Object... args) {
    return Run.of(
        Stream.concat(Stream.of("storage", "--endpoints", etcd.endpoint()), Stream.of(args))
            .toArray());
  }

  @Test
  void rowsComeLargestFirstAndAddUpToEtcdsTotals() {
    Run run = storage("-o", "json");
    assertThat(run.column("rows", "resource"))
        .containsExactly("pods", "nodes", "deployments.apps", "(other)");
    assertThat(run.column("rows", "valueBytes")).containsExactly("250001", "2000", "300", "8");
    assertThat(run.column("rows", "listSeats")).containsExactly("3", "1", "1", "null");
    assertThat(run.column("rows", "historyBytes")).containsOnly("null");
    JsonNode json = run.json();
    assertThat(json.at("/totals/keyBytes").asInt())
        .isEqualTo(etcd.sizes().keySet().stream().mapToInt(String::length).sum());
    assertThat(json.get("revision").asLong()).isEqualTo(etcd.revision());
    assertThat(json.get("complete").asBoolean()).isTrue();
    assertThat(new YAMLMapper().readTree(storage("-o", "yaml").out())).isEqualTo(json);
  }

  @Test
  void historyCountsTowardsTheOrder() {
    Run run = storage("--history", "-o", "json", "--top", 1);
    assertThat(run.column("rows", "resource")).containsExactly("deployments.apps");
    assertThat(run.column("rows", "historyBytes")).containsExactly("900000");
  }

  @Test
  void filtersAndOrdersPickRowsButLeaveTheTotals() {
    assertThat(storage("--by", "namespace", "-o", "json").column("rows", "namespace"))
        .containsExactly("shop", "null", "ci");
    assertThat(storage("--resource", "Deployment", "-o", "json").column("rows", "resource"))
        .containsExactly("deployments.apps");
    Run keys = storage("--by", "key", "-n", "shop", "--sort-by", "name", "-o", "json");
    assertThat(keys.column("rows", "key"))
        .containsExactly("/registry/pods/shop/a", "/registry/pods/shop/b");
    assertThat(keys.json().at("/totals/objects").asInt()).isEqualTo(6);
  }

  @Test
  void theTableShowsSharesMembersAndHeadroom() {
    assertThat(storage("--quota-bytes", "1Gi").out())
        .containsPattern("pods +2 +244.1 KiB +122.1 KiB +3 +99.1% +█{19}")
        .contains(etcd.endpoint() + " (leader)", "of a quota of 1.0 GiB");
  }

  @Test
  void keysStayTextInEveryFormat() {
    for (String format : List.of("table", "json", "yaml", "csv")) {
      assertThat(storage("--by", "key", "-o", format).out()).doesNotContain("\033", "\u009b");
    }
    assertThat(storage("--by", "key", "-o", "csv").out())
        .contains("\n\"'=1+1\\x1b[2J\\u009b,\"\"x\"\"\\x0a\",(other),,1,");
    Run run = storage("--by", "key", "--resource", "(other)", "-o", "json");
    assertThat(run.column("rows", "key")).containsExactly(HOSTILE, "k\\xff");
    assertThat(run.json().at("/rows/1/keyBase64").asString()).isEqualTo("a/8=");
  }

  @Test
  void diffTakesSnapshotsAndSavedReports() throws IOException {
    Path old = folder.resolve("old.db");
    Path saved = Files.writeString(folder.resolve("saved"), "\uFEFF" + storage("-o", "json").out());
    for (Path now : List.of(folder.resolve("new.db"), saved)) {
      Run run = Run.of("storage", "diff", old, now, "-o", "json");
      assertThat(run.column("rows", "resource"))
          .containsExactly("deployments.apps", "nodes", "(other)");
      assertThat(run.column("rows", "valueBytes")).containsExactly("-899700", "2000", "8");
    }
    assertThat(Run.of("storage", "diff", old, folder.resolve("new.db"), "--by", "namespace").out())
        .containsPattern("ci +0 .* -878.6 KiB +\\+878.9 KiB");
    Run.of("storage", "diff", old, saved, "--by", "key").assertFailed(2, "--by resource");
    Run.of(
            "storage",
            "diff",
            old,
            Files.writeString(saved, storage("-o", "json", "--top", 1).out()))
        .assertFailed(2, "lacks some rows");
  }

  @Test
  void diffSeesTheDatabaseItsAlarmsAndWhatWasRewrittenAtTheSameSize() throws IOException {
    try (Etcd small = Etcd.builder().flag("--quota-backend-bytes=2000000").start()) {
      small.put("/registry/leases/a/same", 50);
      small.put("/registry/leases/a/idle", 50);
      Path before = folder.resolve("before.db");
      small.etcdctl("snapshot", "save", before.toString());
      Path saved =
          Files.writeString(
              folder.resolve("keys.json"),
              Run.of("storage", "--snapshot", before, "--by", "key", "-o", "json").out());
      small.put("/registry/leases/a/same", 50);
      small.compact();
      Path quiet = folder.resolve("quiet.db");
      small.etcdctl("snapshot", "save", quiet.toString());
      assertThat(
              Run.of("storage", "diff", before, quiet, "-o", "json").column("rows", "writtenKeys"))
          .containsExactly("1");
      assertThat(
              Run.of("storage", "diff", saved, quiet, "--by", "key", "-o", "json")
                  .column("rows", "key"))
          .containsExactly("/registry/leases/a/same");

      Function<String, Integer> status =
          flags ->
              Run.line(Map.of(), "storage --endpoints " + small.endpoint() + " " + flags).status();
      assertThat(
              Stream.of(
                      "--fail-on warning",
                      "--fail-on warning --quota-bytes 24000",
                      "--fail-on error --quota-bytes 24000")
                  .map(status))
          .containsExactly(0, 1, 0);
      assertThatThrownBy(
              () ->
                  IntStream.range(0, 100).forEach(n -> small.put("/registry/pods/a/big", 500_000)))
          .hasMessageContaining("space exceeded");
      assertThat(Stream.of("", "--fail-on error").map(status)).containsExactly(0, 1);
      Path full =
          Files.writeString(
              folder.resolve("full.json"),
              Run.of("storage", "--endpoints", small.endpoint(), "-o", "json").out());
      JsonNode diff = Run.of("storage", "diff", quiet, full, "-o", "json").json();
      assertThat(diff.get("alarmsRaised")).hasToString("[\"NOSPACE\"]");
      assertThat(diff.get("sizeBytes").asLong()).isGreaterThan(500_000);
    }
  }

  @Test
  void seatsAreCappedByThePriorityLevel() {
    assertThat(
            storage("--max-seats", 2, "--resource", "po", "-o", "json").column("rows", "listSeats"))
        .containsExactly("2");
  }

  @Test
  void aPageThatIsCutOffIsAFailure() throws IOException {
    Writer closed = Writer.nullWriter();
    closed.close();
    Run run = Run.to(closed, Map.of(), "storage", "--endpoints", etcd.endpoint(), "-o", "html");
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("could not write");
  }

  @Test
  void aFlagBeatsSetWhichBeatsTheEnvironmentWhichBeatsTheFile() throws IOException {
    Path config =
        Files.writeString(
            folder.resolve("config.yaml"),
            "etcd:\n  endpoints: [" + etcd.endpoint() + "]\n  quota-bytes: 1\n");
    Map<String, String> environment = Map.of("PLIMSOLL_ETCD_QUOTA_BYTES", "2");
    assertThat(
            Stream.of(
                    Run.of("storage", "-o", "json", "--config", config),
                    Run.in(environment, "storage", "-o", "json", "--config", config),
                    Run.in(
                        environment,
                        "--set",
                        "etcd.quota-bytes=3",
                        "-o",
                        "json",
                        "storage",
                        "--set",
                        "etcd.heartbeat=1s",
                        "--config",
                        config),
                    Run.in(
                        environment,
                        "storage",
                        "-o",
                        "json",
                        "--config",
                        config,
                        "--quota-bytes",
                        4,
                        "--set",
                        "etcd.quota-bytes=3"))
                .map(run -> run.json().get("quotaBytes").asInt()))
        .containsExactly(1, 2, 3, 4);
    assertThat(
            Run.in(
                    Map.of("ETCDCTL_ENDPOINTS", etcd.endpoint()),
                    "storage",
                    "--snapshot",
                    folder.resolve("old.db"),
                    "-o",
                    "json")
                .column("sources", "name"))
        .containsExactly("etcd-snapshot");
  }

  @Test
  void aWatchGivesRatesAndTheBusiestKeysUntilNobodyReads() {
    try (Etcd busy = Etcd.builder().start()) {
      StringBuilder lines = new StringBuilder();
      Writer reader =
          new Writer() {
            @Override
            public void write(char[] text, int from, int length) {
              lines.append(text, from, length);
            }

            @Override
            public void flush() throws IOException {
              if (lines.indexOf("leases/ns/hot") >= 0) {
                throw new IOException("broken pipe");
              }
              busy.put("/registry/leases/ns/hot", 100);
            }

            @Override
            public void close() {}
          };
      Run run =
          Run.to(
              reader,
              Map.of(),
              "storage",
              "--endpoints",
              busy.endpoint(),
              "--watch",
              "--interval",
              "100ms",
              "-o",
              "json");
      List<JsonNode> reports = lines.toString().lines().map(new JsonMapper()::readTree).toList();
      assertThat(run.status()).isZero();
      assertThat(reports.get(0).at("/totals/writesPerSecond").isNull()).isTrue();
      JsonNode row = reports.get(reports.size() - 1).at("/rows/0");
      assertThat(row.get("resource").asString()).isEqualTo("leases.coordination.k8s.io");
      assertThat(
              row.get("writtenBytesPerSecond").asDouble() / row.get("writesPerSecond").asDouble())
          .isBetween(99.0, 101.0);
    }
  }

  @Test
  void anEtcdThatIsDownIsExitThree() {
    try (Etcd down = Etcd.builder().start()) {
      down.stop(0);
      Run.of("storage", "--endpoints", down.endpoint())
          .assertFailed(3, down.endpoint(), "cannot be reached");
    }
  }
}
