package dev.plimsoll.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.core.PluginCatalog;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A flag does what its setting does, wherever that is given. KUBECONFIG names a server that refuses
 * everybody and notes who asked, so that reading the wrong source shows.
 */
class FlagsAndSettingsTest {
  /** A line, and a flag that changes what comes of it. A switch has no value. */
  private record Case(String line, String flag, String value) {}

  private static final String NODES = "nodes -o csv";
  private static final String STORAGE = "storage -o csv";
  private static final String LIVE_ETCD = "storage --endpoints https://SERVER";

  private static final Set<String> askers = new ConcurrentSkipListSet<>();
  @TempDir static Path folder;
  private static HttpServer server;
  private static Sample sample;
  private static Map<String, String> words;
  private static List<Flag> withSettings;

  static List<Case> cases() {
    return List.of(
        new Case(NODES, "--filename", "DUMP"),
        new Case("replicas -o csv -f DIR/charts", "--recursive", ""),
        new Case("replicas deploy -o csv -f DIR/charts/web/a.yaml", "--live", ""),
        new Case(
            "replicas deploy -o csv -f DIR/charts/web/a.yaml --snapshot SNAPSHOT", "--live", ""),
        new Case(NODES, "--kubeconfig", "DIR/absent"),
        new Case(NODES, "--context", "absent"),
        new Case(NODES, "--as", "jo"),
        new Case(NODES + " --as jo", "--as-group", "ops"),
        new Case(NODES + " -f DUMP", "--usage", "declared"),
        new Case(NODES, "--request-timeout", "soon"),
        new Case(NODES, "--snapshot", "SNAPSHOT"),
        new Case(
            "replicas deploy -o csv -f DIR/charts/web/a.yaml --live", "--snapshot", "SNAPSHOT"),
        new Case(STORAGE, "--snapshot", "SNAPSHOT"),
        new Case(STORAGE + " --snapshot SNAPSHOT", "--revision", "999999999"),
        new Case(STORAGE + " --snapshot SNAPSHOT", "--etcd-prefix", "/other"),
        new Case(
            "storage --snapshot SNAPSHOT -o jsonpath={.quota}{.quotaBytes}{.database}",
            "--quota-bytes",
            "24Mi"),
        new Case(STORAGE, "--endpoints", "unix:///absent"),
        new Case("storage --endpoints SERVER --request-timeout 1", "--cacert", "DIR/absent"),
        new Case(LIVE_ETCD + " --key DIR/b", "--cert", "DIR/absent"),
        new Case(LIVE_ETCD + " --cert DIR/a", "--key", "DIR/absent"),
        new Case(LIVE_ETCD + " --cacert DIR/absent", "--etcd-user", "root"),
        new Case(LIVE_ETCD + " --cacert DIR/absent --watch", "--history", ""));
  }

