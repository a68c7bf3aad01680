package dev.plimsoll.k8s;

import static dev.plimsoll.fixtures.Hosts.PATIENCE;
import static dev.plimsoll.fixtures.Hosts.live;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.api.k8s.Kinds;
import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.spi.SourceStatus.State;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.LabelSelector;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.TcpProxy;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@RealServers({"etcd", "kube-apiserver", "kubectl"})
class LiveListersTest {
  private static final ResourceKind CONFIG_MAP = ResourceKind.of("", "ConfigMap");
  private static final String TEXT = "café 日本語 🙂 ".repeat(3000);

  @TempDir static Path folder;
  private static Etcd etcd;
  private static ApiServer api;
  private String namespace;

  @BeforeAll
  static void start(Etcd store, ApiServer server) {
    etcd = store;
    api = server;
  }

  @BeforeEach
  void makeNamespace(TestInfo test) {
    namespace = "t" + Integer.toHexString(test.getDisplayName().hashCode());
    api.send("POST", "/api/v1/namespaces", "{\"metadata\": {\"name\": \"" + namespace + "\"}}");
  }

  private String maps() {
    return "/api/v1/namespaces/" + namespace + "/configmaps";
  }

  private void create(String name, String labels) {
    api.send(
        "POST",
        maps(),
        "{\"metadata\": {\"name\": \"%s\", \"labels\": {%s}}, \"data\": {\"text\": \"%s\"}}"
            .formatted(name, labels, TEXT));
  }

  private Lister maps(Plimsoll plimsoll) {
    return plimsoll.listers().lister(CONFIG_MAP, Projection.of("data"));
  }

  private void awaitTruth(Lister lister) {
    List<String> uids =
        Hosts.json(api.get(maps())).get("items").elements().stream()
            .map(item -> item.at("metadata.uid").text())
            .toList();
    await()
        .atMost(PATIENCE)
        .untilAsserted(
            () -> {
              assertThat(lister.inNamespace(namespace))
                  .allMatch(map -> map.field("data.text").text().equals(TEXT))
                  .extracting(map -> map.ref().uid())
                  .isEqualTo(uids);
              assertThat(lister.status().message()).isEmpty();
            });
  }

  private static void awaitStale(Lister lister) {
    await().atMost(PATIENCE).until(() -> lister.status().state() == State.STALE);
  }

  private static Path through(TcpProxy proxy) throws IOException {
    return Hosts.write(
        folder.resolve("proxy"),
        Files.readString(api.kubeconfig()).replace(api.url(), proxy.url()));
  }

