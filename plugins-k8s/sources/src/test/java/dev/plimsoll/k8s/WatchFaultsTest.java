package dev.plimsoll.k8s;

import static dev.plimsoll.fixtures.Hosts.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.k8s.HttpRelay.Answered;
import dev.plimsoll.k8s.HttpRelay.Reply;
import dev.plimsoll.spi.SourceStatus.State;
import dev.plimsoll.spi.lister.KubeObject;
import dev.plimsoll.spi.lister.Lister;
import dev.plimsoll.spi.lister.Listers;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.ResourceKind;
import dev.plimsoll.spi.lister.ResourceType;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import dev.plimsoll.testkit.tools.TcpProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Lists and watches of a real API server, through a relay that records them. The relay gives the
 * answers that a real server cannot be made to give at a chosen moment.
 */
@RealServers({"etcd", "kube-apiserver", "kubectl"})
class WatchFaultsTest {
  private static final ResourceKind CONFIG_MAP = ResourceKind.of("", "ConfigMap");

  private static Etcd etcd;
  private static ApiServer api;
  private final String namespace = "t" + UUID.randomUUID();
  private final String maps = "/api/v1/namespaces/" + namespace + "/configmaps";
  @TempDir Path folder;
  private HttpRelay relay;
  private TcpProxy proxy;

  @BeforeAll
  static void use(Etcd store, ApiServer server) {
    etcd = store;
    api = server;
  }

  @BeforeEach
  void connect() throws IOException {
    api.send("POST", "/api/v1/namespaces", "{\"metadata\": {\"name\": \"" + namespace + "\"}}");
    relay = new HttpRelay(api);
    relay.administer(api);
    proxy = TcpProxy.to(relay.url());
  }

  @AfterEach
  void disconnect() {
    proxy.close();
    relay.close();
  }

  private Plimsoll.Builder relayed() throws IOException {
    String kubeconfig = Files.readString(api.kubeconfig()).replace(api.url(), proxy.url());
    return Hosts.live(Hosts.write(folder.resolve("kubeconfig"), kubeconfig))
        .set("kubernetes.namespace", namespace);
  }

  private void create(String... names) {
    for (String name : names) {
      api.send("POST", maps, "{\"metadata\": {\"name\": \"" + name + "\"}}");
    }
  }

  private static Lister maps(Plimsoll plimsoll) {
    Lister lister = plimsoll.listers().lister(CONFIG_MAP, Projection.NONE);
    lister.all();
    return lister;
  }

  private static List<String> names(Lister lister) {
    return lister.all().stream().map(KubeObject::name).toList();
  }

  private static void awaitState(Lister lister, State state) {
    await()
        .pollInterval(Duration.ofMillis(1))
        .atMost(PATIENCE)
        .until(() -> lister.status().state() == state);
  }

  private void awaitWatch() {
    await().atMost(PATIENCE).until(() -> requests("watch=true") > 0);
  }

  private long requests(String part) {
    return relay.answered.stream().filter(request -> request.uri().contains(part)).count();
  }

  private long lists() {
    return requests("limit=2500");
  }

