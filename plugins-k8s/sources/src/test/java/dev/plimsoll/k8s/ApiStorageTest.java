package dev.plimsoll.k8s;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.awaitility.Awaitility.await;

import dev.plimsoll.core.Plimsoll;
import dev.plimsoll.fixtures.Hosts;
import dev.plimsoll.formats.codec.Bytes;
import dev.plimsoll.formats.codec.StoredValueDecoder;
import dev.plimsoll.spi.PlimsollException;
import dev.plimsoll.spi.SourceStatus;
import dev.plimsoll.spi.lister.MalformedException;
import dev.plimsoll.spi.lister.Projection;
import dev.plimsoll.spi.lister.Value;
import dev.plimsoll.spi.storage.KeyPlace;
import dev.plimsoll.spi.storage.StorageSummary;
import dev.plimsoll.spi.storage.StoreFacts;
import dev.plimsoll.spi.storage.StoredValue;
import dev.plimsoll.spi.storage.Usage;
import dev.plimsoll.testkit.ApiServer;
import dev.plimsoll.testkit.Etcd;
import dev.plimsoll.testkit.RealServers;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Compares storage through a real API server with the etcd beneath it. The test kit's contract does
 * not apply, because it needs an empty store that takes values of any size under any key.
 */
@RealServers({"etcd", "etcdctl", "kube-apiserver", "kube-controller-manager", "kubectl"})
class ApiStorageTest {
  private static final String REPORTS = "/apis/example.com/v1/namespaces/default/widgets";
  private static final String MAPS = "/api/v1/namespaces/shop/configmaps";

  private static Etcd etcd;
  private static ApiServer api;

  @BeforeAll
  static void fill(Etcd givenEtcd, ApiServer givenApi) throws IOException {
    etcd = givenEtcd;
    api = givenApi;
    api.startControllers();
    // Gadgets are stored at a version that is not the preferred one, and whose name is longer.
    Hosts.define(
        api,
        Hosts.crd("Widget", "Namespaced", "name: v1, subresources: {status: {}}")
            + Hosts.crd("Gadget", "Cluster", "name: v1alpha1", "name: v1"));
    try (InputStream kinds = ApiStorageTest.class.getResourceAsStream("many-kinds.yaml")) {
      api.apply(new String(kinds.readAllBytes(), UTF_8));
    }
    // Each of these types takes more than one page.
    IntStream.range(0, 510)
        .parallel()
        .forEach(
            n -> {
              api.send("POST", REPORTS, widget("report-" + n, n * 7));
              api.send(
                  "POST",
                  "/api/v1/namespaces/default/configmaps",
                  "{\"metadata\": {\"name\": \"map-%d\"}, \"data\": {\"a\": \"%s\"}}"
                      .formatted(n, "x".repeat(n * 40)));
            });
    await()
        .atMost(Hosts.PATIENCE)
        .until(
            () ->
                etcd.sizes().keySet().stream()
                    .anyMatch(key -> key.startsWith("/registry/events/shop/")));
  }

  private static String widget(String name, int bytes) {
    return "{\"apiVersion\": \"example.com/v1\", \"kind\": \"Widget\", \"metadata\": {\"name\": \"%s\"}, \"spec\": \"%s\"}"
        .formatted(name, "x".repeat(bytes));
  }

  private static Plimsoll.Builder following(Path kubeconfig) {
    return Hosts.live(kubeconfig)
        .set("kubernetes.storage", "true")
        .set("kubernetes.poll-interval", "500ms");
  }

  private static Plimsoll.Builder once(Path kubeconfig) {
    return following(kubeconfig).set("follow", "false");
  }

  private static Map<String, Integer> sizes(Plimsoll plimsoll) {
    return plimsoll
        .storage()
        .keys(place -> true, comparingLong(Usage::valueBytes), Integer.MAX_VALUE)
        .stream()
        .collect(toMap(key -> new String(key.key(), UTF_8), key -> (int) key.usage().valueBytes()));
  }