  @Test
  void followsChangesAcrossRenewalsWithoutGoingStale() {
    create("a", "");
    try (Plimsoll plimsoll = live(api.kubeconfig()).set("kubernetes.watch-renewal", "1s").start()) {
      Lister lister = maps(plimsoll);
      awaitTruth(lister);
      await()
          .during(Duration.ofMillis(2500))
          .failFast(() -> lister.status().state() != State.SYNCED)
          .until(() -> true);
      create("b", "");
      api.send("DELETE", maps() + "/a", "");
      awaitTruth(lister);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void whatHappensWhileCutOffArrivesAsDeletesAndCreates(boolean silently) throws IOException {
    create("gone", "");
    create("reborn", "");
    try (TcpProxy proxy = TcpProxy.to(api.url());
        Plimsoll plimsoll =
            live(through(proxy))
                .set("kubernetes.namespace", namespace)
                .set("kubernetes.watch-renewal", "1s")
                .set("request-timeout", "3s")
                .start()) {
      Lister lister = maps(plimsoll);
      List<String> heard = new CopyOnWriteArrayList<>();
      lister.listen(
          new Lister.Listener() {
            @Override
            public void created(KubeObject object) {
              heard.add("+" + object.name());
            }

            @Override
            public void deleted(KubeObject object) {
              heard.add("-" + object.name());
            }
          });
      heard.clear();
      if (silently) {
        proxy.stall();
      } else {
        proxy.cut();
      }
      awaitStale(lister);
      api.send("DELETE", maps(), "");
      create("reborn", "");
      assertThat(lister.all()).hasSize(2);
      proxy.restore();
      awaitTruth(lister);
      await().untilAsserted(() -> assertThat(heard).containsExactly("-gone", "-reborn", "+reborn"));
    }
  }

  @Test
  void convergesAfterARestartThatExpiresItsVersion() {
    create("a", "");
    try (Plimsoll plimsoll = live(api.kubeconfig()).start()) {
      Lister lister = maps(plimsoll);
      awaitTruth(lister);
      api.stop();
      awaitStale(lister);
      etcd.delete("/registry/configmaps/" + namespace + "/a");
      etcd.compact();
      api.start();
      create("b", "");
      awaitTruth(lister);
    }
  }

  /** The server's own cache breaks on the object, and ends the watch with an expired version. */
  @Test
  void isStaleWhileTheStoreHoldsAnObjectThatCannotBeDecoded() {
    create("a", "");
    String corrupt = "/registry/configmaps/" + namespace + "/corrupt";
    try (Plimsoll plimsoll = live(api.kubeconfig()).set("request-timeout", "5s").start()) {
      Lister lister = maps(plimsoll);
      awaitTruth(lister);
      etcd.put(corrupt, 20);
      try {
        awaitStale(lister);
        etcd.delete("/registry/configmaps/" + namespace + "/a");
      } finally {
        etcd.delete(corrupt);
      }
      await()
          .atMost(PATIENCE)
          .ignoreExceptions()
          .until(() -> Hosts.json(api.get(maps())).get("items").elements().isEmpty());
      create("b", "");
      awaitTruth(lister);
    }
  }

  @Test
  void aTypeMayBeDefinedLaterAndRemovedAgain() {
    try (Plimsoll plimsoll = live(api.kubeconfig()).set("kubernetes.poll-interval", "1s").start()) {
      Lister widgets =
          plimsoll
              .listers()
              .lister(ResourceKind.of("example.com", "Widget"), Projection.of("spec"));
      assertThat(widgets.all()).isEmpty();
      Hosts.define(api, Hosts.crd("Widget", "Cluster", "name: v1"));
      api.send(
          "POST",
          "/apis/example.com/v1/widgets",
          "{\"apiVersion\": \"example.com/v1\", \"kind\": \"Widget\", \"metadata\": {\"name\":"
              + " \"deep\"}, \"spec\": "
              + "{\"a\":".repeat(3000)
              + "1"
              + "}".repeat(3000)
              + "}");
      await().atMost(PATIENCE).until(() -> widgets.get("", "deep").isPresent());

      api.kubectl("delete", "crd", "widgets.example.com");
      await()
          .atMost(PATIENCE)
          .until(
              () ->
                  widgets.all().isEmpty()
                      && widgets.status().state() == State.SYNCED
                      && plimsoll.listers().types().stream()
                          .noneMatch(type -> type.plural().equals("widgets")));
    }
  }

  @Test
  void selectorsPickWhatTheServerPicks() {
    create("none", "");
    create("web", "\"app\": \"web\", \"n\": \"5\", \"example.com/empty\": \"\"");
    create("db", "\"app\": \"db\", \"n\": \"12\"");
    try (Plimsoll plimsoll = live(api.kubeconfig()).start()) {
      Lister metadataOnly = plimsoll.listers().lister(CONFIG_MAP, Projection.NONE);
      for (String selector :
          List.of(
              "",
              "app",
              "!app",
              " app == web ",
              "app!=web",
              "app in (web, db),n>6",
              "app notin (db)",
              "n<6",
              "example.com/empty=",
              "example.com/empty in ()",
              "app=web,app=db")) {
        assertThat(metadataOnly.select(namespace, LabelSelector.parse(selector)))
            .as(selector)
            .extracting(KubeObject::name)
            .isEqualTo(
                Hosts.json(api.get(maps() + "?labelSelector=" + URLEncoder.encode(selector, UTF_8)))
                    .get("items")
                    .elements()
                    .stream()
                    .map(item -> item.at("metadata.name").text())
                    .toList());
      }
      assertThat(metadataOnly.all().get(0).ref().resourceKind())
          .isEqualTo(new ResourceKind("", "v1", "ConfigMap"));
    }
  }

  private String readerToken() {
    api.kubectl("-n", namespace, "create", "serviceaccount", "reader");
    api.kubectl(
        "-n", namespace, "create", "role", "reader", "--verb=list,watch", "--resource=configmaps");
    api.kubectl(
        "-n",
        namespace,
        "create",
        "rolebinding",
        "reader",
        "--role=reader",
        "--serviceaccount=" + namespace + ":reader");
    return api.kubectl("-n", namespace, "create", "token", "reader").strip();
  }

  @Test
  void aPodWithRightsToOneNamespaceGetsAnswersThere() throws IOException {
    create("a", "");
    Path account = Files.createDirectories(folder.resolve("account"));
    Files.writeString(account.resolve("token"), readerToken());
    Files.writeString(account.resolve("namespace"), namespace);
    Files.copy(api.authority(), account.resolve("ca.crt"));
    try (Plimsoll plimsoll =
        Plimsoll.builder()
            .discoverPlugins()
            .set("kubernetes.service-account", account.toString())
            .set("kubernetes.own-namespace", "true")
            .environment(
                Map.of(
                    "KUBERNETES_SERVICE_HOST",
                    "127.0.0.1",
                    "KUBERNETES_SERVICE_PORT",
                    String.valueOf(URI.create(api.url()).getPort())))
            .start()) {
      assertThatThrownBy(plimsoll.listers().lister(Kinds.POD, Projection.NONE)::all)
          .hasMessageContainingAll("cannot list pods", "forbidden");
      awaitTruth(maps(plimsoll));
      assertThatThrownBy(() -> maps(plimsoll).get("default", "a"))
          .hasMessageContaining("only namespace " + namespace);
    }
  }

  @Test
  void anExecPluginIsRunAgainWhenItsTokenIsRevoked() throws IOException {
    create("a", "");
    Path token = Hosts.write(folder.resolve("token"), readerToken());
    Path plugin =
        Hosts.write(
            folder.resolve("plugin.sh"),
            """
            #!/bin/sh
            echo "a notice for the user" >&2
            printf '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "%s"}}' "$(cat "$1")"
            """);
    assertThat(plugin.toFile().setExecutable(true)).isTrue();
    Path kubeconfig =
        Hosts.write(
            folder.resolve("exec"),
            Files.readString(api.kubeconfig("T"))
                .replace(
                    "token: \"T\"",
                    "exec: {apiVersion: client.authentication.k8s.io/v1, command: ./plugin.sh,"
                        + " interactiveMode: Never,"
                        + " args: [\""
                        + token
                        + "\"]}"));
    try (Plimsoll plimsoll =
        live(kubeconfig)
            .set("kubernetes.namespace", namespace)
            .set("kubernetes.watch-renewal", "1s")
            .start()) {
      Lister lister = maps(plimsoll);
      awaitTruth(lister);
      api.kubectl("-n", namespace, "delete", "serviceaccount", "reader");
      awaitStale(lister);
      assertThat(lister.status().message()).contains("did not accept the credentials");
      api.send("DELETE", maps() + "/a", "");
      api.kubectl("-n", namespace, "create", "serviceaccount", "reader");
      Hosts.write(token, api.kubectl("-n", namespace, "create", "token", "reader").strip());
      awaitTruth(lister);
    }
  }

  @Test
  void aContextThatIsMissingIsNeverSwappedForAnother() {
    try (Plimsoll plimsoll = live(api.kubeconfig()).set("kubernetes.context", "prod").start()) {
      assertThatThrownBy(plimsoll.listers()::types).hasMessageEndingWith("has no context \"prod\"");
    }
  }
}
