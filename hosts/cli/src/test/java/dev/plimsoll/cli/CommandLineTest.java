package dev.plimsoll.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class CommandLineTest {
  @TempDir Path folder;

  @Test
  void theDemoFindsWhatTheSampleHides() {
    JsonNode demo = Run.of("demo", "-o", "json").json();
    assertThat(demo.at("/storageByKey/rows/0/key").asString())
        .endsWith("policyreports/shop/pod-security");
    assertThat(demo.at("/vpaAudit/findings").findValuesAsString("code"))
        .containsExactly("TargetMissing", "TooFewReplicas");
    assertThat(demo.at("/vpaExplain/pods/0/action").asString()).isEqualTo("evict");
    assertThat(demo.at("/plan/remove")).hasToString("[\"node-a\"]");
    assertThat(demo.at("/plan/add/0/like").asString()).isEqualTo("node-gpu");
    assertThat(demo.toString()).doesNotContain("plimsoll-demo");
    assertThat(Run.of("demo").out())
        .contains("secrets", "Compact (", "Defragment (", "\nsample.json:", "\nsample.db ")
        .doesNotContain("plimsoll-demo");
  }

  @Test
  void pluginsAreListedWithTheirSettings() {
    assertThat(Run.of("plugins", "-o", "json").column("plugins", "name")).contains("etcd");
    assertThat(Run.of("plugins", "--set", "etcd.password=hunter2").out())
        .contains("etcd.password", "etcd-snapshot")
        .doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "storage | --snapshot FILE",
        "storge | plimsoll storage",
        "storage --by colour | --by",
        "storage --top -1 | from 0",
        "storage --sort-by colour | historyBytes",
        "storage --snapshot a --endpoints b | not both",
        "storage --endpoints unix:///run/etcd | not a TCP address",
        "storage --endpoints 127.0.0.1:1 --cert a | etcd.key: is needed",
        "storage --endpoints 127.0.0.1:1 --etcd-user root | has no password",
        "storage --endpoints 127.0.0.1:1 --watch --history | cannot be followed",
        "storage --set etcd.endponts=a | did you mean etcd.endpoints?",
        "storage --snapshot no-such.db | no such file"
      })
  void misuseIsExitTwoWithTheWayOut(String line, String hint) {
    Run.of((Object[]) line.split(" ")).assertFailed(2, hint);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a.yaml | \uFEFF# settings\\n---\\netcd:\\n  snapshot: 'named.db'\\n---\\n",
        "a.yml | etcd.snapshot: named.db # the backup",
        "a.json | {\\n\t\"etcd\": {\"snapshot\": \"named.db\"}}",
        "a.properties | \uFEFFetcd.snapshot = named.db \\n"
      })
  void settingsFilesAreReadAsPeopleSaveThem(String name, String text) throws IOException {
    Run.of(
            "storage",
            "--config",
            Files.writeString(folder.resolve(name), text.replace("\\n", "\r\n")))
        .assertFailed(2, "cannot read named.db:");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "etcd:\\n  password: hunter2: x | :2: bad syntax",
        "etcd.password=hunter2 | :1: expected lines of",
        "etcd:\\n  password=hunter2: x | :2: this is not the name of a setting",
        "etcd.password: !hunter2!7 | :1: bad syntax",
        "etcd.password: hunter2\\netcd:\\n  password: hunter2 | :3: etcd.password is set twice"
      })
  void aBrokenSettingsFileIsNamedByLineAndNeverQuoted(String text, String message)
      throws IOException {
    Run run =
        Run.of(
            "plugins",
            "-v",
            "--config",
            Files.writeString(folder.resolve("bad.yaml"), text.replace("\\n", "\n")));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("bad.yaml" + message).doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "token: !hunter2!7 | (see line 4)",
        "token: !!int hunter2 | is not a valid kubeconfig",
        "tokenFile: eyJh.eyJhunter2.x | where the name of its file belongs",
        "client-certificate: LS0tLS1CRUdJThunter2 | where the name of its file belongs"
      })
  void aKubeconfigIsNeverQuoted(String user, String message) throws IOException {
    String text =
        """
        current-context: a
        contexts: [{name: a, context: {cluster: a, user: a}}]
        clusters: [{name: a, cluster: {server: "https://127.0.0.1:0"}}]
        users: [{name: a, user: {%s }}]
        """
            .formatted(user);
    Run run =
        Run.of("nodes", "-v", "--kubeconfig", Files.writeString(folder.resolve("config"), text));
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(message).doesNotContain("hunter2");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a.properties | etcd.password=\\nhunter2 | a.properties:2: this is not the name",
        "a.yaml | etcd.heartbeat: 30s\\n  password:hunter2 | the value is not a duration",
        "a.yaml | etcd.endpoints: ftp://root:hunter2@localhost | etcd.endpoints"
      })
  void aPasswordInTheWrongPlaceIsNotQuoted(String name, String text, String message)
      throws IOException {
    Path file = Files.writeString(folder.resolve(name), text.replace("\\n", "\n"));
    Run run = Run.of("storage", "-v", "--snapshot", "none.db", "--config", file);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains(message).doesNotContain("hunter2");
  }
}