  private static Map<String, Integer> matching(String keys, Map<String, Integer> sizes) {
    return sizes.entrySet().stream()
        .filter(entry -> entry.getKey().matches(keys))
        .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Kubernetes 1.29 stores EndpointSlices as v1beta1, and serves them only as v1. */
  private static boolean isStoredAsUnservedBeta(String key) {
    return key.startsWith("/registry/endpointslices/")
        && etcd.etcdctl("get", key).contains("discovery.k8s.io/v1beta1");
  }

  private static long total(Map<String, Integer> sizes) {
    return sizes.values().stream().mapToLong(size -> size).sum();
  }

  /** The controllers go on writing, so two readings agree only in a quiet moment. */
  private static void eventually(ThrowingRunnable assertion) {
    await().atMost(Hosts.PATIENCE).untilAsserted(assertion);
  }

  private static void awaitTruth(Plimsoll plimsoll, Etcd truth, String keys) {
    eventually(
        () -> {
          assertThat(plimsoll.storage().status().message()).isEmpty();
          assertThat(matching(keys, sizes(plimsoll))).isEqualTo(matching(keys, truth.sizes()));
        });
  }

  /** Returns a kubeconfig for a new user whose context is the namespace shop. */
  private static Path userIn(String name, Path folder) throws IOException {
    api.kubectl("-n", "shop", "create", "serviceaccount", name);
    String usual =
        Files.readString(
            api.kubeconfig(api.kubectl("-n", "shop", "create", "token", name).strip()));
    return Hosts.write(
        folder.resolve(name), usual.replace("user: test}", "user: test, namespace: shop}"));
  }

  private static void allow(String user, String binding, String resources) {
    api.kubectl(
        "create",
        "clusterrole",
        user + "-" + resources,
        "--verb=list,watch",
        "--resource=" + resources);
    api.kubectl(
        "-n",
        "shop",
        "create",
        binding,
        user + "-" + resources,
        "--clusterrole=" + user + "-" + resources,
        "--serviceaccount=shop:" + user);
  }

  @Test
  void sizesAreThoseInEtcd() {
    eventually(
        () -> {
          try (Plimsoll plimsoll = once(api.kubeconfig()).start()) {
            Map<String, Integer> truth = etcd.sizes();
            Map<String, Integer> ours = sizes(plimsoll);
            Set<String> inexact = new TreeSet<>(truth.keySet());
            inexact.removeIf(key -> truth.get(key).equals(ours.get(key)));
            StorageSummary report = plimsoll.storage().report();

            assertThat(report.status().state()).isEqualTo(SourceStatus.State.SYNCED);
            assertThat(report.byResource()).hasSizeGreaterThan(35);
            assertThat(truth).containsKeys(ours.keySet().toArray(String[]::new));
            assertThat(inexact).hasSizeLessThan(truth.size() / 100);
            assertThat(total(ours)).isCloseTo(total(truth), withinPercentage(0.5));
            // The rest are no objects, or are stored at a version that the server no longer serves.
            assertThat(inexact)
                .allMatch(
                    key ->
                        key.matches(
                                "compact_rev_key|/registry/(ranges|masterleases|ipaddresses|servicecidrs)/.*")
                            || isStoredAsUnservedBeta(key));
          }
        });
  }

  @Test
  void theDatabasesSizeComesFromTheMetrics() {
    try (Plimsoll plimsoll =
        following(api.kubeconfig()).set("kubernetes.quota-bytes", "8Gi").start()) {
      StoreFacts first = plimsoll.storage().report().facts();
      assertThat(first.hasEstimatedSizes()).isTrue();
      assertThat(first.quotaBytes()).hasValue(8L << 30);

      eventually(
          () -> {
            StoreFacts facts = plimsoll.storage().report().facts();
            assertThat(facts.measuredAt().orElseThrow()).isAfter(first.measuredAt().orElseThrow());
            assertThat(facts.members()).hasSize(1);
            assertThat(etcd.etcdctl("endpoint", "status", "-w", "json"))
                .contains("\"dbSize\":" + facts.members().get(0).sizeBytes().orElseThrow() + ",");
          });
    }
  }

  @Test
  void aKubeconfigAloneDoesNotTurnItOn() {
    try (Plimsoll plimsoll = Hosts.live(api.kubeconfig()).start()) {
      assertThatThrownBy(plimsoll::storage).hasMessageContaining("no storage source is configured");
    }
    try (Plimsoll plimsoll =
        Hosts.live(api.kubeconfig())
            .set("storage.provider", "kubernetes")
            .set("follow", "false")
            .start()) {
      assertThat(plimsoll.storage().of("secrets").objects()).isEqualTo(1);
    }
  }

  @Test
  void itFollowsChangesAndTypesThatComeAndGo() {
    String keys = "/registry/(configmaps|example.com|apiextensions.k8s.io)/.*";
    try (Plimsoll plimsoll =
        following(api.kubeconfig()).set("kubernetes.watch-renewal", "2s").start()) {
      api.send("POST", MAPS, "{\"metadata\": {\"name\": \"new\"}}");
      api.send(
          "PATCH", MAPS + "/new", "{\"data\": {\"a\": \"%s\"}}".formatted("x".repeat(200_000)));
      api.send("POST", REPORTS, widget("new", 200_000));
      api.send("DELETE", REPORTS + "/report-0", "");
      Hosts.define(api, Hosts.crd("Visitor", "Cluster", "name: v1"));
      api.apply("{apiVersion: example.com/v1, kind: Visitor, metadata: {name: a}}");
      awaitTruth(plimsoll, etcd, keys);
      assertThat(plimsoll.storage().of("visitors.example.com").objects()).isEqualTo(1);

      api.send("DELETE", MAPS + "/new", "");
      api.kubectl("delete", "crd", "visitors.example.com");
      awaitTruth(plimsoll, etcd, keys);
    }
  }

  @Test
  void oneNamespaceIsReadAloneAndSaysSo() {
    eventually(
        () -> {
          try (Plimsoll plimsoll =
              once(api.kubeconfig()).set("kubernetes.namespace", "shop").start()) {
            assertThat(plimsoll.storage().status().message())
                .isEqualTo("only the namespace shop was read");
            Map<String, Integer> truth = new HashMap<>(matching(".*/shop/.*", etcd.sizes()));
            truth.replaceAll(
                (key, size) -> isStoredAsUnservedBeta(key) ? size - "beta1".length() : size);
            assertThat(sizes(plimsoll)).isEqualTo(truth);
          }
        });
  }

  @Test
  void whatIsDeniedIsNamedAndTheRestStands(@TempDir Path folder) throws IOException {
    Path user = userIn("tenant", folder);
    assertThatThrownBy(() -> once(user).start())
        .isInstanceOfSatisfying(
            PlimsollException.class,
            e -> assertThat(e.code()).isEqualTo(PlimsollException.Code.DENIED))
        .hasMessageContaining("system:serviceaccount:shop:tenant");
    allow("tenant", "rolebinding", "configmaps");
    allow("tenant", "clusterrolebinding", "widgets.example.com");

    try (Plimsoll plimsoll = following(user).start()) {
      eventually(
          () ->
              assertThat(sizes(plimsoll))
                  .isEqualTo(
                      matching(
                          "/registry/(configmaps/shop|example.com/widgets)/.*", etcd.sizes())));
      StorageSummary report = plimsoll.storage().report();
      assertThat(report.status().state()).isEqualTo(SourceStatus.State.STALE);
      assertThat(report.status().message())
          .startsWith("allowed only in the namespace shop: configmaps; denied: ")
          .contains("nodes", "secrets")
          .doesNotContain("widgets");
      assertThat(report.facts().members()).isEmpty();
      Set<String> read = new TreeSet<>();
      Map<String, PlimsollException> leftOut =
          plimsoll
              .storage()
              .readValues(
                  place -> place.resource().matches("secrets|configmaps"),
                  Projection.NONE,
                  value -> read.add(value.place().toString()));
      assertThat(read).containsExactly("configmaps in shop");
      assertThat(leftOut).containsOnlyKeys("configmaps", "secrets");
      assertThat(leftOut.values())
          .extracting(PlimsollException::code)
          .containsOnly(PlimsollException.Code.DENIED);

      allow("tenant", "clusterrolebinding", "secrets");
      eventually(
          () -> {
            assertThat(plimsoll.storage().status().message())
                .contains("nodes")
                .doesNotContain("secrets");
            assertThat(matching(".*/secrets/.*", sizes(plimsoll)))
                .isEqualTo(matching(".*/secrets/.*", etcd.sizes()));
          });
    }
  }

  @Test
  void valuesReadAsTheyDoFromEtcd() throws IOException {
    Projection fields = Projection.of("kind", "metadata", "spec", "data");
    Map<String, List<Object>> ours = new HashMap<>();
    try (Plimsoll plimsoll = once(api.kubeconfig()).start()) {
      Predicate<KeyPlace> wanted =
          place ->
              place.resource().matches("secrets|services|gadgets.*|widgets.*")
                  && !place.namespace().equals("default");
      assertThat(
              plimsoll
                  .storage()
                  .readValues(
                      wanted,
                      fields,
                      value -> ours.put(new String(value.key(), UTF_8), contentsOf(value))))
          .isEmpty();
      MalformedException thrown = new MalformedException("the visitor's own");
      assertThatThrownBy(
              () ->
                  plimsoll
                      .storage()
                      .readValues(
                          wanted,
                          fields,
                          value -> {
                            throw thrown;
                          }))
          .hasRootCause(thrown);
    }

    assertThat(ours)
        .containsOnlyKeys(
            "/registry/secrets/shop/a",
            "/registry/services/specs/shop/web",
            "/registry/example.com/gadgets/a",
            "/registry/example.com/widgets/shop/a");
    for (String key : ours.keySet()) {
      Value stored =
          Hosts.json(etcd.etcdctl("get", key, "-w", "json")).get("kvs").elements().get(0);
      StoredValue truth =
          new StoredValueDecoder(fields)
              .decode(
                  new byte[0],
                  KeyPlace.OTHER,
                  Bytes.of(Base64.getDecoder().decode(stored.get("value").text())),
                  stored.get("mod_revision").integer().orElseThrow());
      assertThat(ours.get(key)).as(key).isEqualTo(contentsOf(truth));
    }
  }

  private static List<Object> contentsOf(StoredValue value) {
    return List.of(value.valueBytes(), value.object().json().orElseThrow(), value.fieldBytes());
  }

  /** This has servers of its own, because it damages them. With no cache, a watch can expire. */
  @Test
  void itMendsABrokenTypeAnExpiredWatchAndARestoredEtcd(@TempDir Path folder) {
    String keys = "/registry/(configmaps|secrets)/.*";
    String maps = "/api/v1/namespaces/default/configmaps";
    try (Etcd store = Etcd.builder().start();
        ApiServer server = ApiServer.start(store, "--watch-cache=false")) {
      server.kubectl("create", "configmap", "a");
      server.kubectl("create", "secret", "generic", "a");
      store.etcdctl("snapshot", "save", folder.resolve("snapshot").toString());
      store.put("/registry/secrets/default/damaged", 10);
      try (Plimsoll plimsoll =
          following(server.kubeconfig()).set("kubernetes.watch-renewal", "2s").start()) {
        assertThat(plimsoll.storage().status().message()).matches("(?s)not read \\(.*\\): secrets");
        assertThat(sizes(plimsoll))
            .containsKey("/registry/configmaps/default/a")
            .doesNotContainKey("/registry/secrets/default/a");
        store.delete("/registry/secrets/default/damaged");
        awaitTruth(plimsoll, store, keys);

        store.put("/elsewhere", 1);
        store.compact();
        eventually(
            () ->
                assertThat(server.get("/metrics"))
                    .containsPattern(
                        "apiserver_request_total\\{code=\"200\".*resource=\"podtemplates\".*verb=\"LIST\".*}"
                            + " [2-9]"));
        server.send(
            "POST",
            "/api/v1/namespaces/default/podtemplates",
            "{\"metadata\": {\"name\": \"a\"}, \"template\": {\"spec\": {\"containers\":"
                + " [{\"name\": \"a\", \"image\": \"a\"}]}}}");
        server.send("PATCH", maps + "/a", "{\"data\": {\"a\": \"later\"}}");
        awaitTruth(plimsoll, store, keys + "|/registry/podtemplates/.*");

        server.stop();
        eventually(
            () ->
                assertThat(plimsoll.storage().status().state())
                    .isEqualTo(SourceStatus.State.STALE));
        store.restore(folder.resolve("snapshot"));
        server.start();
        awaitTruth(plimsoll, store, keys + "|/registry/podtemplates/.*");
      }
    }
  }

  @Test
  void whatOpenShiftsOwnApiServersStoreIsNamedAsLeftOut() {
    api.apply(
        """
        {apiVersion: apiregistration.k8s.io/v1, kind: APIService, metadata: {name: v1.image.openshift.io},
         spec: {group: image.openshift.io, version: v1, groupPriorityMinimum: 1, versionPriority: 1,
           service: {namespace: default, name: absent}}}
        """);
    try (Plimsoll plimsoll = once(api.kubeconfig()).start()) {
      assertThat(plimsoll.storage().status().state()).isEqualTo(SourceStatus.State.STALE);
      assertThat(plimsoll.storage().status().message())
          .contains("only when etcd itself is read: *.image.openshift.io");
    } finally {
      api.kubectl("delete", "apiservice", "v1.image.openshift.io");
    }
  }
}