  @BeforeAll
  static void prepare() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            askers.add(
                exchange.getRequestHeaders().get("Impersonate-User")
                    + " in "
                    + exchange.getRequestHeaders().get("Impersonate-Group"));
            exchange.sendResponseHeaders(403, -1);
          }
        });
    server.start();
    String address = "127.0.0.1:" + server.getAddress().getPort();
    Files.writeString(
        folder.resolve("kubeconfig"),
        """
        current-context: c
        contexts: [{name: c, context: {cluster: c}}]
        clusters: [{name: c, cluster: {server: "http://%s"}}]
        """
            .formatted(address));
    Files.writeString(
        Files.createDirectories(folder.resolve("charts/web")).resolve("a.yaml"),
        """
        {apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: new},
         spec: {replicas: 2, selector: {matchLabels: {app: web}}}}
        """);
    sample = Sample.unpack();
    words =
        Map.of(
            "DIR", folder.toString(),
            "SERVER", address,
            "DUMP", sample.dump().toString(),
            "SNAPSHOT", sample.snapshot().toString());
    try (PluginCatalog catalog = Plimsoll.builder().discoverPlugins().loadPlugins()) {
      withSettings =
          RootCommand.commands(catalog.plugins()).stream()
              .flatMap(command -> command.flags().stream())
              .filter(flag -> !flag.settings().isEmpty())
              .toList();
    }
  }

  @AfterAll
  static void stop() {
    server.stop(0);
    sample.close();
  }

  private static String spelled(String text) {
    String spelled = text;
    for (Map.Entry<String, String> word : words.entrySet()) {
      spelled = spelled.replace(word.getKey(), word.getValue());
    }
    return spelled;
  }

  /** Returns all that comes of a line, but for the variable that a message names as its cause. */
  private static String outcome(String line, Map<String, String> variables) {
    Map<String, String> environment = new HashMap<>();
    environment.put("KUBECONFIG", folder.resolve("kubeconfig").toString());
    variables.forEach((name, value) -> environment.put(name, spelled(value)));
    StringWriter text = new StringWriter();
    PrintWriter both = new PrintWriter(text);
    askers.clear();
    int status =
        RootCommand.run(
            new Terminal(both, both, environment, Optional.empty(), false, () -> true),
            verbose -> {},
            spelled(line).split(" "));
    return status
        + " "
        + askers
        + " "
        + text.toString().replaceAll(" \\(from PLIMSOLL_\\w+\\)", "");
  }

  private static String config(String settings) throws IOException {
    return " --config " + Files.writeString(folder.resolve("a.properties"), spelled(settings));
  }

  @Test
  void everyFlagWithASettingHasACase() {
    assertThat(cases().stream().map(Case::flag))
        .hasSameElementsAs(withSettings.stream().map(Flag::toString).toList());
  }

  @ParameterizedTest
  @MethodSource("cases")
  void aFlagAndItsSettingAgree(Case one) throws IOException {
    String setting =
        withSettings.stream()
            .filter(flag -> flag.toString().equals(one.flag))
            .findFirst()
            .orElseThrow()
            .settings()
            .get(0);
    String value = one.value.isEmpty() ? "true" : one.value;
    String variable = "PLIMSOLL_" + setting.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_");
    String byFlag = outcome(String.join(" ", one.line, one.flag, one.value), Map.of());

    assertThat(outcome(one.line, Map.of())).as("without it").isNotEqualTo(byFlag);
    assertThat(outcome(one.line + " --set " + setting + "=" + value, Map.of()))
        .as("--set")
        .isEqualTo(byFlag);
    assertThat(outcome(one.line, Map.of(variable, value))).as(variable).isEqualTo(byFlag);
    // Any variable beats the file, where both give the same setting.
    Map<String, String> unset =
        one.flag.equals("--kubeconfig") ? Map.of("KUBECONFIG", "") : Map.of();
    assertThat(outcome(one.line + config(setting + "=" + value), unset))
        .as("--config")
        .isEqualTo(byFlag);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "nodes --live | PLIMSOLL_FILES_PATHS=DUMP | | nodes --live -f DUMP",
        "nodes --revision 999999999 | PLIMSOLL_ETCD_SNAPSHOT=SNAPSHOT | | nodes --revision"
            + " 999999999 --snapshot SNAPSHOT",
        "nodes | PLIMSOLL_KUBERNETES_CONTEXT=absent | files.paths=DUMP | nodes --context absent",
        "nodes -o csv | PLIMSOLL_FILES_PATHS=DUMP | kubernetes.context=absent | nodes -o csv -f"
            + " DUMP",
        "nodes | PLIMSOLL_ETCD_SNAPSHOT=SNAPSHOT | lister.provider=kubernetes | nodes --snapshot"
            + " SNAPSHOT",
        "storage | PLIMSOLL_KUBERNETES_CONTEXT=absent | etcd.snapshot=SNAPSHOT | storage --context"
            + " absent",
        "storage --set kubernetes.context=absent | ETCDCTL_ENDPOINTS=SERVER | | storage --context"
            + " absent",
        "storage --cacert DIR/absent | PLIMSOLL_ETCD_ENDPOINTS=https://SERVER |"
            + " etcd.snapshot=SNAPSHOT | storage --cacert DIR/absent --endpoints https://SERVER",
        "storage --cacert DIR/absent | ETCDCTL_ENDPOINTS=https://SERVER | kubernetes.context=absent"
            + " | storage --cacert DIR/absent --endpoints https://SERVER"
      })
  void theStrongestPlacePicksTheSource(String line, String variable, String file, String same)
      throws IOException {
    String[] pair = variable.split("=", 2);
    assertThat(outcome(line + (file == null ? "" : config(file)), Map.of(pair[0], pair[1])))
        .isEqualTo(outcome(same, Map.of()));
  }

  static Stream<String> choices() {
    return Stream.of(
        "--context a",
        "--kubeconfig a",
        "--snapshot a",
        "--revision 1",
        "--etcd-prefix /a",
        "--config a",
        "--set kubernetes.context=a",
        "--set etcd.endpoints=a");
  }

  @ParameterizedTest
  @MethodSource("choices")
  void aSecondChoiceOfClusterIsRefused(String choice) {
    for (String command : List.of("nodes", "storage waste", "serve")) {
      assertThat(outcome(choice + " " + command + " " + choice + "2", Map.of()))
          .startsWith("2 [] ")
          .contains(choice.replaceFirst("[ =][^ =]+$", "") + " is given more than once");
    }
  }
}