  private static Optional<Reply> status(int code, String... headers) {
    return Optional.of(
        new Reply(code, "{\"kind\": \"Status\", \"code\": " + code + "}", List.of(headers)));
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aCutWatchResumesWithoutAListAndIsCurrentOnlyOnceItHasReplayed(boolean lastChangeIsItsOwn)
      throws IOException {
    create("gone");
    try (Plimsoll plimsoll = relayed().start()) {
      Lister lister = maps(plimsoll);
      awaitWatch();
      proxy.cut();
      awaitState(lister, State.STALE);
      create("new");
      api.send("DELETE", maps + "/gone", "");
      if (!lastChangeIsItsOwn) {
        api.send(
            "PATCH",
            "/api/v1/namespaces/" + namespace,
            "{\"metadata\": {\"labels\": {\"a\": \"b\"}}}");
      }
      proxy.restore();

      // It is looked at as often as can be, to catch it if it is current too early.
      await()
          .atMost(PATIENCE)
          .pollInSameThread()
          .pollInterval(Duration.ofNanos(1000))
          .until(() -> lister.status().state() == State.SYNCED);
      assertThat(names(lister)).containsExactly("new");
      assertThat(lists()).isOne();
    }
  }

  @Test
  void theDeathOfOneOfTwoServersCostsNoList() throws IOException {
    try (ApiServer other = ApiServer.start(etcd);
        Plimsoll plimsoll = relayed().start()) {
      create("a");
      relay.administer(other);
      Lister lister = maps(plimsoll);
      awaitWatch();
      other.stop();
      awaitState(lister, State.STALE);
      create("b");
      relay.administer(api);

      awaitState(lister, State.SYNCED);
      assertThat(names(lister)).containsExactly("a", "b");
      assertThat(lists()).isOne();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"expired", "restored", "undecodable"})
  void aVersionThatCannotBeResumedFromIsListedAgain(String why) throws IOException {
    try (Plimsoll plimsoll = relayed().start()) {
      Lister lister = maps(plimsoll);
      awaitWatch();
      proxy.cut();
      awaitState(lister, State.STALE);
      create("a");
      switch (why) {
        case "expired" ->
            answerUntilListed("watch=true", "{\"type\": \"ERROR\", \"object\": {\"code\": 410}}");
        case "restored" ->
            answerUntilListed("limit=1", "{\"metadata\": {\"resourceVersion\": \"1\"}}");
        default -> answerUntilListed("watch=true", "{\"type\": \"ADDED\", \"object\": 1}");
      }
      proxy.restore();

      awaitState(lister, State.SYNCED);
      assertThat(names(lister)).containsExactly("a");
      assertThat(lists()).isEqualTo(2);
    }
  }

  private void answerUntilListed(String part, String json) {
    relay.fault =
        uri ->
            Optional.of(new Reply(200, json, List.of()))
                .filter(any -> uri.contains(part) && lists() < 2);
  }

  @Test
  void aFrozenServerMakesQuietAndAbsentTypesStaleUntilItThaws() throws IOException {
    try (Plimsoll plimsoll =
        relayed()
            .set("kubernetes.watch-renewal", "1s")
            .set("kubernetes.poll-interval", "1s")
            .set("request-timeout", "1h")
            .start()) {
      Lister quiet = maps(plimsoll);
      Lister absent =
          plimsoll.listers().lister(ResourceKind.of("example.com", "None"), Projection.NONE);
      assertThat(absent.all()).isEmpty();

      proxy.stall();
      awaitState(quiet, State.STALE);
      awaitState(absent, State.STALE);
      create("a");
      proxy.restore();

      awaitState(quiet, State.SYNCED);
      assertThat(names(quiet)).containsExactly("a");
      awaitState(absent, State.SYNCED);
      assertThat(lists()).isOne();
    }
  }

  @Test
  void theLastDiscoveryAndVersionAreGivenWhileTheServerIsFrozenOrGone() throws IOException {
    try (Plimsoll plimsoll = relayed().set("request-timeout", "1h").start()) {
      Listers listers = plimsoll.listers();
      List<ResourceType> types = listers.types();
      Value version = listers.fetch("/version", Projection.ALL);

      for (Runnable fault : List.<Runnable>of(proxy::stall, proxy::cut)) {
        fault.run();
        // This outlasts the time for which an answer is reused without asking.
        await()
            .during(Duration.ofSeconds(3))
            .atMost(PATIENCE)
            .untilAsserted(
                () -> {
                  assertThat(listers.types()).isEqualTo(types);
                  assertThat(listers.type(ResourceKind.of("example.com", "None"))).isEmpty();
                  assertThat(listers.fetch("/version", Projection.ALL).json())
                      .isEqualTo(version.json());
                });
      }

      proxy.restore();
      Hosts.define(api, Hosts.crd("Latecomer", "Cluster", "name: v1"));
      await()
          .atMost(PATIENCE)
          .until(() -> listers.type(ResourceKind.of("example.com", "Latecomer")).isPresent());
      api.kubectl("delete", "crd", "latecomers.example.com");
    }
  }

  private Plimsoll.Builder relayedStorage() throws IOException {
    return relayed().set("kubernetes.storage", "true");
  }

  private static void awaitStorage(Plimsoll plimsoll, Predicate<String> message) {
    await().atMost(PATIENCE).until(() -> plimsoll.storage().status().message(), message);
  }

  @Test
  void storageIsStaleWhileTheServerIsFrozenOrCutOffAndResumesWithoutAList() throws IOException {
    try (Plimsoll plimsoll =
        relayedStorage()
            .set("kubernetes.watch-renewal", "2s")
            .set("request-timeout", "1h")
            .start()) {
      String whole = plimsoll.storage().status().message();
      long lists = requests("limit=500");
      long maps = 0;

      for (Runnable fault : List.<Runnable>of(proxy::stall, proxy::cut)) {
        fault.run();
        awaitStorage(plimsoll, message -> message.endsWith("the API server has stopped answering"));
        create("map-" + ++maps);
        proxy.restore();
        awaitStorage(plimsoll, whole::equals);
        assertThat(plimsoll.storage().of("configmaps").objects()).isEqualTo(maps);
      }
      assertThat(requests("limit=500")).isEqualTo(lists).isPositive();
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {410, 429})
  void storageGetsPastALaterPageThatIsRefusedAndSeesEachObjectOnce(int code) throws IOException {
    create("a", "b", "c");
    AtomicInteger refusals = new AtomicInteger(1);
    relay.rewrite = uri -> uri.replace("limit=500", "limit=1");
    relay.fault =
        uri ->
            status(code, "Retry-After", "0")
                .filter(any -> uri.contains("continue=") && refusals.getAndDecrement() > 0);
    try (Plimsoll plimsoll = relayedStorage().set("follow", "false").start()) {
      assertThat(refusals.getAndSet(1)).isNegative();
      assertThat(plimsoll.storage().of("configmaps").objects()).isEqualTo(3);

      List<String> read = new ArrayList<>();
      assertThat(
              plimsoll
                  .storage()
                  .readValues(
                      place -> place.resource().equals("configmaps"),
                      Projection.NONE,
                      value -> read.add(new String(value.key(), UTF_8))))
          .isEmpty();
      assertThat(refusals.get()).isNegative();
      assertThat(read).hasSize(3).doesNotHaveDuplicates();
    }
  }

  @Test
  void storageNamesATypeThatStaysBusyAndCountsNoneOfIt() throws IOException {
    create("a", "b");
    relay.rewrite = uri -> uri.replace("limit=500", "limit=1");
    relay.fault = uri -> status(429, "Retry-After", "0").filter(any -> uri.contains("continue="));
    try (Plimsoll plimsoll = relayedStorage().set("follow", "false").start()) {
      assertThat(plimsoll.storage().status().message()).endsWith("HTTP 429): configmaps");
      assertThat(plimsoll.storage().of("configmaps").objects()).isZero();
    }
  }

  @Test
  void anAbsentTypeCostsNoDiscoveryDocumentsAndIsNoticedEachTimeItIsDefined() throws IOException {
    try (Plimsoll plimsoll = relayed().set("kubernetes.poll-interval", "1s").start()) {
      Lister gadgets =
          plimsoll.listers().lister(ResourceKind.of("example.com", "Gadget"), Projection.NONE);
      assertThat(gadgets.all()).isEmpty();
      await().atMost(PATIENCE).until(() -> relay.answered.size() > 2);
      assertThat(relay.answered)
          .startsWith(
              new Answered("/apis", 200), new Answered("/apis", 304), new Answered("/apis", 304));

      for (String name : List.of("first", "second")) {
        Hosts.define(api, Hosts.crd("Gadget", "Cluster", "name: v1"));
        api.apply("{apiVersion: example.com/v1, kind: Gadget, metadata: {name: " + name + "}}");
        await().atMost(PATIENCE).until(() -> names(gadgets).equals(List.of(name)));
        api.kubectl("delete", "crd", "gadgets.example.com");
      }
      await()
          .atMost(PATIENCE)
          .until(() -> gadgets.all().isEmpty() && gadgets.status().state() == State.SYNCED);
    }
  }

  @Test
  void aListWhoseLaterPageHasExpiredIsMadeAgainInOnePiece() throws IOException {
    create("a", "b", "c");
    relay.rewrite = uri -> uri.replace("limit=2500", "limit=1");
    relay.fault = uri -> status(410).filter(any -> uri.contains("continue="));
    try (Plimsoll plimsoll = relayed().set("follow", "false").start()) {
      assertThat(names(maps(plimsoll))).containsExactly("a", "b", "c");
      assertThat(requests("continue=")).isOne();
    }
  }

  @ParameterizedTest
  @CsvSource({"429, 0, 11", "503, 0, 11", "429, 4, 2", "429, 3600, 1", "500, '', 1", "404, 0, 1"})
  void retryAfterIsObeyedWithinTheTimeout(int code, String seconds, int tries) throws IOException {
    relay.fault = uri -> seconds.isEmpty() ? status(code) : status(code, "Retry-After", seconds);
    try (Plimsoll plimsoll = relayed().set("request-timeout", "7900ms").start()) {
      assertThatThrownBy(() -> plimsoll.listers().fetch("/version", Projection.ALL))
          .hasMessageEndingWith("HTTP " + code);
      assertThat(relay.answered).hasSize(tries);
    }
  }

  @Test
  void aLargeListIsCompressedUnlessTheKubeconfigSaysNo() throws IOException {
    int size = 500_000;
    api.send(
        "POST",
        maps,
        "{\"metadata\": {\"name\": \"a\"}, \"data\": {\"a\": \"" + "a".repeat(size) + "\"}}");
    for (boolean disabled : List.of(false, true)) {
      try (TcpProxy direct = TcpProxy.to(api.url())) {
        String kubeconfig =
            Files.readString(api.kubeconfig())
                .replace(api.url(), direct.url())
                .replace("{server:", "{disable-compression: " + disabled + ", server:");
        try (Plimsoll plimsoll =
            Hosts.live(Hosts.write(folder.resolve("direct"), kubeconfig)).start()) {
          Value list = plimsoll.listers().fetch(maps, Projection.ALL);
          assertThat(list.get("items").elements().get(0).at("data.a").text()).hasSize(size);
          assertThat(direct.bytesReceived() > size).isEqualTo(disabled);
        }
      }
    }
  }

  @Test
  void anErrorReachesTheUncaughtExceptionHandlerAndTheTypeRecovers() throws IOException {
    Error error = new OutOfMemoryError("as if the heap were full");
    List<Throwable> uncaught = new CopyOnWriteArrayList<>();
    Thread.UncaughtExceptionHandler usual = Thread.getDefaultUncaughtExceptionHandler();
    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> uncaught.add(thrown));
    try (Plimsoll plimsoll = relayed().start()) {
      Lister lister = maps(plimsoll);
      lister.listen(
          new Lister.Listener() {
            @Override
            public void created(KubeObject object) {
              if (object.name().equals("a")) {
                throw error;
              }
            }
          });
      create("a", "b");

      await()
          .dontCatchUncaughtExceptions()
          .atMost(PATIENCE)
          .until(() -> names(lister).contains("b") && lister.status().state() == State.SYNCED);
      await().untilAsserted(() -> assertThat(uncaught).containsExactly(error));
    } finally {
      Thread.setDefaultUncaughtExceptionHandler(usual);
    }
  }

  /** Grants the group {@code readers} the ConfigMaps of these names, or all if none is named. */
  private void grant(String... names) {
    api.apply(
        """
        {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: r, namespace: %s},
         rules: [{apiGroups: [""], resources: [configmaps], verbs: [list, watch], resourceNames: %s}]}
        ---
        {apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: r, namespace: %1$s},
         roleRef: {kind: Role, name: r}, subjects: [{kind: Group, name: readers}]}
        """
            .formatted(namespace, List.of(names)));
  }

  private Plimsoll.Builder asReader() {
    return Hosts.live(api.kubeconfig())
        .set("kubernetes.as", "someone")
        .set("kubernetes.as-group", "staff, readers");
  }

  @Test
  void aTypeIsStaleWhileItsRightsAreRevoked() {
    grant();
    try (Plimsoll plimsoll =
        asReader()
            .set("kubernetes.namespace", namespace)
            .set("kubernetes.watch-renewal", "1s")
            .start()) {
      Lister lister = maps(plimsoll);
      grant("nothing");
      awaitState(lister, State.STALE);
      assertThat(lister.status().message()).contains("forbidden");
      create("a");
      grant();

      awaitState(lister, State.SYNCED);
      assertThat(names(lister)).containsExactly("a");
    }
  }

  @Test
  void oneNameIsFollowedWithRightsToItAloneOutsideTheNamespaceThatIsRead() {
    create("other");
    grant("wanted");
    try (Plimsoll plimsoll = asReader().set("kubernetes.namespace", "default").start()) {
      Lister lister =
          plimsoll.listers().listerOfName(CONFIG_MAP, namespace, "wanted", Projection.NONE);
      assertThat(lister.all()).isEmpty();
      create("wanted");

      await().atMost(PATIENCE).until(() -> names(lister).equals(List.of("wanted")));
      assertThat(plimsoll.listers().coverage().namespaces()).containsExactly("default");
    }
  }
}
