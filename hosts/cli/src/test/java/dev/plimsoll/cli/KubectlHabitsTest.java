package dev.plimsoll.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KubectlHabitsTest {
  private static final String OBJECTS =
      """
      {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop, uid: d, labels: {app.kubernetes.io/part-of: store}},
       spec: {replicas: 2, selector: {matchLabels: {app: web}}}, status: {replicas: 2, readyReplicas: 1}}
      ---
      {apiVersion: apps/v1, kind: ReplicaSet, spec: {replicas: 0, selector: {matchLabels: {app: web}}}, metadata: {name: web-old, namespace: shop,
       ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: d, controller: true}]}}
      ---
      {apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, namespace: bank}, spec: {replicas: 3, selector: {matchLabels: {app: db}}}}
      """;

  @TempDir static Path folder;
  private static Path file;

  @BeforeAll
  static void write() throws IOException {
    file = Files.writeString(folder.resolve("objects.yaml"), OBJECTS);
  }

  private static Run run(String line) {
    return Run.line(Map.of(), line.replace("FILE", file.toString()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "-n shop -f FILE -o name replicas deploy",
        "-nshop replicas --filename=FILE deploy -oname",
        "--set files.paths=FILE replicas deploy -o name --namespace shop"
      })
  void flagsMayStandAnywhere(String line) {
    assertThat(run(line).out()).isEqualTo("deployment.apps/web\n");
  }

  @Test
  void aTableShowsWhatIsReadyAndFoldsEmptyReplicaSets() {
    assertThat(run("replicas -f FILE").out())
        .containsPattern("web +2 +2 +1 +app=web")
        .contains("left out: 1")
        .doesNotContain("web-old");
    assertThat(run("replicas -f FILE -o wide").out()).contains("web-old", "apps/v1");
    assertThat(run("replicas rs -f FILE").out()).contains("web-old");
    assertThat(run("replicas -f FILE -o json").column("workloads", "readyReplicas"))
        .containsExactly("0", "1", "0");
    assertThat(run("replicas -f FILE --no-headers -L app.kubernetes.io/part-of").out().lines())
        .hasSize(2)
        .last()
        .asString()
        .endsWith("app=web  store");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{.workloads[*].name} | db web web-old",
        "{.workloads[?(@.replicas>2)].name}:{.complete} | db:true",
        "{range .workloads[0:2]}{.name}={.replicas}{\"\\t\"}{end}. | `db=3\tweb=2\t.`",
        "{.workloads[-1].reasons}{.nothing.here} | []",
        "{range .workloads[1].uid}{@}{end} | d"
      })
  void jsonPathIsKubectls(String template, String expected) {
    assertThat(Run.of("replicas", "-f", file, "-o", "jsonpath=" + template).out())
        .isEqualTo(expected);
  }

  @Test
  void aFlagBeatsTheEnvironmentAndASettingMeansWhatItsFlagDoes() throws IOException {
    Map<String, String> environment =
        Map.of(
            "PLIMSOLL_KUBERNETES_NAMESPACE",
            "bank",
            "PLIMSOLL_FILES_PATHS",
            file.toString(),
            "KUBECONFIG",
            "never-read");
    assertThat(Run.line(environment, "replicas -o json").column("workloads", "name"))
        .containsExactly("db");
    assertThat(Run.line(environment, "replicas -A -o json").column("workloads", "name")).hasSize(3);
    assertThat(Run.line(environment, "replicas -n shop -o json").column("workloads", "name"))
        .hasSize(2);
    Run.line(environment, "nodes").assertFailed(2, "the files have no nodes");
    assertThat(Run.line(environment, "replicas --kubeconfig no-such-file").err())
        .contains("no-such-file");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "replicas -f FILE --context prod | --context does not apply to files",
        "replicas -f FILE -n shop -A | --all-namespaces does not apply",
        "replicas -f FILE -o json -L team | --label-columns does not apply to -o json",
        "replicas -f FILE -o yaml --no-headers | --no-headers does not apply",
        "replicas --kubeconfig none -A -R | --recursive does not apply without -f",
        "replicas --live | --live does not apply without -f",
        "--snapshot a nodez | plimsoll nodes",
        "owners pod/a -f FILE -l a=b | -l does not apply",
        "storage --snapshot a --interval 5s | without --watch",
        "storage --snapshot a --cert c | --cert does not apply to a snapshot",
        "storage --snapshot a --as jo | --as does not apply",
        "storage --snapshot a -o html --by key | at one moment",
        "storage diff a b --endpoints c | --endpoints does not apply",
        "serve -o json | -o does not apply",
        "serve --enable nodes --endpoints a | unless storage",
        "demo --set follow=false | --set does not apply",
        "vpa | plimsoll vpa audit",
        "replicas -f FILE --replicaz | there is no flag --replicaz",
        "replicas -f FILE -o jsonpath={.a | not closed"
      })
  void aFlagThatWouldBeIgnoredIsRefused(String line, String message) {
    run(line).assertFailed(2, message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "vpa e | explain",
        "-n shop sto | storage",
        "storage w | waste",
        "storage --by=wr | --by=writer",
        "storage --by = wr | writer",
        "replicas -f FILE -n s | shop",
        "-f FILE replicas deploy/ | deploy/web",
        "owners -f FILE -n bank sts d | db",
        "replicas -f FILE state | statefulsets.apps"
      })
  void aShellIsOfferedCommandsValuesNamespacesAndNames(String typed, String offered) {
    assertThat(run("__complete " + typed).out()).isEqualTo(offered + "\n");
  }

  @Test
  void everyCommandsHelpHasExamplesThatItTakes() {
    List<String> commands =
        run("--help")
            .out()
            .lines()
            .dropWhile(line -> !line.equals("Commands:"))
            .filter(line -> line.matches("  \\S.*"))
            .map(line -> line.strip().replaceFirst("  .*", ""))
            .toList();
    assertThat(commands).contains("storage waste", "vpa audit", "serve", "version");
    for (String command : commands) {
      String help = run("help " + command).out();
      String examples = help.substring(help.indexOf("Examples:"));
      assertThat(examples).contains("plimsoll " + command);
      Pattern.compile(" (--?[a-zA-Z][\\w-]*)")
          .matcher(examples)
          .results()
          .forEach(
              flag ->
                  assertThat(help.substring(0, help.indexOf("Examples:"))).contains(flag.group(1)));
    }
  }

  @Test
  @Tag("slow")
  void aReaderThatHasHadEnoughIsNoErrorButAFullDiskIs() throws Exception {
    String java =
        Path.of(System.getProperty("java.home"), "bin", "java")
            + " -XX:TieredStopAtLevel=1 "
            + Main.class.getName();
    for (Map.Entry<String, Integer> line :
        Map.of("plugins | true", 0, "plugins > /dev/full", 2).entrySet()) {
      ProcessBuilder shell =
          new ProcessBuilder("bash", "-o", "pipefail", "-c", java + " " + line.getKey());
      shell.environment().put("CLASSPATH", System.getProperty("java.class.path"));
      assertThat(shell.start().waitFor()).as(line.getKey()).isEqualTo(line.getValue());
    }
  }
}
